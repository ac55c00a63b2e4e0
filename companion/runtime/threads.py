"""Threads for the blocking work of sockets and loops, kept apart so that no kind delays another."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from django.db import InterfaceError, OperationalError, connection

P = ParamSpec("P")
T = TypeVar("T")

# After a failure to connect, queued work fails at once for this long, where each piece would wait its own timeout.
FAIL_FAST_SECONDS = 0.5
REST_PER_WORK, MOST_REST = 9, 5


class DatabaseThreads:
    """Unlike Channels' helper these keep their connections: reopening SQLite costs more than most queries."""

    # Shared by all the threads: what one learns of the database spares the others.
    _failed_at = _away_until = 0.0
    _own = threading.local()

    def __init__(self, name: str, threads: int) -> None:
        self._threads = ThreadPoolExecutor(threads, f"clara-{name}")

    async def __call__(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        job = partial(work, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._run, job)

    @classmethod
    def _run(cls, work: Callable[[], T]) -> T:
        now = time.monotonic()
        if getattr(cls._own, "used_at", now) < cls._failed_at:
            # A restart of the database that broke another thread's connection broke this one too.
            connection.close()
        cls._own.used_at = now
        if now < cls._away_until:
            raise OperationalError("the database is away")
        try:
            return work()
        except (OperationalError, InterfaceError):
            cls._failed_at = time.monotonic()
            if connection.connection is None:
                cls._away_until = cls._failed_at + FAIL_FAST_SECONDS
            connection.close()
            raise


# Timers, and whatever else may write.
run_in_database = DatabaseThreads("database", 2)
# Admitting a socket and reading what it shows. Nothing here may write, so a held write lock never stops these.
run_read_only = DatabaseThreads("reading", 2)
# Screening, storing and answering a message.
run_turn_step = DatabaseThreads("turn", 2)
# The same for what may be a call for help, which must not queue behind a busy home's small talk.
run_urgent_step = DatabaseThreads("emergency", 1)
_background_threads = DatabaseThreads("background", 1)
_model_threads = ThreadPoolExecutor(2, "clara-thought")


async def run_in_background(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """For work that nobody waits for. It rests afterwards, so it takes a small share of a busy server."""
    started = time.monotonic()
    result = await _background_threads(work, *args, **kwargs)
    await asyncio.sleep(min(MOST_REST, (time.monotonic() - started) * REST_PER_WORK))
    return result


async def run_model(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """For local models. The work must not touch the database."""
    return await asyncio.get_running_loop().run_in_executor(_model_threads, partial(work, *args, **kwargs))
