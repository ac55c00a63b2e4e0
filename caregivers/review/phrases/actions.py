"""The home's own trigger phrases. The screen reads them afresh for every message."""

from django.db import transaction

from caregivers import audit
from caregivers.models import User
from companion.models import TriggerPhrase


@transaction.atomic
def add_phrase(*, phrase: str, category: str, actor: User) -> None:
    added, created = TriggerPhrase.objects.get_or_create(
        phrase=phrase, defaults={"category": category, "added_by": actor}
    )
    if created:
        # By number, because a phrase may be one resident's own words.
        audit.changed(actor, f"trigger phrase {added.pk} added")


@transaction.atomic
def remove_phrase(*, phrase: TriggerPhrase, actor: User) -> None:
    audit.changed(actor, f"trigger phrase {phrase.pk} removed")
    phrase.delete()
