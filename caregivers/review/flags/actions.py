"""Flagging a reply, and reviewing the flag."""

from django.db import transaction
from django.utils import timezone

from caregivers import audit
from caregivers.models import User
from caregivers.models.flags import Flag
from companion.models import Turn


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
