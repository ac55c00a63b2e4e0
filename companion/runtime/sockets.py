"""What every socket of Clara's has in common, from its handshake to its close."""

import asyncio
import json
import logging
import random
from collections.abc import Coroutine, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.http.cookie import parse_cookie
from django.http.request import split_domain_port, validate_host

from companion import credentials
from companion.runtime import switchboard
from companion.runtime.frames import BadFrame, Frame, read_frame

# The credential is missing, wrong or revoked.
UNAUTHORISED = 4401

logger = logging.getLogger(__name__)

TRY_AGAIN_LATER = 1013
ADMIT_WITHIN = 1
LOOK_AFTER_FAILING = 2


@dataclass(frozen=True)
class Handshake:
    bearer: str | None
    cookies: dict[str, str]


def read_handshake(scope: Mapping[str, Any]) -> Handshake:
    """Cookies count only from Clara's own pages: a browser would attach them for any other site too."""
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    trusted = _is_own_page(headers.get("origin", ""), headers.get("host", ""))
    cookies = parse_cookie(headers.get("cookie", "")) if trusted else {}
    return Handshake(credentials.bearer(headers.get("authorization", "")), cookies)


def _is_own_page(origin: str, host: str) -> bool:
    if origin and origin == settings.CLARA_PUBLIC_URL:
        return True
    try:
        same = urlsplit(origin).netloc.lower() == host.lower()
    except ValueError:
        return False
    return same and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)


class LiveSocket(AsyncWebsocketConsumer):
    """Looks at the database when nudged, and every few seconds in case a nudge was lost."""

    following: Sequence[str] = ()

    @property
    def look_every(self) -> float:
        return 1 if switchboard.relay.is_lost else 5

    async def admit(self, handshake: Handshake) -> list[str] | None:
        """The groups to join, or None to refuse."""
        raise NotImplementedError

    def admit_from_memory(self, handshake: Handshake) -> list[str] | None:
        """The groups to join when the database cannot say who this is, or None to have them try again later."""
        return None

    async def look(self) -> None:
        """Rechecks the credential and sends whatever has changed."""
        raise NotImplementedError

    async def could_not_look(self) -> None:
        """A staff page needs nothing: it takes silence for a fault, and says so."""

    async def take(self, frame: Frame) -> None:
        raise NotImplementedError

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Channels' own loop spends a thread hop on each frame, to close connections that these sockets never open."""
        self.scope, self.base_send = scope, send
        self.tasks: set[asyncio.Task[None]] = set()
        self.admitted = self.ended = False
        self.stale = asyncio.Event()
        try:
            while (message := await receive())["type"] != "websocket.disconnect":
                await getattr(self, get_handler_name(message))(message)
        finally:
            await self.disconnect(0)

    async def connect(self) -> None:
        handshake = read_handshake(self.scope)
        try:
            groups = await self._admit_in_time(handshake)
        except Exception:
            logger.exception("%s could not admit anyone", type(self).__name__)
            # A close code sent before `accept` arrives as a 403, which would say that the credential is wrong.
            await self.accept()
            await self.end(TRY_AGAIN_LATER)
            return
        if groups is None:
            # A browser cannot see why a handshake failed, so a page of ours is told by a close code.
            if handshake.cookies:
                await self.accept()
            await self.end()
            return
        self.following, self.admitted = groups, True
        switchboard.listen(groups, self.notice)
        await self.accept()
        self.start(self._keep_looking())

    async def _admit_in_time(self, handshake: Handshake) -> list[str] | None:
        """Asks the database. If that fails or is slow, someone whom this process remembers is let in without it.

        That is safe because every look, and every write, checks the credential against the database again.
        """
        asking = asyncio.create_task(self.admit(handshake))
        await asyncio.wait([asking], timeout=ADMIT_WITHIN)
        answered = asking.done() and asking.exception() is None
        if not answered and (groups := self.admit_from_memory(handshake)):
            asking.cancel()
            self.stale.set()
            return groups
        return await asking

    async def disconnect(self, code: int) -> None:
        self.ended = True
        switchboard.stop_listening(self.following, self.notice)
        for task in self.tasks:
            task.cancel()

    async def end(self, code: int = UNAUTHORISED) -> None:
        self.admitted = False
        if not self.ended:
            self.ended = True
            await self.close(code)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        # Not `ended`: what a device sent just before its link dropped must still be heard.
        if not self.admitted:
            return
        try:
            frame = read_frame(text_data or bytes_data or "")
            if frame["type"] == "ping":
                await self.send_frame({"type": "pong"})
            else:
                await self.take(frame)
        except BadFrame as error:
            await self.send_frame({"type": "error", "message": str(error)})

    def notice(self, event: switchboard.Event) -> None:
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
        failing = False
        while not self.ended:
            # Uneven, so that sockets which opened together do not go on looking together.
            wait = min(self.look_every, LOOK_AFTER_FAILING) if failing else self.look_every * random.uniform(0.7, 1)
            timer = asyncio.get_running_loop().call_later(wait, self.stale.set)
            try:
                await self.stale.wait()
            finally:
                timer.cancel()
            self.stale.clear()
            try:
                await self.look()
                failing = False
            except Exception:
                logger.exception("%s could not look", type(self).__name__)
                failing = True
                await self.could_not_look()
