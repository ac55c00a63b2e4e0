"""Which tablets are connected to this process. They are marked as seen together, in one write."""

import time

from companion.devices.actions import mark_seen
from companion.runtime.threads import run_in_database

MARK_EVERY = 30

# Each open socket's device id.
connected: dict[object, int] = {}
_marked: set[object] = set()
_all_marked_at = 0.0


async def mark_connected() -> None:
    global _marked, _all_marked_at
    present, now = dict(connected), time.monotonic()
    everyone = now - _all_marked_at >= MARK_EVERY
    if due := {device for socket, device in present.items() if everyone or socket not in _marked}:
        await run_in_database(mark_seen, device_ids=due)
    _marked = set(present)
    if everyone:
        _all_marked_at = now
