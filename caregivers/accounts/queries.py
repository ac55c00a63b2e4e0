"""Who holds a credential, how long a browser has been idle, and the state of each account."""

from datetime import timedelta

from axes.helpers import get_cool_off
from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.sessions.backends.base import SessionBase
from django.db.models import Exists, OuterRef, QuerySet, Sum
from django.utils import timezone
from django_otp.plugins.otp_totp.models import TOTPDevice

from caregivers.models import Role, User
from companion import credentials
from companion.models import Home

STATION_COOKIE = "clara_station"

ACTIVE_AT = "active_at"


def user_for_token(token: str | None) -> User | None:
    if not token:
        return None
    return User.objects.filter(api_tokens__token_digest=credentials.digest(token), is_active=True).first()


def user_for_station(token: str | None) -> User | None:
    """Whose alerts a signed-out board sounds for."""
    if not token:
        return None
    user = User.objects.filter(stations__token_digest=credentials.digest(token)).first()
    return user if user and user.gives_care else None


def seconds_idle(session: SessionBase, user: User) -> float:
    signed_in_at = user.last_login.timestamp() if user.last_login else 0
    return timezone.now().timestamp() - session.get(ACTIVE_AT, signed_in_at)


def seconds_left(session: SessionBase, user: User) -> float:
    return max(0, Home.load().idle_minutes * 60 - seconds_idle(session, user))


def staff_list() -> QuerySet[User]:
    apps = TOTPDevice.objects.filter(user=OuterRef("pk"), confirmed=True)
    return User.objects.annotate(two_step=Exists(apps)).prefetch_related("units").order_by("-is_active", "name", "pk")


def working_managers() -> QuerySet[User]:
    """One who has yet to choose a password could not let anyone back in."""
    managers = User.objects.filter(role=Role.MANAGER, is_active=True)
    return managers.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)


def locked_usernames() -> set[str]:
    recent = AccessAttempt.objects.filter(attempt_time__gte=timezone.now() - (get_cool_off() or timedelta()))
    tallies = recent.values("username", "ip_address").annotate(failures=Sum("failures_since_start"))
    return {str(tally["username"]) for tally in tallies.filter(failures__gte=settings.AXES_FAILURE_LIMIT)}


def authenticator_of(user: User) -> TOTPDevice | None:
    return TOTPDevice.objects.filter(user=user, confirmed=True).first()
