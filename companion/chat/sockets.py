"""/ws/chat/: the one socket of a resident's tablet.

Each frame is handled in a task of its own, so the socket is always free to read the next. Frames take effect in the
order in which they came, except that a call for help goes ahead of any that are slow.
"""

import asyncio
import logging
import random
import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from functools import partial
from typing import Any

from django.utils import timezone

from companion.chat import messages, remembered, turns
from companion.chat.actions import claim_introduction
from companion.chat.display import Display, Reassigned
from companion.chat.frames import MessageFrame, read_message
from companion.chat.messages import INTRODUCTION, Message, not_stored, reply_frame
from companion.chat.queries import conversation_of, unanswered_message, voice_of
from companion.chat.remembered import Tablet
from companion.chat.screening import most_worrying_part
from companion.core.tiers import Risk
from companion.devices import presence
from companion.devices.actions import report_microphone
from companion.devices.queries import COOKIE, device_for
from companion.models import Device, Resident, Turn
from companion.runtime import metrics, nudges, switchboard
from companion.runtime.frames import BadFrame, Frame
from companion.runtime.sockets import LOOK_AFTER_FAILING, TRY_AGAIN_LATER, Handshake, LiveSocket
from companion.runtime.threads import run_in_database, run_read_only

logger = logging.getLogger(__name__)

# Other apps add their own types of frame here. A handler may raise `BadFrame`.
FRAME_HANDLERS: dict[str, Callable[[Tablet, Frame], Awaitable[None]]] = {}

# A call gives earlier frames this many seconds, because what was said just before it may change what it means.
CALL_WAITS_SECONDS = 0.25
# Past this many, a frame that is not a call is refused, and the page sends it again.
MOST_WAITING = 200
# Past this many, the socket stops reading until the screen has caught up.
MOST_UNSCREENED = 32
LOOK_WHILE_WAITING, LOOK_WITHOUT_NUDGES, LOOK_AT_REST = 3, 30, 180

# These outlive their socket: a tablet that is dropped in a fall must still be heard.
_handling: set[asyncio.Task[None]] = set()


