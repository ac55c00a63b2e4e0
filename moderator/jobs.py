"""Keeping every running circle moving. Nothing is kept in memory, so any process can take the next move."""

import asyncio
import logging
import time
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from companion.core.ports import LanguageModel
from companion.runtime.threads import run_in_database
from moderator.core.moves import FacilitatorRequest
from moderator.lines import claim_due_circles, end_if_forgotten, record_move, release
from moderator.models import Circle
from moderator.queries import lines_of, state_of
from moderator.turns import compose, model_of, reassess_last

logger = logging.getLogger(__name__)

LEASE_MARGIN = 5
_moving: set[asyncio.Task[None]] = set()


async def conduct() -> None:
    lease = timedelta(seconds=LEASE_MARGIN + settings.CLARA_LLM_DEADLINE)
    for circle_id in await run_in_database(claim_due_circles, now=timezone.now(), lease=lease):
        task = asyncio.create_task(take_turn(circle_id))
        _moving.add(task)
        task.add_done_callback(_moving.discard)


async def take_turn(circle_id: int) -> None:
    try:
        circle = await run_in_database(_read, circle_id)
        model = await run_in_database(model_of, circle)
        # If someone spoke while the model wrote, answer them at once without it, or a lively group is never answered.
        if not await _move(circle, model) and model:
            await _move(await run_in_database(_read, circle_id), None)
        await run_in_database(release, circle_id=circle_id)
    except Exception:
        logger.exception("Circle %s could not move, and will be tried again when its lease ends", circle_id)


async def _move(circle: Circle, model: LanguageModel | None) -> bool:
    started = time.monotonic()
    if circle.state != Circle.State.RUNNING:
        await run_in_database(end_if_forgotten, circle=circle, now=timezone.now())
        return True
    lines = await run_in_database(lines_of, circle)
    if model:
        await reassess_last(lines, model)
    state = await run_in_database(state_of, circle, timezone.now(), lines)
    made = await compose(state, FacilitatorRequest(**circle.request), model, started)
    return await run_in_database(record_move, circle=circle, **made)


def _read(circle_id: int) -> Circle:
    return Circle.objects.select_related("theme").get(pk=circle_id)
