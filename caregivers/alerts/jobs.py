"""The timers: unanswered checks and unanswered alerts."""

from datetime import datetime

from django.db.models import Q
from django.utils import timezone

from companion.alerts.actions import take_due_steps
from companion.alerts.checks import raise_unanswered_checks
from companion.models import Home
from companion.runtime import clock
from companion.runtime.clock import HEARTBEAT_EVERY
from companion.runtime.threads import run_in_database


async def escalate() -> None:
    await run_in_database(clock.follow)
    # The time is read on the thread, because the round may have had to wait for it.
    await run_in_database(lambda: run_timers(timezone.now()))


def run_timers(now: datetime) -> None:
    raise_unanswered_checks(now=now)
    take_due_steps(now=now)
    # Last, so that a round that fails is not taken for a living loop.
    stale = Home.objects.filter(Q(escalation_ran_at=None) | Q(escalation_ran_at__lte=now - HEARTBEAT_EVERY))
    if stale.exists():
        # Never ahead of the clock, which may have been set back during this round.
        stale.update(escalation_ran_at=min(now, timezone.now()))
