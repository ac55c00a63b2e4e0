"""What is older than the home keeps."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from caregivers.assistant.reports.queries import expired_reports
from caregivers.models.deletion import DeletionState
from companion.models import Alert, AlertEvent, Check, Conversation, Home, Turn

# Longer than a night with the power off. Clara cannot tell a longer stop from a clock that has jumped.
LONGEST_TRUSTED_GAP = timedelta(days=2)


@dataclass(frozen=True)
class HeldPurge:
    """A purge that waits for a manager, because the clock is far past the last time that it was trusted."""

    trusted_at: datetime
    now: datetime
    counts: dict[str, int]
    all_messages: int

    @property
    def days_ahead(self) -> int:
        return round((self.now - self.trusted_at) / timedelta(days=1))


def expired(days: int, now: datetime) -> dict[str, QuerySet[Any]]:
    """By what staff call them, in the order in which to delete them."""
    cutoff = now - timedelta(days=days)
    # A hold covers the whole of any conversation that the resident took part in, with its guests' calls.
    held = Turn.objects.filter(resident__legal_hold=True).values("conversation")
    guests = Q(resident=None) & (Q(conversation=None) | ~Q(conversation__in=held))
    alerts = Alert.objects.filter(Q(resident__legal_hold=False) | guests, resolved_at__lt=cutoff)
    # An alert that stays keeps the words that raised it.
    evidence = AlertEvent.objects.exclude(alert__in=alerts).exclude(turn=None).values("turn")
    # If those words were a disclosure, it keeps what followed them too.
    disclosure = Turn.objects.filter(pk__in=evidence, restricts_until__gte=OuterRef("at"), at__lte=OuterRef("at"))
    theirs = Q(resident=OuterRef("resident")) | Q(conversation=OuterRef("conversation"))
    turns = (
        Turn.objects.filter(at__lt=cutoff)
        .exclude(conversation__in=held)
        .exclude(pk__in=evidence)
        .exclude(reply_to__in=evidence)
        .exclude(Q(restricted=True) & Exists(disclosure.filter(theirs)))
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


def clock_has_jumped(now: datetime) -> bool:
    return now - DeletionState.load().clock_trusted_at > LONGEST_TRUSTED_GAP


def held_purge(now: datetime) -> HeldPurge | None:
    """None also when the clock has jumped but nothing would go, since there is then nothing to decide."""
    if not clock_has_jumped(now):
        return None
    home = Home.load()
    counts = count_expired(home.retention_days, now)
    if not any(counts.values()):
        return None
    trusted_at = home.local_time(DeletionState.load().clock_trusted_at)
    return HeldPurge(trusted_at, home.local_time(now), counts, Turn.objects.count())
