"""Deleting what the home no longer keeps."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from caregivers import audit
from caregivers.admissions.actions import discard_expired_uploads
from caregivers.records.deletion import BATCH
from caregivers.records.erasure.actions import finish_on_disk, resume_erasures
from caregivers.records.retention.actions import follow_clock, purge
from caregivers.records.retention.queries import clock_has_jumped
from companion.runtime.threads import run_in_background

# A round holds the one background thread, so it is kept short.
BATCHES_PER_ROUND = 10


async def purge_old() -> None:
    await run_in_background(run_purge, timezone.now())


def run_purge(now: datetime) -> None:
    discard_expired_uploads(now=now)
    resume_erasures(actor=audit.CLARA)
    follow_clock(now)
    # Counted from midnight, so that the audit log gets an entry a day and not one a round.
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    removed = (
        0 if clock_has_jumped(now) else purge(now=midnight, actor=audit.CLARA, most_batches=BATCHES_PER_ROUND).total()
    )
    # A long purge takes many rounds. The file is rewritten once, when a round has had room to spare.
    if removed < BATCH:
        transaction.on_commit(finish_on_disk)
