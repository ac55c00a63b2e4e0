"""The timers: unanswered checks and unanswered alerts."""

from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from companion.actions.alerts import take_due_steps
from companion.actions.checks import raise_unanswered_checks
from companion.models import Home
from companion.workers import in_database

HEARTBEAT_EVERY = timedelta(seconds=5)


async def escalate() -> None:
    await in_database(run_timers, timezone.now())


def run_timers(now: datetime) -> None:
    raise_unanswered_checks(now=now)
    take_due_steps(now=now)
    # Last, so that a round that fails is not taken for a living loop.
    stale = Home.objects.filter(Q(escalation_ran_at=None) | Q(escalation_ran_at__lte=now - HEARTBEAT_EVERY))
    if stale.exists():
        stale.update(escalation_ran_at=now)
