"""What residents ask again, and what Clara said before they sounded calmer."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import (
    Case,
    Count,
    Exists,
    ExpressionWrapper,
    F,
    Max,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Value,
    When,
)
from django.db.models.fields import CharField, TextField
from django.db.models.functions import Coalesce, Concat

from companion.core.choosing.chat import ON_A_SUBJECT
from companion.core.risk.context import DISTRESSED
from companion.core.risk.tiers import Tier
from companion.core.vocabulary import Intent, Source
from companion.models import BankEntry, ComfortTopic, Turn

NEARBY = timedelta(minutes=10)
# Well clear of distress, so that a slight easing is not called calm.
SETTLED = DISTRESSED / 2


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
