"""Screens each message as it arrives, without the database, so that a call for help is known before it queues.

The result only decides what goes first and what must be sounded if it cannot be stored. `store_message` screens the
message again with all that the database knows, and that is the decision which is stored.
"""

import asyncio
import itertools
import logging
import math
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from queue import PriorityQueue

from companion.chat import remembered
from companion.core.risk.rules import plain_emergency
from companion.core.risk.screen import screen
from companion.core.situation import Situation
from companion.core.tiers import Risk, Tier
from companion.core.understanding.hearing import hear
from companion.runtime import configured
from companion.runtime.threads import run_model

logger = logging.getLogger(__name__)

# In characters. Longer text would hold up the screening thread, so it is screened on another.
QUICK_LENGTH = 4000
# The same for what is done on the event loop itself.
GLANCE_LENGTH = 600
# No more than this is stored of one message. Longer text is read in overlapping parts of this size.
PART_LENGTH, PART_OVERLAP = 64 * 1024, 1000

_thread = ThreadPoolExecutor(1, "clara-screening")
_waiting: PriorityQueue[tuple[float, int, Callable[[], Risk], Future[Risk]]] = PriorityQueue()
_arrivals = itertools.count()


async def screen_on_arrival(text: str, resident_id: int | None) -> Risk:
    """Never raises: if this screen breaks, the message is treated as ordinary and `store_message` screens it."""
    try:
        if len(text) <= GLANCE_LENGTH and (risk := plain_emergency(text)):
            return risk
        situation = remembered.situation_of(resident_id)
        if len(text) > QUICK_LENGTH:
            return await run_model(_screen, text, situation)
        # A bare "yes" looks harmless, but not when it answers Clara's offer to fetch someone.
        concern = math.inf if situation.pending_check else _glance(text)
        return await _screen_in_order_of(concern, partial(_screen, text, situation))
    except Exception:
        logger.exception("A message from resident %s was not screened on arrival", resident_id)
        return Risk()


async def most_worrying_part(text: str, resident_id: int) -> str:
    """The whole text, or of one that is too long to store, the part that staff would need to read."""
    if len(text) <= PART_LENGTH:
        return text
    last = len(text) - PART_LENGTH
    parts = [text[start : start + PART_LENGTH] for start in (last, *range(0, last, PART_LENGTH - PART_OVERLAP))]
    worst, worst_tier = parts[0], Tier.NONE
    for part in parts:
        tier = (await screen_on_arrival(part, resident_id)).tier
        if tier is Tier.IMMEDIATE:
            return part
        if tier.rank > worst_tier.rank:
            worst, worst_tier = part, tier
    return worst


async def _screen_in_order_of(concern: float, work: Callable[[], Risk]) -> Risk:
    """When many messages arrive together, the most worrying is screened first."""
    result: Future[Risk] = Future()
    _waiting.put((-concern, next(_arrivals), work, result))
    _thread.submit(_screen_the_most_worrying)
    return await asyncio.wrap_future(result)


def _screen_the_most_worrying() -> None:
    _, _, work, result = _waiting.get_nowait()
    if result.set_running_or_notify_cancel():
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)


def _screen(text: str, situation: Situation) -> Risk:
    return screen(text, hear(text, situation, configured.hearing()), situation)


def _glance(text: str) -> float:
    model = configured.hearing()
    return model.glance(text[-GLANCE_LENGTH:]) if model else 0
