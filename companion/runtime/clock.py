"""Noticing that this machine's clock has been set back.

Deadlines are stored as times, so each would otherwise be late by as much. The escalation loop's heartbeat records how
far the clock had got. When it lies in the future, one process sends `clock_set_back`, and the stored times are moved.
A clock that is set forward needs nothing: deadlines then come early, which is the safe direction.
"""

import time
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from companion.models import Home
from companion.signals import clock_set_back

HEARTBEAT_EVERY = timedelta(seconds=5)
# A heartbeat is never older than this while the loop runs.
HEARTBEAT_AGE = HEARTBEAT_EVERY + timedelta(seconds=2)
# Anything less is ordinary adjustment, or the difference between two machines.
LEAST_STEP = timedelta(seconds=3)


def _epoch() -> datetime:
    """What the clock says of the moment when `time.monotonic` was zero. Only setting the clock changes this."""
    return timezone.now() - timedelta(seconds=time.monotonic())


_known_epoch = _epoch()
# The last heartbeat that was seen, and when by `time.monotonic` it was first seen.
_last_heartbeat: tuple[datetime | None, float] = (None, 0)


def follow(*, starting: bool = False) -> None:
    """Moves the stored times if the clock has gone back, whether while Clara was running or before she started."""
    global _known_epoch
    epoch = _epoch()
    step, heartbeat = _known_epoch - epoch, Home.load().escalation_ran_at
    ahead = heartbeat - timezone.now() if heartbeat else timedelta()
    if step > LEAST_STEP and ahead > timedelta():
        _move_stored_times(heartbeat, by=min(step, ahead + HEARTBEAT_AGE))
    # A heartbeat that goes on beating comes from a machine whose clock is ahead, and is no reason to move anything.
    elif ahead > LEAST_STEP and (starting or _has_stopped(heartbeat)):
        _move_stored_times(heartbeat, by=ahead + HEARTBEAT_AGE)
    _known_epoch = epoch


def follow_if_just_set_back() -> None:
    """Costs nothing otherwise. It comes before storing a message, whose new times must not be moved with the old."""
    if _known_epoch - _epoch() > LEAST_STEP:
        follow()


def _has_stopped(heartbeat: datetime | None) -> bool:
    global _last_heartbeat
    if heartbeat != _last_heartbeat[0]:
        _last_heartbeat = heartbeat, time.monotonic()
    return time.monotonic() - _last_heartbeat[1] > 2 * HEARTBEAT_EVERY.total_seconds()


@transaction.atomic
def _move_stored_times(heartbeat: datetime | None, by: timedelta) -> None:
    # Replacing the heartbeat is the claim: of several threads or workers that notice, only one changes the row.
    if Home.objects.filter(escalation_ran_at=heartbeat).update(escalation_ran_at=timezone.now()):
        clock_set_back.send(sender=None, by=by)
