"""Residents' tablets, on real sockets."""

import asyncio
import json
import random
import time
import uuid
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from itertools import cycle

from websockets.asyncio.client import ClientConnection, connect

PATIENCE = 30
IN_FLIGHT = 16


class Tablet:
    def __init__(self, socket: ClientConnection, resident: int) -> None:
        self.socket, self.resident = socket, resident
        self._waiting: dict[str, asyncio.Future[bool]] = {}
        self._unreceived: dict[str, asyncio.Event] = {}
        self._reader = asyncio.create_task(self._read())

    async def say(self, text: str) -> float | None:
        """Seconds until the reply, or None if it was refused or never came."""
        message_id, started = str(uuid.uuid4()), time.perf_counter()
        answered = self._waiting[message_id] = asyncio.get_running_loop().create_future()
        await self.socket.send(json.dumps({"type": "message", "id": message_id, "text": text}))
        try:
            return time.perf_counter() - started if await asyncio.wait_for(answered, PATIENCE) else None
        except TimeoutError:
            return None
        finally:
            del self._waiting[message_id]

    async def time_until_stored(self, text: str) -> float:
        message_id, started = str(uuid.uuid4()), time.perf_counter()
        received = self._unreceived[message_id] = asyncio.Event()
        await self.socket.send(json.dumps({"type": "message", "id": message_id, "text": text}))
        await asyncio.wait_for(received.wait(), PATIENCE)
        return time.perf_counter() - started

    async def close(self) -> None:
        self._reader.cancel()
        await self.socket.close()

    async def _read(self) -> None:
        async for text in self.socket:
            frame = json.loads(text)
            if frame["type"] == "received" and frame["id"] in self._unreceived:
                self._unreceived.pop(frame["id"]).set()
            if frame["type"] in ("reply", "error") and (
                waiting := self._waiting.get(frame.get("to") or frame.get("id"))
            ):
                waiting.set_result(frame["type"] == "reply")


async def open_socket(address: str, token: str) -> ClientConnection:
    headers = {"Authorization": f"Bearer {token}"}
    return await connect(address, additional_headers=headers, proxy=None, open_timeout=PATIENCE, max_size=None)


@asynccontextmanager
async def connected(address: str, tokens: dict[int, str]) -> AsyncIterator[list[Tablet]]:
    """`address` may hold {resident}."""
    tablets = [Tablet(await open_socket(address.format(resident=pk), token), pk) for pk, token in tokens.items()]
    try:
        yield tablets
    finally:
        await asyncio.gather(*(tablet.close() for tablet in tablets))


async def flat_out(tablets: Sequence[Tablet], said: Iterator[str], seconds: float, at_once: int = IN_FLIGHT) -> float:
    """Replies a second, with a new message sent as each reply arrives."""
    started, next_up = time.perf_counter(), cycle(tablets)

    async def keep_talking() -> int:
        replies = 0
        while time.perf_counter() - started < seconds:
            replies += await next(next_up).say(next(said)) is not None
        return replies

    return sum(await asyncio.gather(*(keep_talking() for _ in range(at_once)))) / (time.perf_counter() - started)


async def at_rate(tablets: Sequence[Tablet], said: Iterator[str], rate: float, seconds: float) -> list[float | None]:
    """Each reply's time. Messages arrive at random, and are sent whether or not earlier ones were answered."""
    luck, started, due, sent = random.Random(1), time.perf_counter(), 0.0, []
    while (due := due + luck.expovariate(rate)) < seconds:
        await asyncio.sleep(started + due - time.perf_counter())
        sent.append(asyncio.create_task(luck.choice(tablets).say(next(said))))
    return await asyncio.gather(*sent)
