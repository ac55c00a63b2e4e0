"""The wait after Clara asks whether to call someone."""

from datetime import datetime, timedelta

from django.db import transaction

from companion import events
from companion.actions.alerts import raise_alert
from companion.core.risk.tiers import Category, Risk, Tier
from companion.models import Check, Resident, Turn
from companion.models.prepared import Prepared, Slot

ANSWER_WITHIN = timedelta(minutes=1)

_waiting = Prepared(lambda: Check.objects.filter(resident=Slot("resident")))


def follow_check(*, resident: Resident, turn: Turn, risk: Risk) -> Turn | None:
    """Settles a waiting check and opens any new one. Returns the turn that a Yes has confirmed."""
    waiting = _waiting.first(resident=resident.pk)
    if waiting:
        waiting.delete()
        if risk.check_answer is None and not risk.tier.alerts:
            # Talked past, and so left for the handover. A No is noted on its own turn.
            Turn.objects.filter(pk=waiting.turn_id).update(tier=Tier.NOTE.value)
    if risk.tier == Tier.CHECK:
        # A second doubt never buys more time than the first had.
        due_at = waiting.due_at if waiting else turn.at + ANSWER_WITHIN
        category = risk.category or Category.HELP
        Check.objects.create(resident=resident, turn=turn, category=category.value, due_at=due_at)
    if waiting or risk.tier == Tier.CHECK:
        events.nudge(events.resident_group(resident.pk))
    return waiting.turn if waiting and risk.check_answer else None


def raise_unanswered_checks(*, now: datetime) -> None:
    for check in list(Check.objects.filter(due_at__lte=now).select_related("resident", "turn")):
        with transaction.atomic():
            # Deleting the row is the claim, against another worker or a late answer.
            if Check.objects.filter(pk=check.pk).delete()[0]:
                category = Category(check.category)
                raise_alert(resident=check.resident, category=category, tier=Tier.SOON, turn=check.turn, now=now)
