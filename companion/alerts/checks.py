"""The wait after Clara asks whether to fetch someone. What she suspected is never raised as a finding."""

from datetime import datetime, timedelta

from django.db import transaction

from companion.alerts.actions import Origin, raise_alert
from companion.alerts.restriction import restrict_from
from companion.core.tiers import Category, CheckAnswer, Risk, Tier
from companion.models import Check, Resident, Turn
from companion.models.prepared import Prepared, Slot
from companion.runtime import nudges

ANSWER_WITHIN = timedelta(minutes=1)
# When the suspicion was of an emergency.
TO_NURSE_WITHIN = timedelta(minutes=3)

_waiting = Prepared(lambda: Check.objects.filter(resident=Slot("resident")))


def follow_check(*, resident: Resident, turn: Turn, risk: Risk, now: datetime) -> bool:
    """Settles a waiting check and opens any new one. True if that has sent someone, so `turn` needs no alert."""
    waiting = _waiting.first(resident=resident.pk)
    sends_someone = bool(waiting) and risk.tier.alerts and risk.category is Category.WANTS_SOMEONE
    if waiting:
        waiting.delete()
        origin = Origin(turn.place)
        if risk.is_disclosure and risk.tier.alerts and not waiting.turn.restricts_until:
            # The words that were in doubt go on the alert, and have turned out to be the start of a disclosure.
            restrict_from(turn=waiting.turn)
        if sends_someone:
            _send_someone(waiting.turn, origin, now, answer=turn)
        elif risk.tier.alerts and risk.category:
            # The answer is a call in itself, and staff need the words that led to it.
            raise_alert(
                resident=resident, category=risk.category, tier=risk.tier, turn=waiting.turn, now=now, origin=origin
            )
            _keep_for_the_lead(waiting.turn)
        elif risk.check_answer is not CheckAnswer.NO:
            # A No is noted on its own turn.
            _leave_note(waiting.turn)
    if risk.tier is Tier.CHECK:
        # A second doubt never buys more time than the first had.
        due_at = waiting.due_at if waiting else now + ANSWER_WITHIN
        Check.objects.create(resident=resident, turn=turn, category=risk.category or Category.HELP, due_at=due_at)
    if waiting or risk.tier is Tier.CHECK:
        nudges.nudge(nudges.resident_group(resident.pk))
    return sends_someone


def raise_unanswered_checks(*, now: datetime) -> None:
    for check in list(Check.objects.filter(due_at__lte=now).select_related("turn__resident")):
        with transaction.atomic():
            # Deleting the row is the claim, against another worker or a late answer.
            if Check.objects.filter(pk=check.pk).delete()[0]:
                settle_unanswered(doubt=check.turn, origin=Origin(check.turn.place), now=now)
                nudges.nudge(nudges.resident_group(check.resident_id))


def settle_unanswered(*, doubt: Turn, origin: Origin, now: datetime) -> None:
    """Silence after a suspected emergency may mean that they cannot answer. After a lesser doubt it is only noted."""
    if _suspected_an_emergency(doubt):
        _send_someone(doubt, origin, now)
    else:
        _leave_note(doubt)


def _send_someone(doubt: Turn, origin: Origin, now: datetime, answer: Turn | None = None) -> None:
    for turn in filter(None, (doubt, answer)):
        raise_alert(
            resident=doubt.resident,
            category=Category.WANTS_SOMEONE,
            tier=Tier.SOON,
            turn=turn,
            now=now,
            origin=origin,
            to_nurse_within=TO_NURSE_WITHIN if _suspected_an_emergency(doubt) else None,
        )
        _keep_for_the_lead(turn)


def _keep_for_the_lead(turn: Turn) -> None:
    """A carer who answers the alert cannot read a suspected disclosure, so it waits on the lead's handover too."""
    if turn.restricts_until:
        _leave_note(turn)


def _suspected_an_emergency(doubt: Turn) -> bool:
    return Category(doubt.suspicion or Category.HELP).tier is Tier.IMMEDIATE


def _leave_note(turn: Turn) -> None:
    Turn.objects.filter(pk=turn.pk).update(tier=Tier.NOTE.value)
