"""The stretch of time that a request names."""

import calendar
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from caregivers.assistant.time_words import COUNTS, HOURS_IN, MONTHS, WEEKDAYS, hours_in, midnight

MOST_DAYS = 366
_LENGTH = re.compile(rf"\b(\d{{1,6}}|{'|'.join(COUNTS)})[ -]?({'|'.join(HOURS_IN)})s?\b")
_ONE = re.compile(
    r"\b(?:(?:this|last|past|a|the) (week|month|quarter|year)|(fortnight)(?:ly)?|(week|month|quarter)ly)\b"
)
_NIGHT = re.compile(r"\b(?:last night|night shift|night handover)\b")
_DAY = re.compile(rf"\b(since )?(today|this morning|yesterday|{'|'.join(WEEKDAYS)})\b(?! \d)")
_DATE = re.compile(
    rf"\b(?:(since )|in |during |on )?(?:(?:{'|'.join(WEEKDAYS)}) )?(?:the )?(?:(\d\d?)(?:st|nd|rd|th)? (?:of )?)?"
    rf"({'|'.join(MONTHS)})\b(?: (\d\d?)(?:st|nd|rd|th)?\b)?(?: (20\d\d))?"
)


@dataclass(frozen=True)
class Period:
    start: datetime
    end: datetime
    # To follow "in".
    name: str


def last(hours: int, now: datetime) -> Period:
    hours = min(max(hours, 1), MOST_DAYS * 24)
    length = f"{hours // 24} days" if hours % 24 == 0 and hours > 24 else f"{hours} hours" if hours > 1 else "hour"
    # In UTC, so that a change of the clocks does not lose an hour.
    return Period(now.astimezone(UTC) - timedelta(hours=hours), now, f"the last {length}")


def read_period(text: str, now: datetime) -> tuple[Period | None, str]:
    """The period in folded text, and the text without it. `now` is on the home's clock."""
    for shape, read in ((_LENGTH, _length), (_NIGHT, _night), (_DATE, _date), (_DAY, _day), (_ONE, _one)):
        for match in shape.finditer(text):
            if period := read(match, now):
                return period, f"{text[: match.start()]} {text[match.end() :]}"
    return None, text


def _length(match: re.Match[str], now: datetime) -> Period | None:
    return last(hours_in(match[1], match[2]), now)


def _one(match: re.Match[str], now: datetime) -> Period | None:
    return last(HOURS_IN[match[1] or match[2] or match[3]], now)


def _night(match: re.Match[str], now: datetime) -> Period | None:
    start = midnight(now) - timedelta(hours=4)
    # A handover runs up to the present, or it would hide the morning.
    if match[0] != "last night":
        return _between(start if now.hour < 21 else start + timedelta(days=1), now, now)
    return _between(start, start + timedelta(hours=12), now)


def _day(match: re.Match[str], now: datetime) -> Period | None:
    back = (now.weekday() - WEEKDAYS.index(match[2])) % 7 if match[2] in WEEKDAYS else int(match[2] == "yesterday")
    start = midnight(now) - timedelta(days=back)
    return _between(start, now if match[1] else start + timedelta(days=1), now)


def _date(match: re.Match[str], now: datetime) -> Period | None:
    day, month = match[2] or match[4], MONTHS.index(match[3]) + 1
    # Alone, "May" or "June" may be a name.
    if not day and not match[0].startswith(("since ", "in ", "during ")):
        return None
    for year in [int(match[5])] if match[5] else [now.year, now.year - 1]:
        with suppress(ValueError):
            start = midnight(now).replace(year=year, month=month, day=int(day or 1))
            if start <= now:
                days = 1 if day else calendar.monthrange(year, month)[1]
                return _between(start, now if match[1] else start + timedelta(days=days), now)
    return None


def _between(start: datetime, end: datetime, now: datetime) -> Period:
    end = min(end, now)
    return Period(max(start, end - timedelta(days=MOST_DAYS)), end, "this period")
