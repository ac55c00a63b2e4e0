"""What is older than the home keeps."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from caregivers.assistant.queries.reports import expired_reports
from companion.models import Alert, AlertEvent, Check, Conversation, Turn


def expired(days: int, now: datetime) -> dict[str, QuerySet[Any]]:
    """By what staff call them, in the order in which to delete them."""
    cutoff = now - timedelta(days=days)
    alerts = Alert.objects.filter(resolved_at__lt=cutoff, resident__legal_hold=False)
    # An alert that stays keeps the words that raised it.
    evidence = AlertEvent.objects.exclude(alert__in=alerts).exclude(turn=None).values("turn")
    # A hold covers the whole of any conversation that the resident took part in.
    held = Turn.objects.filter(resident__legal_hold=True).values("conversation")
    turns = (
        Turn.objects.filter(at__lt=cutoff)
        .exclude(conversation__in=held)
        .exclude(pk__in=evidence)
        .exclude(reply_to__in=evidence)
        .exclude(pk__in=Check.objects.values("turn"))
    )
    staying = Turn.objects.filter(~Exists(turns.filter(pk=OuterRef("pk"))), conversation=OuterRef("pk"))
    conversations = Conversation.objects.filter(~Exists(staying), started_at__lt=cutoff).exclude(
        resident__legal_hold=True
    )
    return {
        "resolved alerts": alerts.order_by(),
        "messages": turns.order_by(),
        "conversations": conversations.order_by(),
        "reports": expired_reports(cutoff),
    }


def count_expired(days: int | None, now: datetime) -> dict[str, int]:
    return {name: rows.count() for name, rows in expired(days, now).items()} if days else {}
