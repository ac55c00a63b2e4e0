"""Carries nudges to the sockets of this process and, through Redis, to those of every other.

Sockets never touch Redis themselves, so they open, and a call for help goes through, while it is away.
"""

import asyncio
import contextlib
import logging
import uuid
from collections.abc import Callable, Iterable
from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.conf import settings

logger = logging.getLogger(__name__)

Event = dict[str, Any]
Listener = Callable[[Event], None]

EVERY_PROCESS = "processes"
HEARTBEAT_SECONDS = 1
SILENT_SECONDS = 3
# Told to every listener when the relay is lost or comes back, because nudges may have been missed.
MISSED: Event = {"type": "missed"}
THIS_PROCESS = uuid.uuid4().hex

_listeners: dict[str, dict[Listener, asyncio.AbstractEventLoop]] = {}


def listen(groups: Iterable[str], listener: Listener) -> None:
    for group in groups:
        _listeners.setdefault(group, {})[listener] = asyncio.get_running_loop()


def stop_listening(groups: Iterable[str], listener: Listener) -> None:
    for group in groups:
        _listeners.get(group, {}).pop(listener, None)
        if not _listeners.get(group):
            _listeners.pop(group, None)


def announce(group: str, event: Event) -> None:
    """From any thread. In a server it never waits."""
    _deliver(group, event)
    if relay.is_needed:
        relay.send({"type": "relayed", "from": THIS_PROCESS, "group": group, "event": event})


def _deliver(group: str, event: Event) -> None:
    for listener, loop in _listeners.get(group, {}).copy().items():
        with contextlib.suppress(RuntimeError):  # Its loop has closed.
            loop.call_soon_threadsafe(listener, event)


class Relay:
    """This process's one subscription to the channel layer."""

    def __init__(self) -> None:
        self.is_lost = False
        self._post: Callable[[Event], object] | None = None

    @property
    def is_needed(self) -> bool:
        return "CONFIG" in settings.CHANNEL_LAYERS["default"]

    def send(self, message: Event) -> None:
        if self._post is None:
            async_to_sync(self._send_from_a_command)(message)
        elif not self.is_lost:
            self._post(message)

    async def run(self) -> None:
        """Until cancelled."""
        layer, loop = _layer(), asyncio.get_running_loop()
        outbox: asyncio.Queue[Event] = asyncio.Queue()
        self._post = lambda message: loop.call_soon_threadsafe(outbox.put_nowait, message)
        try:
            while True:
                try:
                    await self._connect(layer, outbox)
                except Exception:
                    self._mark(lost=True)
                await _reset(layer)
                await asyncio.sleep(HEARTBEAT_SECONDS)
        finally:
            self._post, self.is_lost = None, False
            await _reset(layer)

    async def _connect(self, layer: Any, outbox: asyncio.Queue[Event]) -> None:
        async with asyncio.timeout(SILENT_SECONDS):
            channel = await layer.new_channel()
            await layer.group_add(EVERY_PROCESS, channel)
        async with asyncio.TaskGroup() as both:
            both.create_task(self._publish(layer, outbox))
            both.create_task(self._receive(layer, channel))

    async def _publish(self, layer: Any, outbox: asyncio.Queue[Event]) -> None:
        # A heartbeat that comes back is the only proof that both directions work.
        heartbeat = message = {"type": "heartbeat", "from": THIS_PROCESS}
        while True:
            await layer.group_send(EVERY_PROCESS, message)
            try:
                message = await asyncio.wait_for(outbox.get(), HEARTBEAT_SECONDS)
            except TimeoutError:
                message = heartbeat

    async def _receive(self, layer: Any, channel: str) -> None:
        clock = asyncio.get_running_loop().time
        async with asyncio.timeout(SILENT_SECONDS) as silence:
            while True:
                message = await layer.receive(channel)
                if message["from"] == THIS_PROCESS:
                    silence.reschedule(clock() + SILENT_SECONDS)
                    self._mark(lost=False)
                elif message["type"] == "relayed":
                    _deliver(message["group"], message["event"])

    def _mark(self, lost: bool) -> None:
        if lost != self.is_lost:
            self.is_lost = lost
            if lost:
                logger.warning("Redis is away, so screens look more often", extra={"event": "redis_away"})
            else:
                logger.warning("Redis is back", extra={"event": "redis_back"})
            for group in list(_listeners):
                _deliver(group, MISSED)

    async def _send_from_a_command(self, message: Event) -> None:
        """After one failure it stops trying: the sockets' timers will notice the change."""
        if not self.is_lost:
            try:
                await asyncio.wait_for(_layer().group_send(EVERY_PROCESS, message), SILENT_SECONDS)
            except Exception:
                self.is_lost = True


def _layer() -> Any:
    return get_channel_layer()


async def _reset(layer: Any) -> None:
    with contextlib.suppress(Exception):
        await asyncio.wait_for(layer.flush(), SILENT_SECONDS)


relay = Relay()
