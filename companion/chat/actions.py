"""Storing what a resident said, with its alert, and what Clara answered."""

from datetime import datetime, timedelta

from django.db import IntegrityError, transaction
from django.db.models import CharField, DateTimeField, Q

from companion.alerts.actions import OWN_ROOM, Origin, raise_alert
from companion.alerts.checks import follow_check, settle_unanswered
from companion.alerts.restriction import follows_a_disclosure, is_restricted, restrict_from
from companion.alerts.whereabouts import whereabouts
from companion.core.pipeline import Reply
from companion.core.tiers import HELP_BUTTON, Risk, Tier
from companion.core.understanding.analysis import Analysis
from companion.models import Conversation, Resident, Turn
from companion.models.prepared import Prepared, Slot
from companion.runtime import nudges

NEW_CONVERSATION_AFTER = timedelta(minutes=30)
INTRODUCE_EVERY = timedelta(hours=3)

_WHOSE = Slot("resident")
_lock = Prepared(lambda: Resident.objects.select_for_update().filter(pk=_WHOSE).order_by().values_list("pk"))
# The exclusion repeats the index's condition, without which SQLite would not use it.
_message = Prepared(
    lambda: Turn.objects.filter(resident=_WHOSE, message_id=Slot("id", CharField)).exclude(message_id="").order_by()
)
_present = Prepared(
    lambda: (
        Turn.objects.filter(
            resident=_WHOSE,
            speaker=Turn.Speaker.RESIDENT,
            at__gte=Slot("since", DateTimeField),
            at__lte=Slot("now", DateTimeField),
            conversation__resident=_WHOSE,
        )
        .order_by("-at", "-pk")
        .values_list("conversation", "conversation__started_at")[:1]
    )
)


@transaction.atomic
def record_message(
    *,
    resident: Resident,
    text: str,
    analysis: Analysis,
    now: datetime,
    message_id: str = "",
    conversation: Conversation | None = None,
    said_at: datetime | None = None,
    origin: Origin = OWN_ROOM,
) -> Turn:
    """Stores the turn and its alerts together, or neither. A repeated id returns the first turn.

    `now` is when it arrived. `said_at` is given when that was earlier, because the tablet was offline.
    """
    # One message at a time for each resident, whichever socket or process it came by.
    _lock(resident=resident.pk)
    if message_id and (stored := find_message(resident, message_id)):
        return stored
    risk = analysis.risk
    if risk.needs_script and not origin.place:
        origin = whereabouts(resident)
    turn = Turn(
        conversation=conversation or _present_conversation(resident, now),
        resident=resident,
        speaker=Turn.Speaker.RESIDENT,
        text=text,
        at=said_at or now,
        received_at=now if said_at else None,
        message_id=message_id,
        place=origin.place,
    )
    _save_screened(turn, analysis)
    sent_someone = follow_check(resident=resident, turn=turn, risk=risk, now=now)
    if not sent_someone:
        _raise_alerts(turn, risk, origin, now)
    return turn


@transaction.atomic
def record_guest_message(*, text: str, analysis: Analysis, now: datetime, origin: Origin, message_id: str = "") -> Turn:
    """The same for someone in a circle who is not one of its members. `origin` names them and the circle."""
    conversation = Conversation.objects.select_for_update().get(pk=origin.conversation_id or 0)
    if message_id and (stored := conversation.turns.filter(resident=None, message_id=message_id, text=text).first()):
        return stored
    turn = Turn(
        conversation=conversation,
        speaker=Turn.Speaker.GUEST,
        speaker_name=origin.caller,
        text=text,
        at=now,
        message_id=message_id,
        place=origin.place,
    )
    _save_screened(turn, analysis)
    _raise_alerts(turn, analysis.risk, origin, now)
    if analysis.risk.tier is Tier.CHECK:
        # A guest has no tablet on which to answer a check, so it goes as an unanswered one does.
        settle_unanswered(doubt=turn, origin=origin, now=now)
    return turn


def _save_screened(turn: Turn, analysis: Analysis) -> None:
    risk = analysis.risk
    turn.emotion, turn.distress, turn.trace = analysis.emotion.value, analysis.distress, _trace(analysis)
    turn.tier, turn.check_answer = risk.tier.value, risk.check_answer or ""
    turn.pressed_help = risk.layer == HELP_BUTTON.layer
    if risk.is_suspicion:
        turn.suspicion = risk.category or ""
    else:
        turn.category = risk.category or ""
    turn.restricted = risk.is_disclosure or follows_a_disclosure(turn)
    turn.save()
    if risk.is_disclosure:
        restrict_from(turn=turn)
    elif turn.restricted:
        # A lead's card shows the whole episode, and it has just grown.
        nudges.nudge(nudges.BOARDS)


def _raise_alerts(turn: Turn, risk: Risk, origin: Origin, now: datetime) -> None:
    if not (risk.tier.alerts and risk.category):
        return
    tiers = {risk.category: risk.tier}
    if risk.safeguarding:
        tiers.setdefault(risk.safeguarding, risk.safeguarding.tier)
    for category, tier in tiers.items():
        raise_alert(resident=turn.resident, category=category, tier=tier, turn=turn, now=now, origin=origin)


def record_reply(*, to: Turn, reply: Reply, now: datetime) -> Turn:
    """A message has one reply: if another socket stored one first, that one is returned."""
    turn = Turn(
        reply_to=to,
        conversation_id=to.conversation_id,
        resident_id=to.resident_id,
        speaker=Turn.Speaker.CLARA,
        text=reply.text,
        at=now,
        intent=reply.intent.value,
        subtype=reply.subtype,
        source=reply.source.value,
        entry_key=reply.entry_key,
        repeats=reply.repeats,
        attempts=reply.attempts,
        pacing=reply.pacing.as_json(),
        trace={**reply.trace, "pacing": reply.pacing.as_json()},
    )
    try:
        with transaction.atomic():
            # A disclosure that arrived late may have restricted the message while its reply was being written.
            turn.restricted = to.restricted or is_restricted(to)
            turn.save()
    except IntegrityError:
        return Turn.objects.get(reply_to=to)
    return turn


def claim_introduction(*, resident: Resident, now: datetime) -> bool:
    """True when it is time for Clara to say again that she is an AI."""
    since = now - INTRODUCE_EVERY
    if resident.introduced_at and resident.introduced_at > since:
        return False
    due = Q(introduced_at=None) | Q(introduced_at__lte=since)
    return bool(Resident.objects.filter(due, pk=resident.pk).update(introduced_at=now))


def find_message(resident: Resident, message_id: str) -> Turn | None:
    """With its reply and its conversation."""
    found = _message.first(resident=resident.pk, id=message_id)
    return found and Turn.objects.select_related("reply", "conversation").get(pk=found.pk)


def _present_conversation(resident: Resident, now: datetime) -> Conversation:
    if present := _present.first(resident=resident.pk, since=now - NEW_CONVERSATION_AFTER, now=now):
        return Conversation(pk=present[0], resident=resident, started_at=present[1])
    return Conversation.objects.create(resident=resident, started_at=now)


def _trace(analysis: Analysis) -> dict[str, object]:
    risk = analysis.risk
    return {
        "emotion_confidence": round(analysis.confidence, 3),
        "running_distress": round(analysis.running_distress, 3),
        "trend": analysis.trend,
        "verdict": risk.verdict.value,
        "layer": risk.layer,
        "rule": risk.rule,
        "score": round(risk.score, 3),
        "heard": risk.heard,
    }
