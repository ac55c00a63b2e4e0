"""The restricted episode behind an alert. The caller must check that the reader handles safeguarding."""

from datetime import datetime

from django.db.models import Max, Min, Q, QuerySet

from companion.models import Alert, Turn


def same_speaker_as(turn: Turn) -> Q:
    return _said_by(turn.resident_id, turn.conversation_id, turn.speaker_name)


def speaker_of(alert: Alert) -> Q:
    return _said_by(alert.resident_id, alert.conversation_id, alert.caller)


def restricted_episode(alert: Alert) -> QuerySet[Turn]:
    """All that the person said from this alert's first disclosure until the restriction ended, oldest first."""
    span = Turn.objects.filter(alert_events__alert=alert).aggregate(start=Min("at"), end=Max("restricts_until"))
    if span["end"] is None:
        return Turn.objects.none()
    # While the alert is open, a later disclosure that raised nothing by itself belongs to it as well.
    ended = Q(at__lte=max(span["end"], alert.resolved_at)) if alert.resolved_at else Q()
    return Turn.objects.filter(speaker_of(alert), ended, restricted=True, at__gte=span["start"])


def restricted_until(alert: Alert, now: datetime) -> datetime | None:
    """None if what the person says now is not restricted."""
    disclosures = Turn.objects.filter(speaker_of(alert), restricts_until__gt=now)
    until: datetime | None = disclosures.aggregate(until=Max("restricts_until"))["until"]
    return until


def _said_by(resident_id: int | None, conversation_id: int | None, guest: str) -> Q:
    if resident_id:
        return Q(resident=resident_id, speaker=Turn.Speaker.RESIDENT)
    return Q(conversation=conversation_id, speaker=Turn.Speaker.GUEST, speaker_name=guest)
