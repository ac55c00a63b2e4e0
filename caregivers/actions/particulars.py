"""A resident's key people, comfort topics and topics to avoid."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db import transaction

from caregivers.actions import audit
from caregivers.models import User
from companion import events
from companion.core.text import words
from companion.models import AvoidedTopic, ComfortTopic, KeyPerson

Particular = KeyPerson | ComfortTopic | AvoidedTopic

MOST_OF_A_KIND = 50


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
    _changed(particular, verb, actor)


@transaction.atomic
def remove_particular(*, particular: Particular, actor: User) -> None:
    particular.delete()
    _changed(particular, "removed", actor)


def _changed(particular: Particular, verb: str, actor: User) -> None:
    audit.changed(actor, f"{particular._meta.verbose_name} {verb}", particular.resident)
    events.nudge(events.resident_group(particular.resident_id))
