"""Keeping every running circle moving. Nothing is kept in memory, so any process can take the next move."""

import asyncio
import logging
import time
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from companion.core.ports import LanguageModel
from companion.workers import in_database
from moderator.actions.lines import claim_due_circles, end_if_forgotten, record_move, release
from moderator.core.moves import Request
from moderator.models import Circle
from moderator.queries.state import lines_of, state_of
from moderator.talking import compose, model_of, reassess_last

logger = logging.getLogger(__name__)

LEASE_MARGIN = 5
_moving: set[asyncio.Task[None]] = set()


async def conduct() -> None:
    lease = timedelta(seconds=LEASE_MARGIN + settings.CLARA_LLM_DEADLINE)
    for circle_id in await in_database(claim_due_circles, now=timezone.now(), lease=lease):
        task = asyncio.create_task(take_turn(circle_id))
        _moving.add(task)
        task.add_done_callback(_moving.discard)


async def take_turn(circle_id: int) -> None:
    try:
        circle = await in_database(_read, circle_id)
        model = await in_database(model_of, circle)
        # If someone spoke while the model wrote, answer them at once without it, or a lively group is never answered.
        if not await _move(circle, model) and model:
            await _move(await in_database(_read, circle_id), None)
        await in_database(release, circle_id=circle_id)
    except Exception:
        logger.exception("Circle %s could not move, and will be tried again when its lease ends", circle_id)


async def _move(circle: Circle, model: LanguageModel | None) -> bool:
    started = time.monotonic()
    if circle.state != Circle.State.RUNNING:
        await in_database(end_if_forgotten, circle=circle, now=timezone.now())
        return True
    lines = await in_database(lines_of, circle)
    if model:
        await reassess_last(lines, model)
    state = await in_database(state_of, circle, timezone.now(), lines)
    made = await compose(state, Request(**circle.request), model, started)
    return await in_database(record_move, circle=circle, **made)


def _read(circle_id: int) -> Circle:
    return Circle.objects.select_related("theme").get(pk=circle_id)
