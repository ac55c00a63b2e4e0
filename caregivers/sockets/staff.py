"""Who is behind a staff socket. It is asked again at every look, so that signing out ends it."""

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest

from caregivers.models import User
from caregivers.queries.credentials import user_for_token
from companion.sockets.handshake import Handshake


def signed_in_carer(handshake: Handshake) -> User | None:
    user: object = user_for_token(handshake.bearer)
    if not handshake.bearer:
        request = HttpRequest()
        request.session = SessionStore(handshake.cookies.get(settings.SESSION_COOKIE_NAME))
        user = get_user(request)
    return user if isinstance(user, User) and user.gives_care else None
