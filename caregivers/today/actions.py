"""Ticking a note off the handover."""

from django.db import transaction

from caregivers import audit
from caregivers.models import User
from caregivers.models.flags import HandoverTick
from caregivers.today.queries import waiting_turns
from companion.models import Resident


@transaction.atomic
def tick_off(*, resident: Resident, category: str, up_to: int, actor: User) -> None:
    """`up_to` is the last turn that was on the screen: anything said since is still to be read."""
    turns = waiting_turns(actor).filter(resident=resident, category=category, pk__lte=up_to)
    ticks = [HandoverTick(turn_id=pk, ticked_by=actor) for pk in turns.values_list("pk", flat=True)]
    if HandoverTick.objects.bulk_create(ticks, ignore_conflicts=True):
        audit.changed(actor, "handover note ticked off", resident)
