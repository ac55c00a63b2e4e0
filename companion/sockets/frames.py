"""Reading what a device sends. A frame may be a call for help, so an odd field is worked around and not refused."""

import json
import re
import time
import uuid
from dataclasses import dataclass
from typing import Any

from companion.core.text import storable
from companion.credentials import digest
from companion.receiving import Message
from companion.talking import OLDEST_MESSAGE

Frame = dict[str, Any]

# A message or Help may be sixteen times this, at which the server closes the socket.
FRAME_BYTES = 64 * 1024
ID_LENGTH = 64
LARGEST_ID = 2**63 - 1
DEEPEST_NESTING = 20

TOO_LARGE = "Frames must be 64 KB or smaller."
NEEDS_AN_ID = f'A message needs an "id": a UUID, or other text of up to {ID_LENGTH} characters.'

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.DOTALL)


class BadFrame(Exception):
    pass


@dataclass(frozen=True)
class MessageFrame:
    message: Message
    # The id as the device wrote it, which is the one that it expects back.
    sent_id: str | int
    # Why it is to be refused, if the screen finds it harmless.
    fault: str = ""


def read_frame(data: str | bytes) -> Frame:
    text = data if isinstance(data, str) else data.decode(errors="replace")
    try:
        frame = _parse(text)
    except ValueError as error:
        raise BadFrame("The frame is not valid JSON.") from error
    if not isinstance(frame, dict) or not isinstance(frame.get("type"), str):
        raise BadFrame('A frame must be a JSON object with a "type".')
    if frame["type"] not in ("message", "help") and len(text.encode()) > FRAME_BYTES:
        raise BadFrame(TOO_LARGE)
    return frame


def read_message(frame: Frame) -> MessageFrame:
    pressed_help = frame["type"] == "help"
    text = "Help" if pressed_help else frame.get("text")
    if not isinstance(text, str):
        raise BadFrame('A message needs a "text" that is a string.')
    given = frame.get("id")
    message = message_from(storable(text), given, frame.get("circle"), frame.get("age_ms"), pressed_help)
    sent_id = given if isinstance(given, str | int) else message.id
    return MessageFrame(message, sent_id, fault="" if is_usable_id(given) else NEEDS_AN_ID)


def message_from(text: str, given_id: object, circle: object, age_ms: object, pressed_help: bool = False) -> Message:
    circle_id = _number(circle)
    age = min(_number(age_ms) / 1000, OLDEST_MESSAGE.total_seconds())
    return Message(
        id=_storable_id(given_id),
        text=text,
        pressed_help=pressed_help,
        circle=circle_id if isinstance(circle_id, int) and 0 < circle_id <= LARGEST_ID else None,
        said_monotonic=time.monotonic() - age,
    )


def is_usable_id(given: object) -> bool:
    return isinstance(given, str) and 0 < len(given) <= ID_LENGTH and given.isprintable()


def _storable_id(given: object) -> str:
    """An odd id always gives the same digest, so that a resend is still stored once."""
    if is_usable_id(given):
        return str(given)
    return str(uuid.uuid4()) if given in (None, "") else digest(json.dumps(given))


def _number(given: object) -> float:
    """Zero for anything that is not a positive number, or one written as a string of digits."""
    if isinstance(given, str) and given.isascii() and given.isdecimal():
        return _whole_number(given)
    return given if isinstance(given, int | float) and not isinstance(given, bool) and given > 0 else 0


def _whole_number(digits: str) -> float:
    """Python refuses to make an int of thousands of digits. As a float, such a number is merely infinite."""
    return int(digits) if len(digits) <= ID_LENGTH else float(digits)


def _parse(text: str) -> Any:
    try:
        return json.loads(text, strict=False, parse_int=_whole_number)
    except RecursionError:
        return json.loads(_without_deep_nesting(text), strict=False, parse_int=_whole_number)


def _without_deep_nesting(text: str) -> str:
    """Puts null in place of each list or object that lies deeper than any field of ours."""
    kept, depth, keep_from = [], 0, 0
    for token in _STRING_OR_BRACKET.finditer(text):
        if token[0] in ("[", "{"):
            depth += 1
            if depth == DEEPEST_NESTING:
                kept.append(f"{text[keep_from : token.start()]}null")
                keep_from = len(text)
        elif token[0] in ("]", "}"):
            if depth == DEEPEST_NESTING:
                keep_from = token.end()
            depth -= 1
    return "".join(kept) + text[keep_from:]
