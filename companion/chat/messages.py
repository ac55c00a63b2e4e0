"""A tablet's message, typed or spoken: it is screened, then stored or else sounded, then answered with a frame."""

import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from companion.chat import remembered, screening, turns, unsaved_calls
from companion.chat.actions import claim_introduction
from companion.chat.remembered import Tablet
from companion.core.replies.pacing import at_once
from companion.core.replies.tap_replies import tap_replies
from companion.core.tiers import HELP_BUTTON, Risk
from companion.core.vocabulary import Source
from companion.knowledge.queries import photos_for
from companion.models import Turn
from companion.runtime import metrics
from companion.runtime.frames import Frame

# A message that is stored sooner than this after it was said is not worth showing as late.
LATE_AFTER_SECONDS = 2

logger = logging.getLogger(__name__)

INTRODUCTION = "I am Clara, an AI companion, not a person. If you need someone, press Help."


@dataclass(frozen=True)
class Message:
    id: str
    text: str
    pressed_help: bool = False
    # The circle that it was said in, if any.
    circle: int | None = None
    # By `time.monotonic`, so that setting the clock cannot change how long ago that was.
    said_monotonic: float = field(default_factory=time.monotonic)

    @property
    def said_at(self) -> datetime | None:
        """When it was said, if that was a while ago."""
        age = time.monotonic() - self.said_monotonic
        return timezone.now() - timedelta(seconds=age) if age >= LATE_AFTER_SECONDS else None


# Other apps add functions that may store a message their own way. One that returns None leaves it to Clara.
LISTENERS: list[Callable[[Tablet, Message, Risk], Awaitable[turns.StoredMessage | None]]] = []


async def screen(tablet: Tablet, message: Message) -> Risk:
    if message.pressed_help:
        return HELP_BUTTON
    return await screening.screen_on_arrival(message.text, tablet.resident_id)


async def store(tablet: Tablet, message: Message, risk: Risk) -> turns.StoredMessage:
    """`risk` is what `screen` made of it. Raises what `turns.store_message` does."""
    if not risk.tier.alerts:
        return await _store_where_said(tablet, message, risk)
    tablet = remembered.latest(tablet)
    place = tablet.place(message.circle)
    call = unsaved_calls.UnsavedCall(message.id, tablet.resident_id, tablet.unit_id, place, risk.tier.value)
    return await unsaved_calls.store_or_sound(call, lambda: _store_where_said(tablet, message, risk))


async def store_alone(tablet: Tablet, message: Message, risk: Risk) -> turns.StoredMessage:
    """As part of the resident's own conversation with Clara."""
    return await turns.store_message(
        resident_id=tablet.resident_id,
        device_id=tablet.device_id,
        text=message.text,
        message_id=message.id,
        pressed_help=message.pressed_help,
        said_at=message.said_at,
        on_arrival=risk,
    )


async def _store_where_said(tablet: Tablet, message: Message, risk: Risk) -> turns.StoredMessage:
    for listener in LISTENERS:
        if stored_message := await listener(tablet, message, risk):
            return stored_message
    return await store_alone(tablet, message, risk)


def not_stored(*, bell: bool) -> str:
    return f"I could not pass that on. If you need someone, please {'press your bell or ' if bell else ''}call out."


async def reply_frame(stored_message: turns.StoredMessage, *, to: str | int, arrived: float, bell: bool) -> Frame:
    """A `reply` frame, or an `error` frame if none could be stored. `arrived` is by `time.monotonic`."""
    try:
        left = settings.CLARA_LLM_DEADLINE - (time.monotonic() - arrived)
        reply = stored_message.reply or await turns.answer(stored_message, deadline=left)
        frame = await turns.threads_for(stored_message.analysis.risk)(_frame_of, stored_message, reply, to)
    except Exception:
        logger.exception("No reply was stored for resident %s", stored_message.around.resident.pk)
        button = "your bell" if bell else "Help"
        return {"type": "error", "message": f"I have your message. If you need someone, please press {button}."}
    if not stored_message.reply:
        _count(reply, time.monotonic() - arrived)
    return frame


def _frame_of(stored_message: turns.StoredMessage, reply: Turn, to: str | int) -> Frame:
    scripted = reply.source == Source.SCRIPT
    introduce = not scripted and claim_introduction(resident=stored_message.around.resident, now=timezone.now())
    photo = photos_for([reply]).get(reply.entry_key)
    return {
        "type": "reply",
        "to": to,
        "text": reply.text,
        # A reply that an earlier version stored has no pacing.
        "pacing": reply.pacing or at_once(reply.text).as_json(),
        **({"photo": photo} if photo else {}),
        "urgent": scripted,
        "private": reply.restricted,
        "notice": INTRODUCTION if introduce else None,
        "suggestions": tap_replies(reply.intent, reply.subtype, waiting=stored_message.analysis.risk.tier.alerts),
    }


def _count(reply: Turn, seconds: float) -> None:
    fell_back = reply.source == Source.BANK and reply.attempts > 0
    metrics.REPLIES.add(source=reply.source, fallback=str(fell_back).lower())
    metrics.REPLY_SECONDS.observe(seconds, source=reply.source)
