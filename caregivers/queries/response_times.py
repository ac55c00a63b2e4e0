"""How long alerts waited for a person, read from their events."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce

from companion.actions.alerts import BECAME_URGENT, NOT_ATTENDED, UNANSWERED
from companion.core.risk.tiers import Tier
from companion.models import Alert, AlertEvent

Kind = AlertEvent.Kind

# When an unanswered alert goes to the nurse.
IN_TIME = {tier: waits[Alert.Reach.UNIT] for tier, waits in UNANSWERED.items()}
MISSES_SHOWN = 20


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
