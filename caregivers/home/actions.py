"""Giving a new home its first manager, and adding, renaming and removing units."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from caregivers import audit
from caregivers.models import Channel, Role, User
from caregivers.models.admission import FormerUnitName
from companion import credentials
from companion.models import Home, Resident, Unit
from companion.runtime import nudges


class WrongSetupCode(Exception):
    pass


def make_setup_code() -> str:
    """Replaces any earlier one. Only someone at the console sees it."""
    code = credentials.new_code(groups=3)
    Home.objects.filter(pk=Home.load().pk).update(setup_code_digest=credentials.code_digest(code))
    return code


@transaction.atomic
def open_home(*, code: str, details: dict[str, Any], username: str, name: str, password: str) -> User:
    waiting = Home.objects.filter(setup_code_digest=credentials.code_digest(code))
    if User.objects.exists() or not waiting.update(setup_code_digest="", **details):
        raise WrongSetupCode("That is not the code that Clara last printed on the console.")
    return User.objects.create_user(username, password, name=name, role=Role.MANAGER)


@transaction.atomic
def save_unit(*, unit: Unit, actor: User) -> None:
    """The old name is remembered, because the home's roster will go on using it."""
    before = Unit.objects.filter(pk=unit.pk).first()
    unit.save()
    FormerUnitName.objects.filter(name=unit.name).delete()
    if before and before.name != unit.name:
        _remember_name(before.name, unit)
    audit.changed(actor, f"renamed the unit {before} to {unit}" if before else f"added the unit {unit}")
    nudges.nudge(nudges.BOARDS)


def needs_successor(unit: Unit) -> str:
    """Why the unit cannot simply go, if there is a reason."""
    if unit.residents.filter(presence__in=(Resident.Presence.HERE, Resident.Presence.HOSPITAL)).exists():
        return f"{unit} still has residents. Choose the unit that they are to move to."
    if Channel.objects.filter(unit=unit).exists():
        return f"An alert channel is set up for {unit}. Choose the unit that it is to serve instead."
    return ""


@transaction.atomic
def remove_unit(*, unit: Unit, successor: Unit | None, actor: User) -> None:
    """Its staff are not moved to the successor, which would show them residents whom nobody meant them to see."""
    if successor:
        Channel.objects.filter(unit=unit).update(unit=successor)
        unit.former_names.update(unit=successor)
        _remember_name(unit.name, successor)
    elif reason := needs_successor(unit):
        raise ValidationError({"successor": reason})
    unit.residents.update(unit=successor)
    audit.changed(actor, f"removed the unit {unit}" + (f", in favour of {successor}" if successor else ""))
    unit.delete()
    nudges.nudge(nudges.BOARDS)


def _remember_name(name: str, unit: Unit) -> None:
    FormerUnitName.objects.update_or_create(name=name, defaults={"unit": unit})
