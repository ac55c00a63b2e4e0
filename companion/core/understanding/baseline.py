"""Noticing that a resident's talk has suddenly changed from what is usual for them. It names no cause."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from math import sqrt
from statistics import fmean, stdev

DAY = timedelta(days=1)
USUAL_DAYS = 14
FEWEST_DAYS = 7
# Someone who talks on and off needs more than one silent day before it means anything.
LONGEST_QUIET = 3
LOOK_BACK = (USUAL_DAYS + LONGEST_QUIET) * DAY
NIGHT = frozenset({23, 0, 1, 2, 3, 4})

# In standard deviations. Counts stray further above their mean than below it.
_RISE, _DROP = 3, 2.5
_FEWEST_MESSAGES = 4
_QUIET_SHARE = 0.25


class Kind(StrEnum):
    QUIET = "quiet"
    CONFUSION = "confusion"
    DISTRESS = "distress"
    NIGHT = "night"


_SIGNS = {
    Kind.CONFUSION: "that sounded confused",
    Kind.DISTRESS: "that sounded anxious, frightened, sad or lonely",
    Kind.NIGHT: "between 23:00 and 05:00",
}


@dataclass(frozen=True)
class SpokenMessage:
    # In the home's time zone.
    at: datetime
    confused: bool = False
    distressed: bool = False

    def shows(self, kind: Kind) -> bool:
        if kind is Kind.NIGHT:
            return self.at.hour in NIGHT
        # Confusion often counts as distress too, and one change should make one flag.
        return self.confused if kind is Kind.CONFUSION else self.distressed and not self.confused


@dataclass(frozen=True)
class Change:
    kind: Kind
    count: int
    days: int
    # The daily mean, over `usual_days` before the change.
    usual: float
    usual_days: int

    def __str__(self) -> str:
        span = "24 hours" if self.days == 1 else f"{self.days} days"
        messages = f"{self.count or 'No'} message{'' if self.count == 1 else 's'}"
        counted = f"{messages} to Clara" if self.kind is Kind.QUIET else f"{messages} {_SIGNS[self.kind]}"
        usual = f"about {self.usual:.0f} a day" if self.usual >= 1 else "less than one a day" if self.usual else "none"
        return f"{counted} in {span}, against {usual} over the {self.usual_days} days before."


def changes(
    messages: Iterable[SpokenMessage], now: datetime, in_reach_for: timedelta = LOOK_BACK
) -> list[Change] | None:
    """None with too little history. Silence counts only while the resident could have talked: `in_reach_for`."""
    days = _by_day(messages, now)
    if sum(map(bool, days[1:])) < FEWEST_DAYS:
        return None
    spans = range(1, min(LONGEST_QUIET, in_reach_for // DAY) + 1)
    quiet = next(filter(None, (_quieter(days, span) for span in spans)), None)
    return [change for change in (quiet, *(_risen(days, kind) for kind in _SIGNS)) if change]


def _by_day(messages: Iterable[SpokenMessage], now: datetime) -> list[list[SpokenMessage]]:
    """Stretches of 24 hours, latest first, back to the first on which they talked."""
    days: list[list[SpokenMessage]] = [[] for _ in range(LOOK_BACK.days)]
    for message in messages:
        # Timestamps, because subtracting local times goes wrong when the clocks change.
        ago = int((now.timestamp() - message.at.timestamp()) // DAY.total_seconds())
        if 0 <= ago < len(days):
            days[ago].append(message)
    while days and not days[-1]:
        days.pop()
    return days


def _quieter(days: list[list[SpokenMessage]], span: int) -> Change | None:
    before = [len(day) for day in days[span : span + USUAL_DAYS]]
    if len(before) < FEWEST_DAYS:
        return None
    count, expected = sum(map(len, days[:span])), fmean(before) * span
    if count <= _QUIET_SHARE * expected and expected - count >= _DROP * _spread(before) * sqrt(span):
        return Change(Kind.QUIET, count, span, fmean(before), len(before))
    return None


def _risen(days: list[list[SpokenMessage]], kind: Kind) -> Change | None:
    days = days[: 1 + USUAL_DAYS]
    count, *before = (sum(message.shows(kind) for message in day) for day in days)
    usual = fmean(before)
    if count < max(_FEWEST_MESSAGES, 2 * usual, usual + _RISE * _spread(before), max(before) + 1):
        return None
    # A talkative day has more of everything, so a feeling must also take a larger share of it.
    said, share = len(days[0]), sum(before) / sum(map(len, days[1:]))
    if kind is not Kind.NIGHT and count < said * share + _RISE * sqrt(said * share * (1 - share)):
        return None
    return Change(kind, count, 1, usual, len(before))


def _spread(counts: Sequence[int]) -> float:
    """Never less than chance alone would give, so that a very regular fortnight does not make every day odd."""
    return max(stdev(counts), sqrt(fmean(counts)))
