"""What residents said that needs no call, but that staff should know."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Case, Count, Max, OuterRef, QuerySet, Subquery, When
from django.utils import timezone

from caregivers import access
from caregivers.models import User
from companion.core.tiers import CheckAnswer, Tier
from companion.models import Resident, Turn
from companion.models.fields import categories

KEPT_FOR = timedelta(days=7)


@dataclass(frozen=True)
class HandoverNote:
    """All that one resident has said of one matter."""

    resident: Resident
    category: str
    times: int
    last_at: datetime
    last_turn: int
    # Newest first, each wording once.
    words: list[str]

    @property
    def label(self) -> str:
        return dict(categories()).get(self.category, "Clara was unsure")

    @property
    def suspected(self) -> bool:
        """A danger that Clara could not be sure of. What she suspected is not shown, so it has no category."""
        return not self.category


def waiting_turns(user: User) -> QuerySet[Turn]:
    since = timezone.now() - KEPT_FOR
    return access.turns_for(user).filter(
        speaker=Turn.Speaker.RESIDENT, at__gte=since, tier=Tier.NOTE.value, handover_tick=None
    )


def waiting_matters(user: User, residents: QuerySet[Resident]) -> list[dict[str, Any]]:
    """A row for each resident and category: suspected dangers first, then the newest."""
    turns = waiting_turns(user).filter(resident__in=residents).order_by()
    rows = turns.values("resident", "category").annotate(times=Count("pk"), last_at=Max("at"), last_turn=Max("pk"))
    return sorted(map(dict, rows), key=lambda row: (not row["category"], row["last_at"]), reverse=True)


def handover_notes(user: User, matters: Iterable[dict[str, Any]]) -> list[HandoverNote]:
    """The words for one page of `waiting_matters`."""
    matters = list(matters)
    residents = access.residents_for(user).select_related("unit").in_bulk({row["resident"] for row in matters})
    words = _words(user, list(residents))
    return [
        HandoverNote(
            **{**row, "resident": residents[row["resident"]]}, words=list(words[row["resident"], row["category"]])
        )
        for row in matters
        if row["resident"] in residents
    ]


def _words(user: User, resident_ids: list[int]) -> dict[tuple[int, str], dict[str, None]]:
    # After a check the noted turn may be just "No": staff need the words that were in doubt.
    doubts = access.turns_for(user).filter(
        resident=OuterRef("resident"),
        speaker=Turn.Speaker.RESIDENT,
        at__lte=OuterRef("at"),
        conversation=OuterRef("conversation"),
        tier=Tier.CHECK.value,
        suspicion=OuterRef("suspicion"),
    )
    doubt = Case(When(check_answer=CheckAnswer.NO, then=Subquery(doubts.order_by("-at").values("text")[:1])))
    turns = waiting_turns(user).filter(resident__in=resident_ids).annotate(doubt=doubt)
    words: dict[tuple[int, str], dict[str, None]] = defaultdict(dict)
    for row in turns.order_by("-at", "-pk").values("resident", "category", "text", "doubt"):
        for said in filter(None, (row["doubt"], row["text"])):
            words[row["resident"], row["category"]][said] = None
    return words
