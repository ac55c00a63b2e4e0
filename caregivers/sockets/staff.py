"""Who is behind a staff socket. It is asked again at every look, so that signing out or idling ends it."""

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest

from caregivers.models import User
from caregivers.queries.credentials import user_for_token
from caregivers.queries.idleness import seconds_left
from caregivers.sockets import remembered
from companion.sockets.handshake import Handshake


def signed_in_carer(handshake: Handshake) -> User | None:
    user = user_for_token(handshake.bearer) if handshake.bearer else _in_the_browser(handshake)
    return user if user and user.gives_care else None


def _in_the_browser(handshake: Handshake) -> User | None:
    request = HttpRequest()
    request.session = SessionStore(handshake.cookies.get(settings.SESSION_COOKIE_NAME))
    user = get_user(request)
    if not isinstance(user, User) or not seconds_left(request.session, user):
        return None
    if user.gives_care:
        remembered.note_session(handshake)
    return user
