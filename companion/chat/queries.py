"""What a resident's device may be shown: never an emotion, a score, or a restricted turn."""

from datetime import datetime, timedelta
from typing import Any

from companion.core.replies.tap_replies import tap_replies
from companion.core.risk.status import bell_is_usable, status_line
from companion.core.situation import Call
from companion.core.tiers import CallStatus, Tier
from companion.knowledge.queries import photos_for
from companion.knowledge.situation import call_of, history_of, pending_check_of
from companion.models import Resident, Turn

VOICE_FIELDS = ("read_aloud", "voice", "speech_speed", "text_size", "wait_seconds", "hands_free")
RESTORE_TURNS = 40
RESTORE_AGE = timedelta(hours=3)
RESUME_AGE = timedelta(minutes=5)


def status_of(resident: Resident, now: datetime) -> dict[str, Any]:
    bell = bell_is_usable(resident.can_use_bell, (turn.text for turn in history_of(resident, now)))
    return {
        "chat_on": resident.chat_on,
        "call": call_shown(call_of(resident, now), bell=bell),
        "bell": bell,
        "check": pending_check_of(resident) is not None,
    }


def call_shown(call: Call | None, *, bell: bool) -> dict[str, Any] | None:
    # Once someone has come the line has done its work, however long the alert stays open.
    if call is None or call.status is CallStatus.ATTENDED:
        return None
    urgent = call.tier is Tier.IMMEDIATE
    text = status_line(call.status, call.carer, urgent=urgent, bell=bell)
    return {"status": call.status.value, "text": text, "urgent": urgent}


def voice_of(resident: Resident) -> dict[str, Any]:
    return {name: getattr(resident, name) for name in VOICE_FIELDS}


def conversation_of(resident: Resident, now: datetime) -> dict[str, Any]:
    recent = Turn.objects.filter(
        resident=resident,
        speaker__in=Turn.Speaker.values,
        conversation__resident=resident,
        restricted=False,
        at__gte=now - RESTORE_AGE,
    )
    turns = list(recent.select_related("reply_to").order_by("-at", "-pk")[:RESTORE_TURNS])
    photos = photos_for(turns)
    return {
        "turns": [
            {
                "id": turn.message_id or f"turn-{turn.pk}",
                "to": turn.reply_to and turn.reply_to.message_id,
                "speaker": turn.speaker,
                "text": turn.text,
                **({"photo": photos[turn.entry_key]} if turn.entry_key in photos else {}),
            }
            for turn in reversed(turns)
        ],
        "suggestions": tap_replies(turns[0].intent, turns[0].subtype) if turns else tap_replies(),
    }


def unanswered_message(resident: Resident, now: datetime) -> Turn | None:
    """The last message, if a dropped link or a restart cut off its reply."""
    said = resident.turns.filter(speaker=Turn.Speaker.RESIDENT, conversation__resident=resident)
    last = said.filter(at__gte=now - RESUME_AGE).last()
    return last if last and last.message_id and not Turn.objects.filter(reply_to=last).exists() else None
