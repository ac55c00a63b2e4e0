"""Logs that hold no resident's words."""

import json
import logging
import traceback
from collections import Counter
from datetime import UTC, datetime
from typing import Any

from django.db import OperationalError

# Only these of a record's extras are written. Django, for one, attaches the whole request.
FIELDS = ("event", "alert", "tier", "ring", "channel", "staff", "status_code", "repeats")
QUIET_SECONDS = 10


class DiscreetFormatter(logging.Formatter):
    """Gives an exception's type and place but not its message, which may quote the text that caused it."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def formatException(self, ei: Any) -> str:
        _, error, trace = ei
        return "".join(traceback.format_tb(trace)) + _named(error)


class JsonFormatter(logging.Formatter):
    """One object a line, and as discreet."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
            "message": record.getMessage(),
            **{field: getattr(record, field) for field in FIELDS if hasattr(record, field)},
        }
        if record.exc_info and record.exc_info[1]:
            line["error"] = _named(record.exc_info[1])
            line["stack"] = [f"{at.filename}:{at.lineno} {at.name}" for at in traceback.extract_tb(record.exc_info[2])]
        return json.dumps(line, default=str)


class Repeats(logging.Filter):
    """Lets one fault through every few seconds. In an outage a thousand sockets report the same one."""

    def __init__(self) -> None:
        super().__init__()
        self._passed_at: dict[tuple[str, int, object], float] = {}
        self._held: Counter[tuple[str, int, object]] = Counter()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING:
            return True
        fault = record.pathname, record.lineno, record.exc_info and record.exc_info[0]
        if record.created - self._passed_at.get(fault, 0) < QUIET_SECONDS:
            self._held[fault] += 1
            return False
        self._passed_at[fault] = record.created
        if held := self._held.pop(fault, 0):
            record.repeats = held
        return True


def _named(error: BaseException) -> str:
    # These speak of the machine, such as a full disk. PostgreSQL may quote the query on later lines.
    cause = str(error).partition("\n")[0] if isinstance(error, OSError | OperationalError) else ""
    return f"{type(error).__name__}: {cause}" if cause else type(error).__name__
