"""What every socket of Clara's has in common."""

import asyncio
import json
import logging
from collections.abc import Coroutine
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer

from companion.sockets.frames import BadFrame, read_frame
from companion.sockets.handshake import UNAUTHORISED, Handshake, read_handshake

logger = logging.getLogger(__name__)

Frame = dict[str, Any]


class LiveSocket(AsyncWebsocketConsumer):
    """Looks at the database when nudged, and every few seconds in case a nudge was lost."""

    @property
    def look_every(self) -> float:
        return 5

    async def admit(self, handshake: Handshake) -> list[str] | None:
        """The groups to join, or None to refuse."""
        raise NotImplementedError

    async def look(self) -> None:
        """Rechecks the credential and sends whatever has changed."""
        raise NotImplementedError

    async def take(self, frame: Frame) -> None:
        raise NotImplementedError

    async def connect(self) -> None:
        self.tasks: set[asyncio.Task[None]] = set()
        self.ended = False
        self.stale = asyncio.Event()
        handshake = read_handshake(self.scope)
        groups = await self.admit(handshake)
        if groups is None:
            # A browser cannot see why a handshake failed, so a page of ours is told by a close code.
            if handshake.cookies:
                await self.accept()
            await self.end()
            return
        self.groups = groups
        for group in groups:
            await self.channel_layer.group_add(group, self.channel_name)
        await self.accept()
        self.start(self._keep_looking())

    async def disconnect(self, code: int) -> None:
        self.ended = True
        for task in self.tasks:
            task.cancel()

    async def end(self) -> None:
        if not self.ended:
            self.ended = True
            await self.close(UNAUTHORISED)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.ended:
            return
        try:
            frame = read_frame(text_data)
            if frame["type"] == "ping":
                await self.send_frame({"type": "pong"})
            else:
                await self.take(frame)
        except BadFrame as error:
            await self.send_frame({"type": "error", "message": str(error)})

    async def nudged(self, event: Frame) -> None:
        self.stale.set()

    async def send_frame(self, frame: Frame) -> None:
        if not self.ended:
            try:
                await self.send(text_data=json.dumps(frame))
            except (OSError, RuntimeError):
                # The other end has gone. What was for it is stored, and it will ask again.
                self.ended = True

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        return task

    async def _keep_looking(self) -> None:
        while not self.ended:
            try:
                await asyncio.wait_for(self.stale.wait(), self.look_every)
            except TimeoutError:
                # The in-memory layer forgets a membership after a day, and screens stay on for longer.
                self.start(self._rejoin())
            self.stale.clear()
            try:
                await self.look()
            except Exception:
                logger.exception("%s could not look", type(self).__name__)

    async def _rejoin(self) -> None:
        for group in self.groups or ():
            await self.channel_layer.group_add(group, self.channel_name)
