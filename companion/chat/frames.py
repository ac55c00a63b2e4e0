"""Reading what a device sends. A frame may be a call for help, so an odd field is worked around and not refused."""

import json
import time
import uuid
from dataclasses import dataclass

from companion.chat.messages import Message
from companion.chat.turns import OLDEST_MESSAGE
from companion.core.text.plain import storable
from companion.credentials import digest
from companion.runtime.frames import BadFrame, Frame, _whole_number

ID_LENGTH = 64
LARGEST_ID = 2**63 - 1
NEEDS_AN_ID = f'A message needs an "id": a UUID, or other text of up to {ID_LENGTH} characters.'


@dataclass(frozen=True)
class MessageFrame:
    message: Message
    # The id as the device wrote it, which is the one that it expects back.
    sent_id: str | int
    # Why it is to be refused, if the screen finds it harmless.
    fault: str = ""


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
