"""Adding, renaming and removing a unit."""

from django.core.exceptions import ValidationError
from django.db import transaction

from caregivers.actions import audit
from caregivers.models import Channel, User
from caregivers.models.admission import FormerUnitName
from companion import events
from companion.models import Resident, Unit


@transaction.atomic
def save_unit(*, unit: Unit, actor: User) -> None:
    """The old name is remembered, because the home's roster will go on using it."""
    before = Unit.objects.filter(pk=unit.pk).first()
    unit.save()
    FormerUnitName.objects.filter(name=unit.name).delete()
    if before and before.name != unit.name:
        _remember_name(before.name, unit)
    audit.changed(actor, f"renamed the unit {before} to {unit}" if before else f"added the unit {unit}")
    events.nudge(events.BOARDS)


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
    events.nudge(events.BOARDS)


def _remember_name(name: str, unit: Unit) -> None:
    FormerUnitName.objects.update_or_create(name=name, defaults={"unit": unit})
