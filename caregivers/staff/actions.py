"""A manager's changes to accounts."""

from collections.abc import Iterable

from axes.utils import reset
from django.db import transaction
from django.db.models import F
from django_otp.plugins.otp_totp.models import TOTPDevice

from caregivers import audit
from caregivers.accounts.queries import working_managers
from caregivers.models import Role, User
from companion.models import Home, Unit
from companion.runtime import nudges

DETAILS = ["name", "username", "email", "role"]


class LastManager(Exception):
    pass


@transaction.atomic
def add_staff(*, user: User, units: Iterable[Unit], actor: User) -> None:
    """They choose their own password, through a one-time link."""
    user.set_unusable_password()
    user.save()
    user.units.set(units)
    audit.changed(actor, f"added the account {user.username} as {user.get_role_display().lower()}")
    nudges.nudge(nudges.BOARDS)


@transaction.atomic
def change_staff(*, user: User, units: Iterable[Unit], actor: User) -> None:
    if user.role != Role.MANAGER:
        _keep_a_manager_besides(user)
    before = User.objects.get(pk=user.pk)
    changes = [field for field in ("name", "username", "email") if getattr(before, field) != getattr(user, field)]
    if before.role != user.role:
        changes.append(f"role from {before.get_role_display()} to {user.get_role_display()}".lower())
    if set(before.units.all()) != set(units):
        changes.append(f"units to {', '.join(map(str, units)) or 'none'}")
    user.save(update_fields=DETAILS)
    user.units.set(units)
    if changes:
        audit.changed(actor, f"account {before.username}: {'; '.join(changes)}")
    nudges.nudge(nudges.BOARDS)


@transaction.atomic
def close_account(*, user: User, actor: User) -> None:
    """Every credential goes, so that reopening the account revives none of them."""
    _keep_a_manager_besides(user)
    user.is_active = False
    user.set_unusable_password()
    user.save(update_fields=["is_active", "password"])
    for credentials in (user.api_tokens, user.stations, user.recovery_codes, TOTPDevice.objects.filter(user=user)):
        credentials.all().delete()
    audit.changed(actor, f"closed the account {user.username}")
    nudges.nudge(nudges.BOARDS)


@transaction.atomic
def reopen_account(*, user: User, actor: User) -> None:
    user.is_active = True
    user.save(update_fields=["is_active"])
    audit.changed(actor, f"reopened the account {user.username}")
    nudges.nudge(nudges.BOARDS)


@transaction.atomic
def unlock(*, user: User, actor: User | str) -> None:
    forgotten = reset(username=user.username)
    apps = TOTPDevice.objects.filter(user=user, throttling_failure_count__gt=0)
    if apps.update(throttling_failure_count=0, throttling_failure_timestamp=None) or forgotten:
        audit.changed(actor, f"unlocked the account {user.username}")


def _keep_a_manager_besides(user: User) -> None:
    # Writing the home's one row makes two managers who remove each other take turns.
    Home.objects.update(name=F("name"))
    if list(working_managers().values_list("pk", flat=True)[:2]) == [user.pk]:
        raise LastManager(f"{user} is the only manager who can sign in. Make someone else a manager first.")
