"""The processes that are measured, each on a loopback port of its own."""

import asyncio
import os
import socket
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass

import psutil

from benchmarks.services import START_SECONDS, free_port


@dataclass(frozen=True)
class Server:
    host: str
    process: psutil.Process

    @property
    def megabytes(self) -> float:
        """Resident memory, of the workers too."""
        family = [self.process, *self.process.children(recursive=True)]
        return sum(member.memory_info().rss for member in family) / 1e6


def clara(workers: int, **settings: str) -> AbstractContextManager[Server]:
    return _serving(["manage.py", "serve", "--workers", str(workers)], settings)


def baseline(workers: int) -> AbstractContextManager[Server]:
    flags = ["--workers", str(workers), "--lifespan", "off", "--no-access-log", "--ws-per-message-deflate", "false"]
    return _serving(["-m", "uvicorn", "benchmarks.speed.baseline:application", *flags], {})


@contextmanager
def _serving(arguments: list[str], settings: dict[str, str]) -> Iterator[Server]:
    port = free_port()
    with open(os.path.join(os.environ["CLARA_DATA_DIR"], "server.log"), "a+") as log:
        command = [sys.executable, *arguments, "--port", str(port)]
        process = subprocess.Popen(command, env={**os.environ, **settings}, stdout=log, stderr=log)
        try:
            give_up = time.monotonic() + START_SECONDS
            while not _listens(port):
                if process.poll() is not None or time.monotonic() > give_up:
                    log.seek(0)
                    sys.exit(f"The server did not start:\n{log.read()}")
                time.sleep(0.1)
            # The other workers start a moment after the first.
            time.sleep(3)
            yield Server(f"127.0.0.1:{port}", psutil.Process(process.pid))
        finally:
            process.terminate()
            process.wait()


def _listens(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@asynccontextmanager
async def hanging_model() -> AsyncIterator[tuple[str, list[object]]]:
    """The address of a service that never answers, and the calls that it has had."""
    calls: list[object] = []

    async def ignore(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        calls.append(writer)
        with suppress(OSError, asyncio.CancelledError):
            await reader.read()
        writer.close()

    server = await asyncio.start_server(ignore, "127.0.0.1", 0, backlog=1024)
    try:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", calls
    finally:
        server.close()
