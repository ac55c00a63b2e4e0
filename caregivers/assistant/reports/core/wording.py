"""Numbers, lists and times as a nurse would write them."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from companion.core.text.plain import sentences


def counted(number: int, noun: str) -> str:
    return {0: f"no {noun}s", 1: f"one {noun}"}.get(number, f"{number:,} {noun}s")


def times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number:,} times")


def figure(number: int) -> str:
    return {0: "none", 1: "one"}.get(number, f"{number:,}")


def was(number: int) -> str:
    return "was" if number == 1 else "were"


def joined(items: Iterable[str], last: str = "and") -> str:
    *rest, final = list(items) or [""]
    return f"{', '.join(rest)} {last} {final}" if rest else final


def some_of(names: list[str], most: int = 12, last: str = "and") -> str:
    return joined(names if len(names) <= most + 1 else [*names[:most], f"{len(names) - most:,} others"], last)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def duration(time: timedelta) -> str:
    seconds = round(time.total_seconds())
    if seconds < 120:
        return counted(max(seconds, 1), "second")
    return counted(round(seconds / 60), "minute") if seconds < 7200 else counted(round(seconds / 3600), "hour")


def excerpt(text: str, most: int) -> str:
    """The opening, verbatim, cut after a sentence if one fits."""
    text = text.strip()
    if len(text) <= most:
        return text
    opening = text[:most]
    whole = sentences(opening)[:-1]
    end = opening.rfind(whole[-1]) + len(whole[-1]) if whole and whole[-1] in opening else 0
    return opening[:end] if end > most // 3 else opening.rsplit(" ", 1)[0]


def quoted(quote: str, whole: str = "") -> str:
    return f"“{quote}”" + (" (part of a longer entry)" if len(whole.strip()) > len(quote) else "")


def stopped(text: str) -> str:
    return text if text.rstrip("”").endswith((".", "?", "!")) else f"{text}."


class Clock:
    """Local times, with as much of the date as a reader needs for a period of this length."""

    def __init__(self, zone: str, start: datetime, end: datetime) -> None:
        self.zone, self._end = ZoneInfo(zone), end
        self._with_year = end - start > timedelta(days=300)
        self._short = end - start <= timedelta(days=4)

    def date_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def time(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.zone):%H:%M}"

    def day(self, moment: datetime | date) -> str:
        day = self.date_of(moment) if isinstance(moment, datetime) else moment
        distant = self._with_year or self._end.date() - day > timedelta(days=300)
        return f"{day.day} {day:%B %Y}" if distant else f"{day:%A} {day.day} {day:%B}"

    def when(self, moment: datetime) -> str:
        if self._short and self._end - moment < timedelta(days=5):
            return f"{self.time(moment)} on {moment.astimezone(self.zone):%A}"
        return f"{self.time(moment)} on {self.day(moment)}"

    def after(self, moment: datetime, earlier: datetime) -> str:
        """The day is given only if it has changed."""
        return self.time(moment) if self.date_of(moment) == self.date_of(earlier) else self.when(moment)
