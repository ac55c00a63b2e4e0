"""Flagging a reply, reviewing the flag, and ticking off the handover."""

from django.db import transaction
from django.utils import timezone

from caregivers.actions import audit
from caregivers.models import User
from caregivers.models.flags import Flag, HandoverTick
from caregivers.queries.handover import waiting_turns
from companion.models import Resident, Turn


@transaction.atomic
def flag_reply(*, turn: Turn, reason: str, comment: str, actor: User) -> Flag:
    """A double tap makes one flag."""
    details = {"turn": turn, "reason": reason, "comment": comment, "flagged_by": actor, "reviewed_at": None}
    if same := Flag.objects.filter(**details).first():
        return same
    audit.changed(actor, "reply flagged", turn.resident)
    return Flag.objects.create(**details)


@transaction.atomic
def review_flag(*, flag: Flag, outcome: str, actor: User) -> bool:
    """False if someone else reviewed it first."""
    unreviewed = Flag.objects.filter(pk=flag.pk, reviewed_at=None)
    if not unreviewed.update(reviewed_by=actor, reviewed_at=timezone.now(), outcome=outcome):
        return False
    audit.changed(actor, "flagged reply reviewed", flag.turn.resident)
    return True


@transaction.atomic
def tick_off(*, resident: Resident, category: str, up_to: int, actor: User) -> None:
    """`up_to` is the last turn that was on the screen: anything said since is still to be read."""
    turns = waiting_turns(actor).filter(resident=resident, category=category, pk__lte=up_to)
    ticks = [HandoverTick(turn_id=pk, ticked_by=actor) for pk in turns.values_list("pk", flat=True)]
    if HandoverTick.objects.bulk_create(ticks, ignore_conflicts=True):
        audit.changed(actor, "handover note ticked off", resident)
