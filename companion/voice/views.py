"""/voice/: what a resident's page calls to be heard, and to have a reply read aloud."""

import asyncio
import json
import logging
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any
from urllib.parse import unquote
from zlib import crc32

from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST, require_safe

from companion import credentials
from companion.chat import remembered
from companion.chat.frames import NEEDS_AN_ID, is_usable_id, message_from
from companion.chat.messages import Message
from companion.chat.remembered import Tablet
from companion.devices.queries import COOKIE, device_for
from companion.models import Resident
from companion.runtime.frames import FRAME_BYTES
from companion.runtime.sockets import ADMIT_WITHIN
from companion.runtime.threads import run_read_only
from companion.voice import availability, listening, speaking
from companion.voice.engines.audio import SEGMENT_BYTES, TOO_LONG_TO_HEAR, TooLong, Undecodable
from companion.voice.segments import hear_segment

NOT_PAIRED = "This tablet is not set up. If you need someone, please press your bell."

logger = logging.getLogger(__name__)

NOT_CAUGHT = "I am sorry, I could not hear that. Please say it again. If you need someone, press Help."
NOT_LISTENING = "I cannot listen just now. You can tap or type instead. If you need someone, press Help."
NOT_SPEAKING = "I cannot read aloud just now. My words are on the screen."

_hearing: set[asyncio.Task[HttpResponse]] = set()


def refusal(message: str, status: int) -> JsonResponse:
    return JsonResponse({"message": message}, status=status)


def for_a_device(
    view: Callable[[HttpRequest, Tablet], Coroutine[Any, Any, HttpResponse]],
) -> Callable[[HttpRequest], Coroutine[Any, Any, HttpResponse]]:
    """A cookie needs the CSRF header too. A bearer token does not: no other site can make a browser send one."""

    @login_not_required
    @csrf_exempt
    @wraps(view)
    async def guarded(request: HttpRequest) -> HttpResponse:
        bearer = credentials.bearer(request.headers.get("Authorization", ""))
        tablet = await _tablet_with(bearer or request.COOKIES.get(COOKIE))
        if tablet is None:
            return refusal(NOT_PAIRED, 401)
        return await (view if bearer else csrf_protect(view))(request, tablet)

    return guarded


async def _tablet_with(token: str | None) -> Tablet | None:
    """Speech may be a call for help, so a tablet that this process remembers is heard without the database."""
    try:
        device = await asyncio.wait_for(
            run_read_only(device_for, token), ADMIT_WITHIN if remembered.tablet_with(token) else None
        )
    except (Error, TimeoutError):
        if tablet := remembered.tablet_with(token):
            return tablet
        raise
    return remembered.note_tablet(device) if device else None


@require_safe
@for_a_device
async def abilities(request: HttpRequest, tablet: Tablet) -> HttpResponse:
    can = {"listening": not availability.why_not_listening(), "speaking": not availability.why_not_speaking()}
    # A page asks as it opens, so the models are ready by the time that anyone speaks.
    if can["listening"]:
        listening.warm_up()
    if can["speaking"]:
        speaking.warm_up((await _resident_of(tablet)).voice)
    # Renews the CSRF cookie, which a page that stays open for months would otherwise outlive.
    get_token(request)
    return JsonResponse(can)


@require_POST
@for_a_device
async def hear(request: HttpRequest, tablet: Tablet) -> HttpResponse:
    if not is_usable_id(request.GET.get("id")):
        return JsonResponse({"message": NOT_CAUGHT, "detail": NEEDS_AN_ID}, status=400)
    recording = request.read(SEGMENT_BYTES + 1)
    if len(recording) > SEGMENT_BYTES:
        return refusal(TOO_LONG_TO_HEAR, 413)
    message = message_from("", request.GET["id"], request.GET.get("circle"), request.GET.get("age_ms"))
    clara_said = unquote(request.headers.get("X-Clara-Was-Saying", ""))[: speaking.TEXT_LENGTH]
    # Django cancels a view whose device has gone, and a tablet that was dropped in a fall must still be heard.
    task = asyncio.create_task(_hear(tablet, recording, message, clara_said))
    _hearing.add(task)
    task.add_done_callback(_hearing.discard)
    return await asyncio.shield(task)


@require_POST
@for_a_device
async def say(request: HttpRequest, tablet: Tablet) -> HttpResponse:
    try:
        asked = json.loads(request.read(FRAME_BYTES))
        text, speaker = asked["text"], asked.get("speaker") or "Clara"
    except (ValueError, KeyError, TypeError, RecursionError):
        text = speaker = None
    if not isinstance(text, str) or not isinstance(speaker, str):
        return refusal('Send up to 64 KB of JSON, with a "text" and a "speaker" that are strings.', 400)
    if len(text) > speaking.TEXT_LENGTH:
        return refusal(f"Send up to {speaking.TEXT_LENGTH:,} characters at a time.", 413)
    resident = await _resident_of(tablet)
    try:
        wav = await speaking.speak(
            text, voice=resident.voice, speed=float(resident.speech_speed), companion=_part_of(speaker)
        )
    except availability.Unavailable:
        return refusal(NOT_SPEAKING, 503)
    return HttpResponse(wav, content_type="audio/wav")


async def _resident_of(tablet: Tablet) -> Resident:
    return await run_read_only(Resident.objects.get, pk=tablet.resident_id)


async def _hear(tablet: Tablet, recording: bytes, message: Message, clara_said: str) -> HttpResponse:
    try:
        text, stored = await hear_segment(tablet=tablet, recording=recording, message=message, clara_said=clara_said)
    except Undecodable:
        return refusal(NOT_CAUGHT, 400)
    except TooLong:
        return refusal(TOO_LONG_TO_HEAR, 413)
    except listening.Busy:
        return JsonResponse({"message": NOT_LISTENING}, status=429, headers={"Retry-After": "2"})
    except availability.Unavailable:
        return refusal(NOT_LISTENING, 503)
    except Exception:
        logger.exception("Speech from resident %s was not heard", tablet.resident_id)
        return refusal(NOT_CAUGHT, 500)
    return JsonResponse({"text": text, "stored": stored})


def _part_of(speaker: str) -> int | None:
    """Another program may bring companions of its own to a circle."""
    name = speaker.strip().lower()
    if name == "clara":
        return None
    return speaking.CAST.index(name) if name in speaking.CAST else crc32(name.encode(errors="ignore"))
