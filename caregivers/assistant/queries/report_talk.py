"""Residents' own messages, as a report counts and quotes them. Restricted ones are never among them."""

import re
from datetime import timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import Count as CountRows
from django.db.models import DateTimeField, Exists, ExpressionWrapper, F, OuterRef, Q, QuerySet
from django.db.models.functions import ExtractHour, TruncDate

from caregivers.assistant.core.reports.artifacts import Charter
from caregivers.assistant.core.reports.records import NIGHT_FROM, NIGHT_UNTIL, Count, Grouping, Said, Talk
from caregivers.queries.speech import SPOKEN
from companion.core.risk.context import DISTRESSED
from companion.core.risk.tiers import Tier
from companion.models import Turn


def messages(charter: Charter, which: Talk) -> QuerySet[Turn]:
    residents = [person.id for person in charter.people if which.resident in (None, person.id)]
    turns = Turn.objects.filter(SPOKEN, resident__in=residents, restricted=False).exclude(text="")
    turns = turns.filter(at__range=which.between or (charter.start, charter.end))
    if which.distressed:
        turns = turns.filter(distress__gte=DISTRESSED)
    if which.at_night:
        turns = turns.alias(hour=ExtractHour("at", tzinfo=ZoneInfo(charter.zone)))
        turns = turns.filter(Q(hour__gte=NIGHT_FROM) | Q(hour__lt=NIGHT_UNTIL))
    if which.subject:
        turns = turns.filter(reply__subtype=which.subject)
    if which.containing:
        # Written for both databases: PostgreSQL has no \b.
        options = (re.escape(word.rstrip("*")) + ("" if word.endswith("*") else r"(\W|$)") for word in which.containing)
        turns = turns.filter(text__iregex=rf"(^|\W)({'|'.join(options)})")
    return _waiting(turns) if which.waiting else turns


def latest(charter: Charter, which: Talk, most: int) -> list[Said]:
    rows = messages(charter, which).order_by("-at", "-pk").values_list("pk", "resident", "at", "text")[:most]
    return [Said(f"turn:{pk}", resident, at, text) for pk, resident, at, text in list(rows)[::-1]]


def counted_by(charter: Charter, by: Grouping, which: Talk) -> dict[Any, Count]:
    zone = ZoneInfo(charter.zone)
    group = {
        "resident": F("resident"),
        "day": TruncDate("at", tzinfo=zone),
        "hour": ExtractHour("at", tzinfo=zone),
        "night": TruncDate(ExpressionWrapper(F("at") - timedelta(hours=12), DateTimeField()), tzinfo=zone),
        "subject": F("reply__subtype"),
    }[by]
    rows = messages(charter, which).order_by().values(group=group)
    counts = rows.annotate(said=CountRows("pk"), distressed=CountRows("pk", filter=Q(distress__gte=DISTRESSED)))
    return {row["group"]: Count(row["said"], row["distressed"]) for row in counts}


def _waiting(turns: QuerySet[Turn]) -> QuerySet[Turn]:
    """After a check the noted message may be just "No", so the words that were in doubt stand in for it."""
    alike = Turn.objects.filter(
        conversation=OuterRef("conversation"), category=OuterRef("category"), suspicion=OuterRef("suspicion")
    )
    noted = Q(tier=Tier.NOTE, handover_tick=None)
    declined = Q(Exists(alike.filter(noted, at__gte=OuterRef("at"))), tier=Tier.CHECK)
    return turns.filter(declined | (noted & ~Q(Exists(alike.filter(tier=Tier.CHECK, at__lte=OuterRef("at"))))))
