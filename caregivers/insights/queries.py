"""What the charts count: how residents sounded, what they ask again, and how long alerts waited."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import (
    Case,
    Count,
    Exists,
    ExpressionWrapper,
    F,
    Func,
    Max,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Value,
    When,
)
from django.db.models.fields import CharField, TextField
from django.db.models.functions import Coalesce, Concat, ExtractHour, TruncDate

from companion.alerts.ringing import BECAME_URGENT, NOT_ATTENDED, UNANSWERED
from companion.core.replies.small_talk import ON_A_SUBJECT
from companion.core.risk.context import DISTRESSED
from companion.core.tiers import Tier
from companion.core.vocabulary import Intent, Source
from companion.models import Alert, AlertEvent, BankEntry, ComfortTopic, Turn
from companion.models.conversations import SPOKEN

NEARBY = timedelta(minutes=10)
# Well clear of distress, so that a slight easing is not called calm.
SETTLED = DISTRESSED / 2

Kind = AlertEvent.Kind

# When an unanswered alert goes to the nurse.
IN_TIME = {tier: waits[Alert.Reach.UNIT] for tier, waits in UNANSWERED.items()}
MISSES_SHOWN = 20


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


@dataclass(frozen=True)
class Repeated:
    subtype: str
    times: int
    residents: int
    latest_turn_id: int


@dataclass(frozen=True)
class Followed:
    """Replies of one kind to an unsettled resident. `kind` is "story", "topic", or empty for all others."""

    kind: str
    theme: str
    times: int
    calmer: int


def repeated(turns: QuerySet[Turn]) -> list[Repeated]:
    """Most often first. The first asking is not counted."""
    again = turns.filter(speaker=Turn.Speaker.CLARA, repeats__gt=0).exclude(reply_to=None)
    subject = Case(When(intent=Intent.CALMING_STORY, then=Value("story")), default=F("subtype"))
    rows = again.values(subject=subject).annotate(
        times=Count("pk"), residents=Count("resident", distinct=True), latest=Max("reply_to")
    )
    return [
        Repeated(row["subject"], row["times"], row["residents"], row["latest"])
        for row in rows.order_by("-times", "subject")
    ]


def what_came_before_calm(turns: QuerySet[Turn]) -> list[Followed]:
    """Replies made within ten minutes of distress, by whether the next message was free of it. Silence is left out."""
    said = Turn.objects.filter(resident=OuterRef("resident"), speaker=Turn.Speaker.RESIDENT)
    unsettled = said.filter(
        at__gte=OuterRef("at") - NEARBY, at__lte=OuterRef("at"), distress__gte=DISTRESSED, restricted=False
    )
    settled = Q(distress__lt=SETTLED, tier__in=(Tier.NONE, Tier.NOTE), restricted=False)
    following = said.filter(at__gt=OuterRef("at"), at__lte=OuterRef("at") + NEARBY).order_by("at", "pk")
    calmer = following.annotate(calm=Case(When(settled, then=1), default=0)).values("calm")[:1]
    replies = turns.filter(Exists(unsettled), speaker=Turn.Speaker.CLARA).exclude(source=Source.SCRIPT)
    kind = Case(
        When(intent=Intent.CALMING_STORY, then=Value("story")),
        When(subtype__in=ON_A_SUBJECT, then=Value("topic")),
        default=Value(""),
    )
    theme = Case(When(kind="", then=Value("")), default=_theme(), output_field=CharField())
    rows = (
        replies.alias(calmer=Subquery(calmer))
        .annotate(kind=kind)
        .annotate(theme=theme)
        .values_list("kind", "theme")
        .annotate(times=Count("calmer"), calm=Count("pk", filter=Q(calmer=1)))
        .order_by("-calm", "times", "kind", "theme")
    )
    return [Followed(*row) for row in rows if row[2]]


def _theme() -> Coalesce:
    """The bank entry's theme, or else the resident's own comfort topic that the reply names."""
    entry = BankEntry.objects.filter(key=OuterRef("entry_key")).exclude(theme="")
    topics = ComfortTopic.objects.filter(resident=OuterRef("resident"))
    # With the space, "hens" is not found in "kitchens".
    named = topics.alias(reply=ExpressionWrapper(OuterRef("text"), TextField())).filter(
        reply__icontains=Concat(Value(" "), "topic")
    )
    return Coalesce(Subquery(entry.values("theme")[:1]), Subquery(named.values("topic")[:1]), Value(""))


class Result(StrEnum):
    QUICK = "quick"
    IN_TIME = "in_time"
    WAITING = "waiting"
    LATE = "late"
    LAPSED = "lapsed"
    NEVER = "never"


MISSES = (Result.LATE, Result.LAPSED, Result.NEVER)


@dataclass(frozen=True)
class TierResponse:
    tier: Tier
    results: Counter[str]
    # Of those answered.
    median: timedelta | None
    longest: timedelta | None

    @property
    def missed(self) -> int:
        return sum(self.results[result] for result in MISSES)


def timed(alerts: QuerySet[Alert], now: datetime) -> QuerySet[Any]:
    """Each with its `wait` for a first answer and its `result`."""
    events = AlertEvent.objects.filter(alert=OuterRef("pk"), undone=False)
    # An alert that became urgent is held to the shorter time from then on.
    urgent = events.filter(kind=Kind.SOUNDED_AGAIN, detail=BECAME_URGENT)
    answers = events.filter(kind__in=(Kind.ACKNOWLEDGED, Kind.ATTENDED), at__gte=OuterRef("began"))
    lapses = events.filter(Q(kind=Kind.ESCALATED) | Q(kind=Kind.SOUNDED_AGAIN, detail=NOT_ATTENDED))
    due = Case(*(When(tier=tier, then=F("began") + limit) for tier, limit in IN_TIME.items()))
    halfway = Case(*(When(tier=tier, then=F("began") + limit / 2) for tier, limit in IN_TIME.items()))
    # Going straight to the room and closing the alert in time is an answer too.
    closed_in_time = Case(When(resolved_at__lte=F("due"), then=F("resolved_at")))
    result = Case(
        When(answered=None, due__gte=now, then=Value(Result.WAITING.value)),
        When(answered=None, then=Value(Result.NEVER.value)),
        When(answered__gt=F("due"), then=Value(Result.LATE.value)),
        When(Exists(lapses), then=Value(Result.LAPSED.value)),
        When(answered__lte=halfway, then=Value(Result.QUICK.value)),
        default=Value(Result.IN_TIME.value),
    )
    return (
        alerts.annotate(began=Coalesce(Subquery(urgent.values("at")[:1]), "raised_at"))
        .alias(due=due)
        .alias(answered=Coalesce(Subquery(answers.values("at")[:1]), closed_in_time))
        .annotate(wait=F("answered") - F("began"), result=result)
    )


def response_to(tier: Tier, timed_alerts: QuerySet[Any]) -> TierResponse:
    alerts = timed_alerts.filter(tier=tier).order_by()
    results = Counter(dict(alerts.values_list("result").annotate(Count("pk"))))
    answered = results.total() - results[Result.NEVER] - results[Result.WAITING]
    waits = alerts.exclude(wait=None).order_by("wait").values_list("wait", flat=True)
    middle = list(waits[max(answered - 1, 0) // 2 : answered // 2 + 1])
    return TierResponse(tier, results, sum(middle, timedelta()) / len(middle) if middle else None, waits.last())


def latest_misses(timed_alerts: QuerySet[Any]) -> list[Any]:
    return list(timed_alerts.filter(result__in=MISSES).select_related("resident")[:MISSES_SHOWN])
