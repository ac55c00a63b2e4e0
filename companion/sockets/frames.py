"""Reading what a device sends."""

import json
from dataclasses import dataclass
from typing import Any

from companion.core.text import storable

FRAME_BYTES = 64 * 1024
ID_LENGTH = 64


class BadFrame(Exception):
    pass


@dataclass(frozen=True)
class Message:
    id: str
    text: str
    pressed_help: bool = False
    # The circle that it was said in, if any.
    circle: int | None = None


def read_frame(text: str | None) -> dict[str, Any]:
    if text is None:
        raise BadFrame("Frames must be JSON text, not binary.")
    if len(text) > FRAME_BYTES or len(text.encode()) > FRAME_BYTES:
        raise BadFrame("Frames must be 64 KB or smaller.")
    try:
        frame = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadFrame("The frame is not valid JSON.") from error
    if not isinstance(frame, dict) or not isinstance(frame.get("type"), str):
        raise BadFrame('A frame must be a JSON object with a "type".')
    return frame


def read_message(frame: dict[str, Any]) -> Message:
    message_id = frame.get("id")
    if not isinstance(message_id, str) or not 0 < len(message_id) <= ID_LENGTH or not message_id.isprintable():
        raise BadFrame(f'A message needs an "id": a UUID, or other text of up to {ID_LENGTH} characters.')
    # A bad circle id is ignored, not refused: the message may be a call for help.
    circle = frame["circle"] if type(frame.get("circle")) is int else None
    if frame["type"] == "help":
        return Message(message_id, "Help", pressed_help=True, circle=circle)
    if not isinstance(frame.get("text"), str):
        raise BadFrame('A message needs a "text" that is a string.')
    return Message(message_id, storable(frame["text"]), circle=circle)
