"""Reading a socket's frame as JSON, within limits."""

import json
import re
from typing import Any

Frame = dict[str, Any]

# A message or Help may be sixteen times this, at which the server closes the socket.
FRAME_BYTES = 64 * 1024
DEEPEST_NESTING = 20
MOST_DIGITS = 64

TOO_LARGE = "Frames must be 64 KB or smaller."

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.DOTALL)


class BadFrame(Exception):
    pass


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


def _whole_number(digits: str) -> float:
    """Python refuses to make an int of thousands of digits. As a float, such a number is merely infinite."""
    return int(digits) if len(digits) <= MOST_DIGITS else float(digits)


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
