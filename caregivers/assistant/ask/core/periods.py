"""The stretch of time that a question is about, by the home's clock."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from caregivers.assistant.time_words import COUNTS, HOURS_IN, MONTHS, WEEKDAYS, hours_in, midnight

DAY = timedelta(days=1)
PARTS = {"morning": (6, 12), "afternoon": (12, 17), "evening": (17, 22), "night": (22, 30)}

_MONTHS = [month[:3] for month in MONTHS]
_NUMBER, _UNIT = rf"\d{{1,3}}|a|{'|'.join(COUNTS)}", "|".join(HOURS_IN)
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_DATE, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?:,? (?P<year>20\d\d))?"
_PART = re.compile(rf"\b(?:over)?({'|'.join(PARTS)})(?:s|[- ]?time)?\b")

Span = tuple[datetime, datetime]


@dataclass(frozen=True)
class Period:
    # None reaches back to the first record.
    start: datetime | None
    end: datetime
    # A key of PARTS, to keep only those hours of each day.
    part: str = ""

    @property
    def hours(self) -> list[int]:
        return [hour % 24 for hour in range(*PARTS.get(self.part, (0, 24)))]

    def __str__(self) -> str:
        first, last = self.start, self.end - timedelta(microseconds=1)
        if first is None:
            days = "on any date"
        elif first.date() == last.date():
            days = f"on {first:%A} {first.day} {first:%B %Y}"
        else:
            days = f"from {first.day} {first:%B}{f' {first:%Y}' * (first.year != last.year)} to {last.day} {last:%B %Y}"
        opens, closes = PARTS.get(self.part, (0, 0))
        return f"{days}, between {opens:02}:00 and {closes % 24:02}:00" if self.part else days


def read_period(folded: str, now: datetime) -> tuple[Period, str]:
    """The period, and the question without the words that gave it. Raises ValueError for an impossible date."""
    period = Period(None, now)
    for pattern, span in _SPANS:
        if match := re.search(rf"\b(?P<since>since )?(?:{pattern})\b", folded):
            start, end = span(match, now)
            period = Period(start, now if match["since"] else end)
            if match["since"]:
                folded = folded.replace(match[0], " ")
            else:
                folded = folded.replace(match[0], " night " if "night" in match[0].replace("fortnight", "") else " ")
            break
    if part := _PART.search(folded):
        period, folded = replace(period, part=part[1]), folded.replace(part[0], " ")
        # One day's night is the one that begins on it.
        if part[1] == "night" and period.start and period.end - period.start == DAY and not period.start.hour:
            period = Period(period.start + DAY / 2, period.end + DAY / 2, "night")
    return period, folded


def _day(now: datetime, back: int) -> Span:
    return midnight(now) - back * DAY, midnight(now) - (back - 1) * DAY


def _length(match: re.Match[str]) -> timedelta:
    count = "1" if match["number"] in (None, "a") else match["number"]
    return timedelta(hours=hours_in(count, match["unit"]))


def _ago(match: re.Match[str], now: datetime) -> Span:
    margin = timedelta(hours=HOURS_IN[match["unit"]] / 2) if match["unit"] not in ("day", "night") else None
    then = now - _length(match)
    return (then - margin, then + margin) if margin else _day(then, 0)


def _calendar_month(moment: datetime) -> Span:
    first = midnight(moment).replace(day=1)
    return first, (first + 32 * DAY).replace(day=1)


def _dated(match: re.Match[str], now: datetime) -> Span:
    day, month = match.groupdict().get("day"), _MONTHS.index(match["month"]) + 1
    year = int(match["year"] or now.year - ((month, int(day or 1)) > (now.month, now.day)))
    then = now.replace(year=year, month=month, day=int(day or 1))
    return _day(then, 0) if day else _calendar_month(then)


def _weekday(match: re.Match[str], now: datetime) -> Span:
    back = (now.weekday() - WEEKDAYS.index(match["weekday"])) % 7
    return _day(now, back or 7 * bool(match["last"]))


def _weekend(_: re.Match[str], now: datetime) -> Span:
    saturday = _day(now, (now.weekday() - 5) % 7)[0]
    return saturday, saturday + 2 * DAY


_SPANS: list[tuple[str, Callable[[re.Match[str], datetime], Span]]] = [
    (r"(?:the )?day before yesterday", lambda _, now: _day(now, 2)),
    (r"last night|overnight", lambda _, now: _day(now, 1)),
    (r"tonight", lambda _, now: _day(now, now.hour < 12)),
    (rf"(?P<number>{_NUMBER}) (?P<unit>{_UNIT})s? ago", _ago),
    (r"(?<!the )last week", lambda _, now: (_day(now, now.weekday() + 7)[0], _day(now, now.weekday())[0])),
    (r"(?<!the )last month", lambda _, now: _calendar_month(now.replace(day=1) - DAY)),
    (r"this month", lambda _, now: (_calendar_month(now)[0], now)),
    (r"this year", lambda _, now: (_calendar_month(now)[0].replace(month=1), now)),
    (
        rf"(?:last|past|this) (?:(?P<number>{_NUMBER}) )?(?P<unit>{_UNIT})s?",
        lambda match, now: (now - _length(match), now),
    ),
    (r"yesterday(?:'s)?", lambda _, now: _day(now, 1)),
    (r"today(?:'s)?|this(?= morning| afternoon| evening)", lambda _, now: _day(now, 0)),
    (r"(?:this |last )?weekend", _weekend),
    (rf"{_DATE} (?:of )?{_MONTH}{_YEAR}", _dated),
    (rf"{_MONTH} {_DATE}{_YEAR}", _dated),
    (rf"(?:in |during |(?<=since )){_MONTH}{_YEAR}", _dated),
    (rf"(?P<last>last )?(?P<weekday>{'|'.join(WEEKDAYS)})", _weekday),
    (r"recent(?:ly)?|lately", lambda _, now: (now - 14 * DAY, now)),
]
