"""Admitting a resident, and changing what Clara is told of them."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone

from caregivers import audit
from caregivers.models import User
from companion.core.text.plain import words
from companion.models import AvoidedTopic, ComfortTopic, KeyPerson, Note, Resident
from companion.runtime import nudges

Particular = KeyPerson | ComfortTopic | AvoidedTopic

MOST_OF_A_KIND = 50

# Who someone is, and which carers see them, is for senior staff to change.
SENIOR_FIELDS = ("record_id", "first_name", "last_name", "date_of_birth", "unit")
CARE_FIELDS = ("room", "preferred_name", "endearment", "orientation", "poor_sight", "poor_hearing", "can_use_bell")
RECORDABLE_CONSENTS = (Resident.Consent.GIVEN, Resident.Consent.BEST_INTERESTS, Resident.Consent.REFUSED)
OLDEST_YEARS = 125


@transaction.atomic
def save_particular(*, particular: Particular, actor: User, changed: Collection[str] | None = None) -> None:
    """Of a stored row, only the `changed` columns are written, so that a colleague's change to another stands."""
    kind = type(particular)
    others = list(kind.objects.filter(resident=particular.resident).exclude(pk=particular.pk))
    field = "name" if isinstance(particular, KeyPerson) else "topic"
    said = words(str(particular))
    if not said:
        raise ValidationError({field: "Use at least one word."})
    if any(words(str(other)) == said for other in others):
        raise ValidationError({field: "That is already on the list."})
    if particular.pk is None and len(others) >= MOST_OF_A_KIND:
        raise ValidationError({field: f"The list holds {MOST_OF_A_KIND} at most. Remove one first."})
    if isinstance(particular, ComfortTopic) and said in [
        words(avoided.topic) for avoided in particular.resident.avoided_topics.all()
    ]:
        raise ValidationError({field: "That is one of their topics to avoid. Remove it from there first."})
    verb = "changed" if particular.pk else "added"
    particular.save(update_fields=changed if particular.pk else None)
    _particular_changed(particular, verb, actor)


@transaction.atomic
def remove_particular(*, particular: Particular, actor: User) -> None:
    particular.delete()
    _particular_changed(particular, "removed", actor)


def _particular_changed(particular: Particular, verb: str, actor: User) -> None:
    audit.changed(actor, f"{particular._meta.verbose_name} {verb}", particular.resident)
    nudges.nudge(nudges.resident_group(particular.resident_id))


class AlreadyAmended(Exception):
    pass


def write_note(
    *,
    resident: Resident,
    text: str,
    for_clara: bool,
    actor: Any,
    for_family: bool = False,
    amends: Note | None = None,
    now: datetime | None = None,
) -> Note:
    """A note is amended once, so that of two people amending together neither silently undoes the other."""
    try:
        with transaction.atomic():
            return resident.notes.create(
                text=text,
                for_clara=for_clara,
                for_family=for_family,
                author=actor,
                amends=amends,
                written_at=now or timezone.now(),
            )
    except IntegrityError as error:
        if amends is None:
            raise
        raise AlreadyAmended("This note has already been amended. Read the newest version, and amend that.") from error


@transaction.atomic
def admit(*, details: dict[str, object], actor: User) -> Resident:
    """Chat stays off until `record_consent`."""
    resident = Resident(**details)
    _save(resident, None)
    audit.changed(actor, "admission", resident)
    return resident


@transaction.atomic
def change_profile(*, resident: Resident, changes: dict[str, object], actor: User) -> None:
    """Writes only the named columns, so that a colleague's change to another one stands."""
    if not changes:
        return
    for name, value in changes.items():
        setattr(resident, name, value)
    _save(resident, list(changes))
    _changed(actor, f"profile: {', '.join(changes).replace('_', ' ')}", resident)


@transaction.atomic
def set_paused(*, resident: Resident, paused: bool, actor: User) -> None:
    resident.paused = paused
    resident.save(update_fields=["paused"])
    _changed(actor, "chat paused" if paused else "chat resumed", resident)


@transaction.atomic
def record_consent(*, resident: Resident, consent: str, outside_model_consent: bool, note: str, actor: User) -> None:
    if consent == Resident.Consent.BEST_INTERESTS and not note.strip():
        raise ValidationError({"note": "Say who took the best-interests decision, and who was consulted."})
    # Refusing Clara refuses the outside model too, whatever box was left ticked.
    outside = outside_model_consent and consent != Resident.Consent.REFUSED
    Resident.objects.filter(pk=resident.pk).update(
        consent=consent,
        outside_model_consent=outside,
        consent_note=note,
        consent_recorded_by=actor,
        consent_recorded_at=timezone.now(),
    )
    resident.refresh_from_db()
    _changed(actor, f"consent: {resident.get_consent_display()}; outside model: {'yes' if outside else 'no'}", resident)


@transaction.atomic
def keep_note(
    *, resident: Resident, text: str, for_clara: bool, actor: User, for_family: bool = False, amends: Note | None = None
) -> Note:
    note = write_note(
        resident=resident, text=text, for_clara=for_clara, for_family=for_family, actor=actor, amends=amends
    )
    audit.changed(actor, "note amended" if amends else "note written", resident)
    return note


def _save(resident: Resident, columns: list[str] | None) -> None:
    born, today = resident.date_of_birth, timezone.localdate()
    checked = columns is None or "date_of_birth" in columns
    if checked and born and (born > today or born.year < today.year - OLDEST_YEARS):
        raise ValidationError({"date_of_birth": f"Give a date in the last {OLDEST_YEARS} years."})
    try:
        with transaction.atomic():
            resident.save(update_fields=columns)
    except IntegrityError as error:
        raise ValidationError({"record_id": "Another resident has this record id."}) from error


def _changed(actor: User, what: str, resident: Resident) -> None:
    audit.changed(actor, what, resident)
    nudges.nudge(nudges.resident_group(resident.pk))
