"""Threads for the blocking work of sockets and loops, kept apart so that neither kind delays the other."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from asgiref.sync import sync_to_async
from django.db import Error, connection

P = ParamSpec("P")
T = TypeVar("T")

_database = ThreadPoolExecutor(2, "clara-database")
_thought = ThreadPoolExecutor(2, "clara-thought")


async def in_database(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Unlike Channels' helper this keeps its connection: reopening SQLite costs more than most queries."""

    def run() -> T:
        try:
            return work(*args, **kwargs)
        except Error:
            connection.close()
            raise

    return await sync_to_async(run, thread_sensitive=False, executor=_database)()


async def in_thought(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """For local models. The work must not touch the database."""
    return await asyncio.get_running_loop().run_in_executor(_thought, partial(work, *args, **kwargs))
