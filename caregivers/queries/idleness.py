"""How long a signed-in browser has been left alone."""

from django.contrib.sessions.backends.base import SessionBase
from django.utils import timezone

from caregivers.models import User
from companion.models import Home

ACTIVE_AT = "active_at"


def seconds_idle(session: SessionBase, user: User) -> float:
    signed_in_at = user.last_login.timestamp() if user.last_login else 0
    return timezone.now().timestamp() - session.get(ACTIVE_AT, signed_in_at)


def seconds_left(session: SessionBase, user: User) -> float:
    return max(0, Home.load().idle_minutes * 60 - seconds_idle(session, user))
