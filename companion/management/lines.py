"""Reading a rehearsal's file, a line at a time."""

import json
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from django.core.management import CommandError

from companion.core.text.plain import storable
from companion.management.base import numbered_lines
from companion.runtime.frames import FRAME_BYTES

Read = TypeVar("Read")

TURNS_A_LINE = 500
ONE_A_LINE = "Write each JSON object on one line, with no list around them"


def read_each(name: str, read: Callable[[str], Read]) -> Iterator[Read]:
    """`read` raises ValueError to say what is wrong with a line."""
    for number, line in numbered_lines(name):
        try:
            yield read(line)
        except ValueError as error:
            raise CommandError(f"Line {number}: {error}.") from error


def as_object(line: str) -> dict[str, Any]:
    try:
        given = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"not valid JSON ({error}). {ONE_A_LINE}") from error
    if not isinstance(given, dict):
        raise ValueError(f"not a JSON object. {ONE_A_LINE}")
    return given


def within_limits(messages: list[str]) -> list[str]:
    if len(messages) > TURNS_A_LINE or max(map(len, messages), default=0) > FRAME_BYTES:
        raise ValueError(f"the limit is {TURNS_A_LINE} turns of {FRAME_BYTES:,} characters each")
    return [storable(message) for message in messages]
