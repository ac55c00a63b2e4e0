"""Background work, started and stopped with the server."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from caregivers.accounts.sockets import remember_staff_screens
from caregivers.alerts.jobs import escalate
from caregivers.assistant.library.jobs import index_library
from caregivers.assistant.reports.jobs import write_reports
from caregivers.insights.baselines.jobs import watch_baselines
from caregivers.paging.jobs import notify
from caregivers.paging.unsaved_calls import page_unsaved_calls
from caregivers.portal.submissions.jobs import expire_forms
from caregivers.records.retention.jobs import purge_old
from caregivers.teaching.jobs import collect_suggestions
from clara_site.background.warming import keep_bank_embedded, warm_late_embedder, warm_up
from companion.chat.remembered import remember_tablets
from companion.devices.presence import mark_connected
from companion.runtime import clock, metrics, switchboard
from companion.runtime.threads import run_in_database
from moderator.jobs import conduct

logger = logging.getLogger(__name__)

Job = Callable[[], Awaitable[None]]


async def follow_clock_since_last_run() -> None:
    await run_in_database(clock.follow, starting=True)


async def store_metrics() -> None:
    await run_in_database(metrics.store)


# Each job with the seconds between its rounds.
JOBS: list[tuple[Job, float]] = [
    (escalate, 1),
    (notify, 0.5),
    (page_unsaved_calls, 1),
    (conduct, 0.4),
    (write_reports, 0.5),
    (index_library, 1),
    (mark_connected, 1),
    (remember_tablets, 2),
    (remember_staff_screens, 2),
    (store_metrics, 5),
    (collect_suggestions, 5),
    (purge_old, 60),
    (expire_forms, 600),
    (warm_late_embedder, 2),
    (keep_bank_embedded, 60),
    (watch_baselines, 600),
]


async def lifespan(scope: Any, receive: Callable[[], Awaitable[Any]], send: Callable[[Any], Awaitable[None]]) -> None:
    await receive()
    logging.getLogger("clara.alerts").setLevel(logging.INFO)
    # Before the first request, so that "ready" means that timers run and the first reply is quick.
    await _run(warm_up)
    await _run(follow_clock_since_last_run)
    await _run(escalate)
    loops = [asyncio.create_task(_repeat(job, seconds)) for job, seconds in JOBS]
    if switchboard.relay.is_needed:
        loops.append(asyncio.create_task(switchboard.relay.run()))
    await send({"type": "lifespan.startup.complete"})
    await receive()
    for loop in loops:
        loop.cancel()
    await asyncio.gather(*loops, return_exceptions=True)
    await _run(store_metrics)
    await send({"type": "lifespan.shutdown.complete"})


async def _repeat(job: Job, seconds: float) -> None:
    while True:
        await _run(job)
        await asyncio.sleep(seconds)


async def _run(job: Job) -> None:
    try:
        await job()
    except Exception:
        logger.exception("The %s job failed, and will be tried again", job.__name__)
