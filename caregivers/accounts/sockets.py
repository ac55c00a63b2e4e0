"""Who is behind a staff socket. It is asked again at every look, so that signing out or idling ends it.

The credentials that may open a board are also kept in memory, for when the database cannot say.
Only digests are kept. A board that is let in this way is told of unsaved calls and of nothing else, which is no more
than a signed-out station shows: a place and a tier.
"""

import time

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest

from caregivers.accounts.queries import STATION_COOKIE, seconds_left, user_for_token
from caregivers.models import ApiToken, Role, Station, User
from companion.credentials import digest
from companion.runtime.sockets import Handshake
from companion.runtime.threads import run_read_only

# An open board confirms its session every few seconds, so one that has not for this long has been closed or signed out.
SESSION_KEPT_SECONDS = 20

_token_digests: set[str] = set()
_sessions_confirmed_at: dict[str, float] = {}


async def remember_staff_screens() -> None:
    """Reads them all, because a board that reconnects during an outage may reach a process that has never seen it."""
    global _token_digests
    _token_digests = await run_read_only(_read_token_digests)
    # Sessions are forgotten only after the database has answered, so they are kept for the whole of an outage.
    for session, confirmed_at in _sessions_confirmed_at.copy().items():
        if time.monotonic() - confirmed_at > SESSION_KEPT_SECONDS:
            del _sessions_confirmed_at[session]


def note_session(handshake: Handshake) -> None:
    _sessions_confirmed_at[digest(handshake.cookies[settings.SESSION_COOKIE_NAME])] = time.monotonic()


def is_staff_screen(handshake: Handshake) -> bool:
    tokens = (handshake.bearer, handshake.cookies.get(STATION_COOKIE))
    session = handshake.cookies.get(settings.SESSION_COOKIE_NAME, "")
    return (
        any(digest(token) in _token_digests for token in tokens if token) or digest(session) in _sessions_confirmed_at
    )


def _read_token_digests() -> set[str]:
    return {
        token_digest
        for model in (ApiToken, Station)
        for token_digest in model.objects.filter(user__is_active=True)
        .exclude(user__role=Role.CURATOR)
        .values_list("token_digest", flat=True)
    }


def signed_in_carer(handshake: Handshake) -> User | None:
    user = user_for_token(handshake.bearer) if handshake.bearer else user_in_browser(handshake.cookies)
    if user is None or not user.gives_care:
        return None
    if not handshake.bearer:
        note_session(handshake)
    return user


def user_in_browser(cookies: dict[str, str]) -> User | None:
    """Who is signed in, for a request that has not been through Django's middleware."""
    request = HttpRequest()
    request.session = SessionStore(cookies.get(settings.SESSION_COOKIE_NAME))
    user = get_user(request)
    return user if isinstance(user, User) and seconds_left(request.session, user) else None
