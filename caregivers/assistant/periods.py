"""The stretch of time that a question or a report request names, by the home's clock."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)
# The hour at which each part of the day opens and closes, counted from the midnight before it.
_PARTS = {"morning": (6, 12), "afternoon": (12, 17), "evening": (17, 22), "night": (22, 30)}
# One particular night is the whole night shift, so that "last night" takes in a fall at bedtime.
_NIGHT_SHIFT = (20, 32)
_DAYS_IN = {"day": 1, "night": 1, "week": 7, "fortnight": 14, "month": 30, "quarter": 90, "year": 365}
# A longer stretch than this could reach back past the start of the calendar.
_MOST_HOURS = 100 * 365 * 24

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_SPELT = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_COUNTS = {"a": 1, "few": 3, "couple of": 2} | {word: number for number, word in enumerate(_SPELT, 1)}

_NUMBER, _UNIT = rf"(?P<number>\d{{1,6}}|{'|'.join(_COUNTS)})", rf"(?P<unit>hour|{'|'.join(_DAYS_IN)})s?"
_WEEKDAY = rf"(?P<weekday>{'|'.join(_WEEKDAYS)})"
# "In May's room" is about a person.
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)}|sept|{'|'.join(month[:3] for month in _MONTHS)})(?!'s)"
_DATE, _YEAR = r"(?<!room )(?:the )?(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?:,? (?P<year>20\d\d))?"
_PART = re.compile(rf"\b(?:over)?({'|'.join(_PARTS)})(?:s|[- ]?time)?\b")


@dataclass(frozen=True)
class Period:
    # None reaches back to the first record.
    start: datetime | None
    end: datetime
    # A part of the day, such as "evening", and the hours of each day that it keeps.
    part: str = ""
    between: tuple[int, int] = (0, 24)
    # The words that follow "in" in a report.
    name: str = "this period"

    @property
    def hours(self) -> list[int]:
        return [hour % 24 for hour in range(*self.between)]

    def __str__(self) -> str:
        first, last = self.start, self.end - timedelta(microseconds=1)
        if first is None:
            days = "on any date"
        elif first.date() == last.date():
            days = f"on {first:%A} {first.day} {first:%B %Y}"
        else:
            days = f"from {first.day} {first:%B}{f' {first:%Y}' * (first.year != last.year)} to {last.day} {last:%B %Y}"
        opens, closes = self.between
        return f"{days}, between {opens:02}:00 and {closes % 24:02}:00" if self.part else days


def read_period(folded: str, now: datetime, *, shorthand: bool = False) -> tuple[Period, str]:
    """The period, and the text without the words that gave it. Raises ValueError for an impossible date.

    With `shorthand`, "3 weeks" and "weekly" are periods too. That suits a request, but not "Did she sleep 8 hours?"
    """
    for pattern, read in (*_PERIODS, *(_SHORTHAND if shorthand else ()), *_VAGUE):
        if match := re.search(rf"\b(?P<since>since )?(?:{pattern})(?P<night> night(?! shift| handover))?\b", folded):
            period = read(match, now)
            if match["night"] and period.start and period.end - period.start == _DAY:
                period = _night_of(period.start)
            rest = f"{folded[: match.start()]} {folded[match.end() :]}"
            return Period(period.start, now) if match["since"] else period, rest
    return Period(None, now), folded


def read_part_of_day(period: Period, folded: str) -> tuple[Period, str]:
    """The period kept to the mornings, afternoons, evenings or nights that the text names, and the rest of the text."""
    part = _PART.search(folded)
    if not part:
        return period, folded
    return period if period.part else _only(part[1], period), folded.replace(part[0], " ")


def last(hours: int, now: datetime) -> Period:
    hours = max(hours, 1)
    length = f"{hours // 24} days" if hours % 24 == 0 and hours > 24 else f"{hours} hours" if hours > 1 else "hour"
    # Counted in UTC, so that a change of the clocks does not lose an hour.
    return Period((now.astimezone(UTC) - hours * _HOUR).astimezone(now.tzinfo), now, name=f"the last {length}")


def _only(part: str, period: Period) -> Period:
    return replace(period, part=part, between=_PARTS[part])


def _midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0)


def _days(first: datetime, count: int = 1) -> Period:
    return Period(_midnight(first), _midnight(first) + count * _DAY)


def _night_of(day: datetime) -> Period:
    start, end = (_midnight(day) + hour * _HOUR for hour in _NIGHT_SHIFT)
    return Period(start, end, "night", _NIGHT_SHIFT)


def _month_of(moment: datetime) -> Period:
    first = _midnight(moment).replace(day=1)
    return Period(first, (first + 32 * _DAY).replace(day=1))


def _hours(match: re.Match[str]) -> int:
    number = match.groupdict().get("number") or "a"
    return min((_COUNTS.get(number) or int(number)) * (24 * _DAYS_IN.get(match["unit"], 0) or 1), _MOST_HOURS)


def _up_to_now(match: re.Match[str], now: datetime) -> Period:
    period = last(_hours(match), now)
    return _only("night", period) if match["unit"] == "night" else period


def _ago(match: re.Match[str], now: datetime) -> Period:
    then = now - _hours(match) * _HOUR
    if match["unit"] in ("day", "night"):
        return _days(then) if match["unit"] == "day" else _night_of(then)
    margin = (_DAYS_IN.get(match["unit"], 0) * _DAY or _HOUR) / 2
    return Period(then - margin, then + margin)


def _dated(match: re.Match[str], now: datetime) -> Period:
    day, month = match.groupdict().get("day"), [month[:3] for month in _MONTHS].index(match["month"][:3]) + 1
    year = int(match["year"] or now.year - ((month, int(day or 1)) > (now.month, now.day)))
    then = now.replace(year=year, month=month, day=int(day or 1))
    return _days(then) if day else _month_of(then)


def _weekday(match: re.Match[str], now: datetime) -> Period:
    back = (now.weekday() - _WEEKDAYS.index(match["weekday"])) % 7
    return _days(now - (back or 7 * bool(match["last"])) * _DAY)


_Reading = tuple[str, Callable[[re.Match[str], datetime], Period]]
# The first that fits is used.
_PERIODS: list[_Reading] = [
    (r"(?:the )?day before yesterday", lambda _, now: _days(now - 2 * _DAY)),
    (r"(?:the )?night before last", lambda _, now: _night_of(now - 2 * _DAY)),
    (r"last night", lambda _, now: _night_of(now - _DAY)),
    (r"tonight", lambda _, now: _night_of(now - 12 * _HOUR)),
    (rf"(?:a )?{_NUMBER} {_UNIT} ago", _ago),
    (r"(?<!the )last week", lambda _, now: _days(now - (now.weekday() + 7) * _DAY, 7)),
    (r"(?<!the )last month", lambda _, now: _month_of(now.replace(day=1) - _DAY)),
    (r"this month", lambda _, now: Period(_midnight(now).replace(day=1), now)),
    (r"this year", lambda _, now: Period(_midnight(now).replace(month=1, day=1), now)),
    (rf"(?:last|past|this) (?:{_NUMBER}[ -]?)?{_UNIT}", _up_to_now),
    (rf"(?:{_WEEKDAY},? )?{_DATE} (?:of )?{_MONTH}{_YEAR}", _dated),
    (rf"(?:{_WEEKDAY},? )?{_MONTH} {_DATE}{_YEAR}", _dated),
    (r"yesterday(?:'s)?", lambda _, now: _days(now - _DAY)),
    (r"today(?:'s)?|this(?= morning| afternoon| evening)", lambda _, now: _days(now)),
    (r"(?:this |last )?weekend", lambda _, now: _days(now - (now.weekday() - 5) % 7 * _DAY, 2)),
    (rf"(?:in |during |(?<=since )){_MONTH}{_YEAR}", _dated),
    (rf"(?P<last>last )?{_WEEKDAY}", _weekday),
]
_SHORTHAND: list[_Reading] = [
    # A handover runs up to the present, or it would hide the morning. A shift's first hour is too soon to count.
    (
        r"(?:over)?night (?:shift|handover)|handover (?:for |from )?overnight",
        lambda _, now: Period(_night_of(now - (_NIGHT_SHIFT[0] + 1) * _HOUR).start, now),
    ),
    (rf"(?!a (?:day|night))(?:the )?{_NUMBER}[ -]?{_UNIT}", _up_to_now),
    (r"(?:the |(?=fortnight|\w+ly\b))(?P<unit>week|fortnight|month|quarter|year)(?:ly)?", _up_to_now),
]
# These give way to any other period: "recent falls over 3 months" covers three months.
_VAGUE: list[_Reading] = [
    (r"overnight", lambda _, now: _night_of(now - _DAY)),
    (r"recent(?:ly)?|lately", lambda _, now: last(14 * 24, now)),
]
