"""/ws/chat/: one resident talking with Clara."""

import asyncio
import logging
import time

from django.conf import settings
from django.utils import timezone

from companion import events, talking, tallying
from companion.actions.devices import report_microphone
from companion.actions.turns import claim_introduction
from companion.core.choosing.tap_replies import tap_replies
from companion.core.risk.screen import is_plainly_a_call
from companion.core.vocabulary import Source
from companion.models import Device, Resident, Turn
from companion.queries.knowledge import photos_for
from companion.queries.tablet import conversation_of, status_of, unanswered_message, voice_of
from companion.sockets.base import Frame
from companion.sockets.frames import BadFrame, Message, read_message
from companion.sockets.resident import ResidentSocket
from companion.workers import in_database

logger = logging.getLogger(__name__)

INTRODUCTION = "I am Clara, an AI companion, not a person. If you need someone, press Help."
NOT_STORED = "I could not pass that on. If you need someone, please press your bell or call out."
STORED_WITHIN = 5


class ChatSocket(ResidentSocket):
    async def connect(self) -> None:
        self.composing: dict[str, asyncio.Task[None]] = {}
        # Ordinary replies go one at a time, so that each knows what the last one said.
        self.in_order = asyncio.Lock()
        await super().connect()

    async def take(self, frame: Frame) -> None:
        if frame["type"] == "sync":
            await self.restore()
        elif frame["type"] in ("message", "help"):
            await self.receive_message(read_message(frame))
        elif frame["type"] == "microphone" and frame.get("state") in Device.Microphone.values:
            await in_database(report_microphone, device_id=self.device_id, state=frame["state"])
        else:
            raise BadFrame('Unknown frame type. Send "message", "help", "sync" or "ping".')

    async def restore(self) -> None:
        state, unanswered = await in_database(self._read_state)
        self.status = {key: state[key] for key in self.status}
        await self.send_frame({"type": "state", **state})
        self.stale.set()
        if unanswered:
            await self.receive_message(Message(unanswered.message_id, unanswered.text))

    async def receive_message(self, message: Message) -> None:
        arrived = time.monotonic()
        overdue = asyncio.get_running_loop().call_later(STORED_WITHIN, self._if_a_call_sound_it, message)
        try:
            heard = await self.hear(message)
        except talking.Unpaired:
            await self.end()
            return
        except talking.Declined as declined:
            await self.send_frame({"type": "error", "id": message.id, "message": str(declined)})
            return
        except Exception:
            logger.exception("A message from resident %s was not stored", self.resident_id)
            tallying.UNSTORED.add()
            # No "id": the page keeps the message and sends it again.
            await self.send_frame({"type": "error", "message": NOT_STORED})
            if message.pressed_help or await talking.sounds_urgent(message.text):
                self._sound_unsaved(message)
            return
        finally:
            overdue.cancel()
        await self.send_frame({"type": "received", "id": message.id})
        if message.id not in self.composing:
            await self.respond(heard, arrived)

    def _if_a_call_sound_it(self, message: Message) -> None:
        """A database that hangs must not hold up a call for longer than one that fails."""
        if message.pressed_help or is_plainly_a_call(message.text):
            self._sound_unsaved(message)

    def _sound_unsaved(self, message: Message) -> None:
        events.call_unsaved(
            message_id=message.id,
            resident_id=self.resident_id,
            unit_id=self._lives_at[1],
            place=self.place,
            tier="immediate",
        )

    async def hear(self, message: Message) -> talking.Heard:
        return await talking.hear(
            resident_id=self.resident_id,
            device_id=self.device_id,
            text=message.text,
            message_id=message.id,
            pressed_help=message.pressed_help,
        )

    async def respond(self, heard: talking.Heard, arrived: float) -> None:
        if heard.hearing.risk.tier.alerts:
            # What was being written took no account of this, and may now be false comfort.
            for task in self.composing.values():
                task.cancel()
            await self._reply(heard, arrived)
        elif heard.around.model is None:
            await self._reply(heard, arrived)
        else:
            message_id = heard.turn.message_id
            self.composing[message_id] = self.start(self._reply_in_order(heard, arrived))
            self.composing[message_id].add_done_callback(lambda _: self.composing.pop(message_id, None))

    async def _reply_in_order(self, heard: talking.Heard, arrived: float) -> None:
        async with self.in_order:
            await self._reply(heard, arrived)

    async def _reply(self, heard: talking.Heard, arrived: float) -> None:
        try:
            left = settings.CLARA_LLM_DEADLINE - (time.monotonic() - arrived)
            reply = heard.reply or await talking.answer(heard, deadline=left)
            frame = await in_database(_reply_frame, heard, reply)
            if not heard.reply:
                _count(reply, time.monotonic() - arrived)
        except Exception:
            logger.exception("No reply was stored for resident %s", self.resident_id)
            frame = {"type": "error", "message": "I have your message. If you need someone, please press your bell."}
        await self.send_frame(frame)

    def _read_state(self) -> tuple[Frame, Turn | None]:
        resident, now = Resident.objects.get(pk=self.resident_id), timezone.now()
        state = {
            **conversation_of(resident, now),
            **status_of(resident, now),
            "greeting": None,
            "voice": voice_of(resident),
        }
        if not state["turns"]:
            claim_introduction(resident=resident, now=now)
            state["greeting"] = f"Hello, {resident.name}. {INTRODUCTION}"
        return state, unanswered_message(resident, now)


def _count(reply: Turn, seconds: float) -> None:
    fell_back = reply.source == Source.BANK and reply.trace["attempts"] > 0
    tallying.REPLIES.add(source=reply.source, fallback=str(fell_back).lower())
    tallying.REPLY_SECONDS.observe(seconds, source=reply.source)


def _reply_frame(heard: talking.Heard, reply: Turn) -> Frame:
    scripted = reply.source == Source.SCRIPT
    introduce = not scripted and claim_introduction(resident=heard.around.resident, now=timezone.now())
    photo = photos_for([reply]).get(reply.entry_key)
    return {
        "type": "reply",
        "to": heard.turn.message_id,
        "text": reply.text,
        "pacing": reply.trace["pacing"],
        **({"photo": photo} if photo else {}),
        "urgent": scripted,
        "notice": INTRODUCTION if introduce else None,
        "suggestions": tap_replies(reply.intent, reply.subtype, waiting=heard.hearing.risk.tier.alerts),
    }
