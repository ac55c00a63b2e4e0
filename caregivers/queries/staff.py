"""The state of staff accounts."""

from datetime import timedelta

from axes.helpers import get_cool_off
from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db.models import Exists, OuterRef, QuerySet, Sum
from django.utils import timezone
from django_otp.plugins.otp_totp.models import TOTPDevice

from caregivers.models import Role, User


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
