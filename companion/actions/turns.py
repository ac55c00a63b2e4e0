"""Storing what a resident said, with its alert, and what Clara answered."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q

from companion.actions.alerts import raise_alert
from companion.actions.checks import follow_check
from companion.core.pipeline import Hearing, Reply
from companion.core.risk.tiers import SAFEGUARDING
from companion.models import Conversation, Resident, Turn

NEW_CONVERSATION_AFTER = timedelta(minutes=30)
INTRODUCE_EVERY = timedelta(hours=3)


@transaction.atomic
def record_message(
    *,
    resident: Resident,
    text: str,
    hearing: Hearing,
    now: datetime,
    message_id: str = "",
    conversation: Conversation | None = None,
) -> Turn:
    """Stores the turn and its alerts together, or neither. A repeated id returns the first turn."""
    # One message at a time for each resident, whichever socket or process it came by.
    Resident.objects.select_for_update().only("pk").get(pk=resident.pk)
    if message_id and (stored := find_message(resident, message_id)):
        return stored
    risk = hearing.risk
    turn = Turn.objects.create(
        conversation=conversation or _present_conversation(resident, now),
        resident=resident,
        speaker=Turn.Speaker.RESIDENT,
        text=text,
        at=now,
        message_id=message_id,
        restricted=bool(risk.safeguarding) or risk.category in SAFEGUARDING,
        emotion=hearing.emotion.value,
        distress=hearing.distress,
        tier=risk.tier.value,
        category=risk.category or "",
        trace=_trace(hearing),
    )
    confirmed = follow_check(resident=resident, turn=turn, risk=risk)
    if risk.tier.alerts and risk.category:
        # After a Yes, staff need the words that were in doubt.
        cause = confirmed if confirmed and confirmed.category == risk.category else turn
        raise_alert(resident=resident, category=risk.category, tier=risk.tier, turn=cause, now=now)
        if risk.safeguarding and risk.safeguarding != risk.category:
            raise_alert(resident=resident, category=risk.safeguarding, tier=risk.safeguarding.tier, turn=turn, now=now)
    return turn


def record_reply(*, to: Turn, reply: Reply, now: datetime) -> Turn:
    """A message has one reply: if another socket stored one first, that one is returned."""
    return Turn.objects.get_or_create(
        reply_to=to,
        defaults={
            "conversation_id": to.conversation_id,
            "resident_id": to.resident_id,
            "speaker": Turn.Speaker.CLARA,
            "text": reply.text,
            "at": now,
            "restricted": to.restricted,
            "intent": reply.intent.value,
            "subtype": reply.subtype,
            "source": reply.source.value,
            "entry_key": reply.entry_key,
            "repeats": reply.repeats,
            "trace": {
                **reply.trace,
                "provenance": reply.provenance.value,
                "rule": reply.rule,
                "attempts": reply.attempts,
                "pacing": reply.pacing.as_json(),
            },
        },
    )[0]


def claim_introduction(*, resident: Resident, now: datetime) -> bool:
    """True when it is time for Clara to say again that she is an AI."""
    since = now - INTRODUCE_EVERY
    if resident.introduced_at and resident.introduced_at > since:
        return False
    due = Q(introduced_at=None) | Q(introduced_at__lte=since)
    return bool(Resident.objects.filter(due, pk=resident.pk).update(introduced_at=now))


def find_message(resident: Resident, message_id: str) -> Turn | None:
    # The exclusion repeats the index's condition, without which SQLite would not use it.
    found = Turn.objects.filter(resident=resident, message_id=message_id).exclude(message_id="")
    return found.select_related("reply").order_by("pk").first()


def _present_conversation(resident: Resident, now: datetime) -> Conversation:
    recent = Turn.objects.filter(
        resident=resident,
        speaker=Turn.Speaker.RESIDENT,
        at__range=(now - NEW_CONVERSATION_AFTER, now),
        conversation__resident=resident,
    )
    last = recent.select_related("conversation").last()
    return last.conversation if last else Conversation.objects.create(resident=resident, started_at=now)


def _trace(hearing: Hearing) -> dict[str, object]:
    risk = hearing.risk
    return {
        "emotion_confidence": round(hearing.confidence, 3),
        "running_distress": round(hearing.running_distress, 3),
        "trend": hearing.trend,
        "verdict": risk.verdict.value,
        "layer": risk.layer,
        "rule": risk.rule,
        "score": round(risk.score, 3),
        "heard": risk.heard,
        "check_answer": risk.check_answer,
    }
