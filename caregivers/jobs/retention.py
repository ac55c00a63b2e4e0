"""Deleting what the home no longer keeps."""

from datetime import datetime

from django.utils import timezone

from caregivers.actions import audit
from caregivers.actions.retention import purge
from caregivers.actions.roster import discard_expired_uploads
from companion.workers import at_leisure

# A round holds the one background thread, so it is kept short.
BATCHES_PER_ROUND = 10


async def purge_old() -> None:
    await at_leisure(run_purge, timezone.now())


def run_purge(now: datetime) -> None:
    discard_expired_uploads(now=now)
    # Counted from midnight, so that the audit log gets an entry a day and not one a round.
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    purge(now=midnight, actor=audit.CLARA, most_batches=BATCHES_PER_ROUND)
