"""Composing the reply to a stored message, and the frame that carries it."""

import logging
import time

from django.conf import settings
from django.utils import timezone

from companion import talking, tallying
from companion.actions.turns import claim_introduction
from companion.core.choosing.tap_replies import tap_replies
from companion.core.vocabulary import Source
from companion.models import Turn
from companion.queries.knowledge import photos_for
from companion.sockets.frames import Frame

logger = logging.getLogger(__name__)

INTRODUCTION = "I am Clara, an AI companion, not a person. If you need someone, press Help."


def not_stored(*, bell: bool) -> str:
    return f"I could not pass that on. If you need someone, please {'press your bell or ' if bell else ''}call out."


async def reply_frame(heard: talking.Heard, *, to: str | int, arrived: float, bell: bool) -> Frame:
    """A `reply` frame, or an `error` frame if none could be stored. `arrived` is by `time.monotonic`."""
    try:
        left = settings.CLARA_LLM_DEADLINE - (time.monotonic() - arrived)
        reply = heard.reply or await talking.answer(heard, deadline=left)
        frame = await talking.threads_for(heard.hearing.risk)(_frame_of, heard, reply, to)
    except Exception:
        logger.exception("No reply was stored for resident %s", heard.around.resident.pk)
        button = "your bell" if bell else "Help"
        return {"type": "error", "message": f"I have your message. If you need someone, please press {button}."}
    if not heard.reply:
        _count(reply, time.monotonic() - arrived)
    return frame


def _frame_of(heard: talking.Heard, reply: Turn, to: str | int) -> Frame:
    scripted = reply.source == Source.SCRIPT
    introduce = not scripted and claim_introduction(resident=heard.around.resident, now=timezone.now())
    photo = photos_for([reply]).get(reply.entry_key)
    return {
        "type": "reply",
        "to": to,
        "text": reply.text,
        "pacing": reply.trace["pacing"],
        **({"photo": photo} if photo else {}),
        "urgent": scripted,
        "private": reply.restricted,
        "notice": INTRODUCTION if introduce else None,
        "suggestions": tap_replies(reply.intent, reply.subtype, waiting=heard.hearing.risk.tier.alerts),
    }


def _count(reply: Turn, seconds: float) -> None:
    fell_back = reply.source == Source.BANK and reply.trace["attempts"] > 0
    tallying.REPLIES.add(source=reply.source, fallback=str(fell_back).lower())
    tallying.REPLY_SECONDS.observe(seconds, source=reply.source)
