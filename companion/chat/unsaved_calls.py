"""Calls for help that the database is slow to take, or refuses.

Such a call is announced to boards and outside channels, and this process goes on trying to store it, because the
tablet that sent it may never be able to send it again.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Coroutine
from dataclasses import asdict, dataclass
from typing import Any, TypeVar

from companion.chat.turns import Declined, Unpaired
from companion.runtime import nudges, switchboard

T = TypeVar("T")
Store = Callable[[], Coroutine[Any, Any, T]]

# The promise is five seconds, which must also cover connecting and screening.
SOUND_AFTER_SECONDS = 3
# Announced again this often, so that a board which connects later hears it too.
REPEAT_SECONDS = 2
KEEP_TRYING_SECONDS = 60 * 60
# Further calls from the same resident are tried only once each: those that are kept are already sounding.
KEPT_FOR_A_RESIDENT = 20


@dataclass(frozen=True)
class UnsavedCall:
    message_id: str
    resident_id: int | None
    unit_id: int | None
    place: str
    tier: str


_kept: dict[UnsavedCall, asyncio.Task[None]] = {}
_sounding: Counter[int | None] = Counter()


async def store_or_sound(call: UnsavedCall, store: Store[T]) -> T:
    """Returns or raises whatever the first try of `store` does. Running `store` twice must store the call once."""
    first_try = asyncio.create_task(store())
    if call not in _kept and sum(kept.resident_id == call.resident_id for kept in _kept) < KEPT_FOR_A_RESIDENT:
        _kept[call] = asyncio.create_task(_sound_until_stored(call, first_try, store))
        _kept[call].add_done_callback(lambda _: _kept.pop(call))
    return await asyncio.shield(first_try)


def is_sounding_for(resident_id: int) -> bool:
    return _sounding[resident_id] > 0


async def _sound_until_stored(call: UnsavedCall, attempt: asyncio.Task[T], store: Store[T]) -> None:
    if await _settles(attempt, SOUND_AFTER_SECONDS):
        return
    give_up_at = time.monotonic() + KEEP_TRYING_SECONDS
    _count_sounding(call, +1)
    try:
        while time.monotonic() < give_up_at:
            nudges.call_unsaved(**asdict(call))
            if attempt.done():
                await asyncio.sleep(REPEAT_SECONDS)
                attempt = asyncio.create_task(store())
            if await _settles(attempt, REPEAT_SECONDS):
                return
    finally:
        _count_sounding(call, -1)


async def _settles(attempt: asyncio.Task[Any], seconds: float) -> bool:
    """A refusal settles it too, because the database has then answered."""
    await asyncio.wait([attempt], timeout=seconds)
    return attempt.done() and isinstance(attempt.exception(), Declined | Unpaired | None)


def _count_sounding(call: UnsavedCall, change: int) -> None:
    _sounding[call.resident_id] += change
    if call.resident_id:
        switchboard.announce(nudges.resident_group(call.resident_id), nudges.NUDGED)
