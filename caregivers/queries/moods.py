"""How residents sounded, counted by day and by hour of the home's clock."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import Count, Func, Q, QuerySet
from django.db.models.functions import ExtractHour, TruncDate

from caregivers.queries.speech import SPOKEN
from companion.core.risk.context import DISTRESSED
from companion.models import Turn


@dataclass
class Mood:
    emotions: Counter[str] = field(default_factory=Counter)
    distressed: int = 0

    @property
    def messages(self) -> int:
        return self.emotions.total()


def mood_by_day(turns: QuerySet[Turn], days: list[date], zone: ZoneInfo) -> dict[date, Mood]:
    found = _mood_by(TruncDate("at", tzinfo=zone), turns)
    return {day: found[day] for day in days}


def mood_by_hour(turns: QuerySet[Turn], zone: ZoneInfo) -> list[Mood]:
    found = _mood_by(ExtractHour("at", tzinfo=zone), turns)
    return [found[hour] for hour in range(24)]


def _mood_by(when: Func, turns: QuerySet[Turn]) -> defaultdict[Any, Mood]:
    groups = turns.filter(SPOKEN).order_by().values("emotion", when=when)
    found: defaultdict[Any, Mood] = defaultdict(Mood)
    for row in groups.annotate(said=Count("pk"), distressed=Count("pk", filter=Q(distress__gte=DISTRESSED))):
        found[row["when"]].emotions[row["emotion"]] += row["said"]
        found[row["when"]].distressed += row["distressed"]
    return found
