"""What staff have lately done about one person's alerts, and the restricted episode behind an alert.

Before showing a restricted episode, the caller must check that the reader handles safeguarding.
"""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, Max, Min, OuterRef, Q, QuerySet

from companion.models import Alert, AlertEvent, Turn

Kind = AlertEvent.Kind

UNDO_WITHIN = timedelta(minutes=5)
# These leave an alert's state as the step left it. Any other event makes that step too late to undo.
_NO_BAR_TO_UNDO = (Kind.DELIVERED, Kind.REPEATED, Kind.LEAD_CALLED, Kind.RELEASED)


def answers_to(alert: Alert | OuterRef) -> QuerySet[AlertEvent]:
    """Each "On my way" and "I am with them" that has not been undone."""
    return AlertEvent.objects.filter(alert=alert, kind__in=(Kind.ACKNOWLEDGED, Kind.ATTENDED), undone=False)


def undoable_steps(alert: Alert, actor: Any, now: datetime) -> list[AlertEvent]:
    """This person's latest step on the episode, as one event for each alert, unless it can no longer be undone."""
    later = AlertEvent.objects.filter(alert=OuterRef("alert"), pk__gt=OuterRef("pk")).exclude(kind__in=_NO_BAR_TO_UNDO)
    recent = list(
        AlertEvent.objects.filter(
            alert__in=alert.same_person(), actor=actor, before__isnull=False, at__gt=now - UNDO_WITHIN
        )
        .filter(~Exists(later))
        .select_related("alert")
        .order_by("-pk")
    )
    steps = [step for step in recent if step.at == recent[0].at]
    # A step on a later episode is not this alert's to undo.
    return steps if alert.resolved_at is None or any(step.alert == alert for step in steps) else []


def same_speaker_as(turn: Turn) -> Q:
    return _said_by(turn.resident_id, turn.conversation_id, turn.speaker_name)


def speaker_of(alert: Alert) -> Q:
    return _said_by(alert.resident_id, alert.conversation_id, alert.caller)


def restricted_episode(alert: Alert) -> QuerySet[Turn]:
    """All that the person said from this alert's first disclosure until the restriction ended, oldest first."""
    calls = Turn.objects.filter(alert_events__alert=alert)
    span = calls.aggregate(first=Min("pk"), start=Min("at"), end=Max("restricts_until"))
    if span["end"] is None:
        return Turn.objects.none()
    # While the alert is open, a later disclosure that raised nothing by itself belongs to it as well.
    ended = Q(at__lte=max(span["end"], alert.resolved_at)) if alert.resolved_at else Q()
    # A tablet that was offline may deliver earlier words after the disclosure, and those are restricted with it.
    begun = Q(at__gte=span["start"]) | Q(pk__gt=span["first"])
    return Turn.objects.filter(speaker_of(alert), begun, ended, restricted=True)


def restricted_until(alert: Alert, now: datetime) -> datetime | None:
    """None if what the person says now is not restricted."""
    disclosures = Turn.objects.filter(speaker_of(alert), restricts_until__gt=now)
    until: datetime | None = disclosures.aggregate(until=Max("restricts_until"))["until"]
    return until


def _said_by(resident_id: int | None, conversation_id: int | None, guest: str) -> Q:
    if resident_id:
        return Q(resident=resident_id, speaker=Turn.Speaker.RESIDENT)
    return Q(conversation=conversation_id, speaker=Turn.Speaker.GUEST, speaker_name=guest)
