"""Dates as people type them and spreadsheets save them. Day and month are never guessed."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Literal, NamedTuple

from caregivers.admissions.roster.words import is_blank

Order = Literal["dmy", "mdy"]
ORDERS: tuple[Order, ...] = ("dmy", "mdy")
OLDEST = 125
# Past this age, a two-digit year is certainly of this century.
_PLAUSIBLE_AGE = 110
_SERIAL_ZERO = date(1899, 12, 30)
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:end]: number for number, name in enumerate(_MONTHS.split(), 1) for end in range(3, 10)}
_TIME = re.compile(r"(?:t|,? (?:at )?)\d{1,2}:\d\d.*| \d{1,2}\.\d\d\.\d\d$|(?<=\d)z$| ?\(.*\)$")
_FILLER = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|the|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*)\b|[年月日]")
# What databases hold in place of nothing.
_PLACEHOLDERS = re.compile(r"[0:/. -]+$|(?:9999|0001|1899|1753)-|1900-01-0[01]|(?:0?[01][/.]0?[01][/.]1900)|.*/9999")


class DateFault(ValueError):
    """Completes "The date of birth “…” "."""


class AmbiguousDate(DateFault):
    pass


class _Parts(NamedTuple):
    """`year` may have two digits."""

    year: int
    month: int
    day: int


def is_no_date(cell: str) -> bool:
    return is_blank(cell) or bool(_PLACEHOLDERS.match(cell[:60]))


class DateStyle:
    """How one file writes its dates, judged from those that can be read only one way."""

    def __init__(self, births: Iterable[str], others: Iterable[str], today: date, fallback: Order | None) -> None:
        self.today = today
        born = [readings(cell) for cell in set(births)]
        shown = {order for found in [*born, *map(readings, set(others))] if len(found) == 1 for order in found}
        shown.discard("")
        self.order = shown.pop() if len(shown) == 1 else fallback
        years = [self._centuries(parts.year) for found in born for parts in found.values()]
        self._certain_years = {choices[0] for choices in years if len(choices) == 1}

    def birth(self, cell: str) -> date:
        found = readings(cell)
        if not found:
            raise DateFault("is not a whole, real date. Write it like 1938-03-25 or 25 March 1938.")
        if len(set(found.values())) > 1 and not self.order:
            raise AmbiguousDate("could have the day or the month first.")
        parts = found.get(self.order or "") or next(iter(found.values()))
        days = [day for year in self._centuries(parts.year) if (day := _real(parts._replace(year=year)))]
        days = [day for day in days if day <= self.today]
        if not days:
            raise DateFault("is in the future.")
        born = min(days, key=lambda day: min((abs(day.year - year) for year in self._certain_years), default=0))
        if born.year < self.today.year - OLDEST:
            raise DateFault(f"is more than {OLDEST} years ago.")
        return born

    def has_passed(self, cell: str) -> bool:
        """For a recent date, such as a discharge. True only if it is so however it is read."""
        found = readings(cell)
        chosen = [found[self.order]] if self.order in found else list(found.values())
        days = [date(year if year > 99 else 2000 + year, month, day) for year, month, day in chosen]
        return bool(days) and max(days) <= self.today

    def _centuries(self, year: int) -> list[int]:
        if year > 99:
            return [year]
        latest = self.today.year - (self.today.year - year) % 100
        return [latest - 100, latest] if self.today.year - latest + 100 <= _PLAUSIBLE_AGE else [latest]


def readings(cell: str) -> dict[str, _Parts]:
    """Each real date that the cell could be, by its order; under "" when order is no question."""
    if len(cell) > 60 or is_no_date(cell):
        return {}
    text = _FILLER.sub(" ", _TIME.sub("", unicodedata.normalize("NFKC", cell).lower())).strip()
    return {order: parts for order, parts in _candidates(text).items() if _real(parts)}


def _candidates(text: str) -> dict[str, _Parts]:
    if serial := re.fullmatch(r"([0-9]{4,5})(?:[.,][0-9]+)?", text):
        # 1938 is a year by itself, not a day in 1905.
        day = _SERIAL_ZERO + timedelta(int(serial[1]))
        return {} if int(serial[1]) < 2200 else {"": _Parts(day.year, day.month, day.day)}
    if packed := re.fullmatch(r"([0-9]{7,8})(?:\.0|0{6})?", text):
        digits = packed[1].zfill(8)
        year_first = _Parts(int(digits[:4]), int(digits[4:6]), int(digits[6:]))
        if digits[:2] in ("19", "20") and _real(year_first):
            return {"": year_first}
        text = f"{digits[:2]} {digits[2:4]} {digits[4:]}"
    tokens = re.findall(r"[0-9]+|[^\W\d_]+", text)
    numbers = [token for token in tokens if token.isdecimal()]
    months = [_MONTH_NUMBERS[token] for token in tokens if token in _MONTH_NUMBERS]
    if len(tokens) != 3 or len(numbers) + len(months) != 3 or len(months) > 1 or any(len(n) > 4 for n in numbers):
        return {}
    first, *_, last = numbers
    year_leads = len(first) == 4
    if not year_leads and len(last) not in (2, 4):
        return {}
    if months:
        year, day_number = (first, last) if year_leads else (last, first)
        return {"": _Parts(int(year), months[0], int(day_number))}
    a, b, c = map(int, numbers)
    return {"": _Parts(a, b, c)} if year_leads else {"dmy": _Parts(c, b, a), "mdy": _Parts(c, a, b)}


def _real(parts: _Parts) -> date | None:
    try:
        return date(parts.year if parts.year > 99 else 2000 + parts.year, parts.month, parts.day)
    except ValueError:
        return None