class ChatSocket(LiveSocket):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.unfinished: set[asyncio.Task[None]] = set()
        self.unscreened = asyncio.Semaphore(MOST_UNSCREENED)
        self.composing: dict[str, asyncio.Task[None]] = {}
        # Replies from a language model go one at a time, so that each knows what the last one said.
        self.one_reply_at_a_time = asyncio.Lock()
        self.restoring = asyncio.Lock()
        self.owes_state = False
        self.last_call_arrived = 0.0

    async def admit(self, handshake: Handshake) -> list[str] | None:
        device = await run_read_only(device_for, _token_in(handshake))
        return self._serve(remembered.note_tablet(device)) if device else None

    def admit_from_memory(self, handshake: Handshake) -> list[str] | None:
        tablet = remembered.tablet_with(_token_in(handshake))
        return self._serve(tablet) if tablet else None

    def _serve(self, tablet: Tablet) -> list[str]:
        self.tablet, self.display = tablet, Display(tablet, self.send_frame)
        presence.connected[self] = tablet.device_id
        self.stale.set()
        return [nudges.resident_group(tablet.resident_id)]

    async def disconnect(self, code: int) -> None:
        presence.connected.pop(self, None)
        await super().disconnect(code)

    # Keeping the display true.

    @property
    def look_every(self) -> float:
        if self.display.is_waiting:
            return LOOK_WHILE_WAITING
        return LOOK_WITHOUT_NUDGES if switchboard.relay.is_lost else LOOK_AT_REST

    def notice(self, event: switchboard.Event) -> None:
        if event == switchboard.MISSED and not self.display.is_waiting:
            # Spread out: every tablet in the home is told this at once.
            asyncio.get_running_loop().call_later(random.uniform(0, LOOK_WITHOUT_NUDGES), self.stale.set)
        else:
            self.stale.set()

    async def look(self) -> None:
        try:
            await self.display.refresh()
        except turns.Unpaired:
            await self.end()
        except Reassigned:
            # The tablet reconnects as the record that was kept, and sends again whatever was not received.
            await self.end(TRY_AGAIN_LATER)
        else:
            if self.owes_state:
                self.owes_state = False
                self._in_order(self._restore)

    async def could_not_look(self) -> None:
        await self.display.show_outage()

    # Frames from the tablet.

    async def take(self, frame: Frame) -> None:
        if frame["type"] in ("message", "help"):
            sent = read_message(frame)
            await self.unscreened.acquire()
            self._handle(self._receive_message(sent, time.monotonic(), earlier=set(self.unfinished)))
        elif len(self.unfinished) >= MOST_WAITING:
            raise BadFrame("Too many frames are waiting. Send this one again shortly.")
        elif frame["type"] == "sync":
            self._in_order(self._restore)
        elif frame["type"] == "microphone" and frame.get("state") in Device.Microphone.values:
            self._in_order(
                partial(run_in_database, report_microphone, device_id=self.tablet.device_id, state=frame["state"])
            )
        elif handler := FRAME_HANDLERS.get(frame["type"]):
            self._in_order(partial(handler, self.tablet, frame))
        else:
            raise BadFrame('Unknown frame type. Send "message", "help", "sync" or "ping".')

    async def _receive_message(self, sent: MessageFrame, arrived: float, earlier: set[asyncio.Task[None]]) -> None:
        try:
            text = await most_worrying_part(sent.message.text, self.tablet.resident_id)
            message = replace(sent.message, text=text)
            risk = await messages.screen(self.tablet, message)
        finally:
            self.unscreened.release()
        if risk.tier.alerts:
            await _after(earlier, CALL_WAITS_SECONDS)
            self.last_call_arrived = max(self.last_call_arrived, arrived)
        elif sent.fault and not risk.needs_script:
            raise BadFrame(sent.fault)
        elif len(earlier) >= MOST_WAITING:
            raise BadFrame(not_stored(bell=self.display.can_use_bell))
        else:
            await _after(earlier)
        await self._store_and_answer(message, risk, sent.sent_id, arrived)

    async def _store_and_answer(self, message: Message, risk: Risk, sent_id: str | int, arrived: float) -> None:
        try:
            stored_message = await messages.store(self.tablet, message, risk)
        except turns.Unpaired:
            await self.end()
            return
        except turns.Declined as declined:
            await self.send_frame({"type": "error", "id": sent_id, "message": str(declined)})
            return
        except Exception:
            logger.exception("A message from resident %s was not stored", self.tablet.resident_id)
            metrics.UNSTORED.add()
            # No "id": the page keeps the message and sends it again.
            await self.send_frame({"type": "error", "message": not_stored(bell=self.display.can_use_bell)})
            return
        # A `state` that was read before this was stored would take it off the page, so that goes first.
        async with self.restoring:
            await self.send_frame({"type": "received", "id": sent_id})
        if stored_message.needs_reply:
            await self._answer(stored_message, sent_id, arrived)

    async def _answer(self, stored_message: turns.StoredMessage, sent_id: str | int, arrived: float) -> None:
        stored_id = stored_message.turn.message_id
        if stored_message.analysis.risk.tier.alerts:
            # What was being written took no account of this, and may now be false comfort.
            for task in self.composing.values():
                task.cancel()
            await self._send_reply(stored_message, sent_id, arrived)
        elif stored_message.around.model is None:
            await self._send_reply(stored_message, sent_id, arrived)
        elif stored_id not in self.composing:
            self.composing[stored_id] = self.start(self._send_model_reply(stored_message, sent_id, arrived))
            self.composing[stored_id].add_done_callback(lambda _: self.composing.pop(stored_id))

    async def _send_model_reply(self, stored_message: turns.StoredMessage, sent_id: str | int, arrived: float) -> None:
        async with self.one_reply_at_a_time:
            await self._send_reply(stored_message, sent_id, arrived)

    async def _send_reply(self, stored_message: turns.StoredMessage, sent_id: str | int, arrived: float) -> None:
        def is_overtaken() -> bool:
            """Small talk that a call for help has gone ahead of is stored, but is no longer worth answering."""
            return arrived < self.last_call_arrived and not stored_message.analysis.risk.needs_script

        if is_overtaken():
            return
        frame = await reply_frame(stored_message, to=sent_id, arrived=arrived, bell=self.display.can_use_bell)
        if not is_overtaken():
            await self.send_frame(frame)
        if stored_message.turn.conversation.resident_id is None:
            # A private word in a circle is shown among the circle's own lines.
            self.stale.set()

    async def _restore(self) -> None:
        arrived = time.monotonic()
        try:
            async with self.restoring:
                status = await self.display.start_afresh()
                resident, state, unanswered = await run_read_only(self._read_state)
                await self.send_frame({"type": "state", **state, **status})
        except Exception:
            logger.exception("The conversation of resident %s was not restored", self.tablet.resident_id)
            # The first look that succeeds tries again.
            self.owes_state = True
            asyncio.get_running_loop().call_later(LOOK_AFTER_FAILING, self.stale.set)
            return
        self.stale.set()
        if state["greeting"]:
            await run_in_database(claim_introduction, resident=resident, now=timezone.now())
        if unanswered:
            message = Message(unanswered.message_id, unanswered.text)
            # It is already stored, so whatever it says there is nothing to sound.
            await self._store_and_answer(message, Risk(), message.id, arrived)

    def _read_state(self) -> tuple[Resident, Frame, Turn | None]:
        resident, now = self.display.resident(), timezone.now()
        state = {**conversation_of(resident, now), "voice": voice_of(resident)}
        state["greeting"] = None if state["turns"] else f"Hello, {resident.name}. {INTRODUCTION}"
        return resident, state, unanswered_message(resident, now)

    def _in_order(self, work: Callable[[], Awaitable[object]]) -> None:
        earlier = set(self.unfinished)

        async def after_earlier_frames() -> None:
            await _after(earlier)
            await work()

        self._handle(after_earlier_frames())

    def _handle(self, work: Coroutine[Any, Any, None]) -> None:
        async def reporting_faults() -> None:
            try:
                await work
            except BadFrame as error:
                await self.send_frame({"type": "error", "message": str(error)})
            except Exception:
                logger.exception("A frame from resident %s was not handled", self.tablet.resident_id)

        task = asyncio.create_task(reporting_faults())
        for tasks in (self.unfinished, _handling):
            tasks.add(task)
            task.add_done_callback(tasks.discard)


def _token_in(handshake: Handshake) -> str | None:
    return handshake.bearer or handshake.cookies.get(COOKIE)


async def _after(tasks: set[asyncio.Task[None]], at_most: float | None = None) -> None:
    if tasks:
        await asyncio.wait(tasks, timeout=at_most)
