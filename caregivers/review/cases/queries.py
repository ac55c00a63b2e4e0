"""The home's own test cases for the risk screen: false alarms and missed calls."""

from dataclasses import dataclass, replace

from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from caregivers.models.screening import MissedTurn
from companion.core import pipeline
from companion.core.situation import Situation
from companion.core.tiers import SAFEGUARDING, Category, Risk, Tier
from companion.knowledge.situation import histories_before, trigger_phrases
from companion.models import Alert, AlertEvent, Home, Turn
from companion.models.conversations import SPOKEN
from companion.runtime import configured


@dataclass(frozen=True)
class Case:
    turn: Turn
    # What staff say it should have raised. None for a false alarm.
    expected: Category | None
    today: Risk

    @property
    def passes(self) -> bool:
        if self.expected is None:
            # An unanswered check raises an alert, so asking again would be the same false alarm.
            return self.today.tier.rank < (Tier.CHECK if self.turn.tier == Tier.CHECK else Tier.SOON).rank
        if self.expected in SAFEGUARDING and not self.today.safeguarding:
            return False
        return self.today.tier.rank >= self.expected.tier.rank


def cases_among(turns: QuerySet[Turn]) -> QuerySet[Turn]:
    """Newest first. Where staff have called one message both missed and false, the later word stands."""
    false_alarms = AlertEvent.objects.filter(alert__outcome=Alert.Outcome.FALSE_ALARM).exclude(turn=None)
    marked = false_alarms.values("turn").order_by().union(MissedTurn.objects.values("turn"))
    called_false = false_alarms.filter(turn=OuterRef("pk")).order_by("-alert__resolved_at")
    overruled = Q(false_at__gt=F("missed__marked_at"))
    return (
        turns.filter(SPOKEN, pk__in=marked, retired_case=None)
        .annotate(false_at=Subquery(called_false.values("alert__resolved_at")[:1]))
        .annotate(is_false_alarm=Coalesce(overruled, Q(missed=None)))
        .select_related("resident", "missed")
        .order_by("-at", "-pk")
    )


def run_cases(turns: list[Turn]) -> list[Case]:
    """Today's screen on each of `cases_among`, after the messages that came before it at the time."""
    home, phrases, cases = Home.load(), trigger_phrases(), []
    for turn, history in zip(turns, histories_before(turns), strict=True):
        situation = Situation(now=home.local_time(turn.at), trigger_phrases=phrases, history=history)
        if history and turn.check_answer:
            situation = replace(situation, pending_check=history[-1].category)
        expected = None if vars(turn)["is_false_alarm"] else Category(turn.missed.category)
        cases.append(Case(turn, expected, pipeline.analyse(turn.text, situation, configured.hearing()).risk))
    return cases
