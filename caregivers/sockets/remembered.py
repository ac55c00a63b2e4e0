"""Which credentials may open a board, kept in memory for when the database cannot say.

Only digests are kept. A board that is let in this way is told of unsaved calls and of nothing else, which is no more
than a signed-out station shows: a place and a tier.
"""

import time

from django.conf import settings

from caregivers.models import ApiToken, Role, Station
from caregivers.queries.credentials import STATION_COOKIE
from companion.credentials import digest
from companion.sockets.handshake import Handshake
from companion.workers import in_reading

# An open board confirms its session every few seconds, so one that has not for this long has been closed or signed out.
SESSION_KEPT_SECONDS = 20

_token_digests: set[str] = set()
_sessions_confirmed_at: dict[str, float] = {}


async def remember_staff_screens() -> None:
    """Reads them all, because a board that reconnects during an outage may reach a process that has never seen it."""
    global _token_digests
    _token_digests = await in_reading(_read_token_digests)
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
