"""The records behind one report: the core's `Records` port, answered from the database as its readers may see it.

Restricted messages are never counted or quoted.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import Count as CountRows
from django.db.models import DateTimeField, Exists, ExpressionWrapper, F, Max, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import ExtractHour, TruncDate
from django.utils import timezone

from caregivers import access
from caregivers.alerts.queries import shown_label
from caregivers.assistant.ask.queries import Reader, residents_for
from caregivers.assistant.library.core.answering import find_answer
from caregivers.assistant.library.queries import current_index, ready_documents
from caregivers.assistant.models.library import Passage
from caregivers.assistant.reports.core import records
from caregivers.assistant.reports.core.artifacts import Charter, Kind, Person
from caregivers.assistant.reports.core.charter import BadRequest
from caregivers.assistant.reports.core.records import (
    NIGHT_FROM,
    NIGHT_UNTIL,
    Call,
    Caller,
    Count,
    Grouping,
    Moment,
    Said,
    Talk,
)
from caregivers.assistant.reports.queries import people_among
from caregivers.insights.queries import MISSES, timed
from caregivers.models.screening import BaselineChange
from caregivers.residents.queries import is_online
from companion.core.risk.context import DISTRESSED
from companion.core.tiers import SAFEGUARDING, Tier
from companion.models import Alert, AlertEvent, ComfortTopic, Device, Note, Resident, Turn
from companion.models.conversations import SPOKEN
from companion.runtime import configured
from moderator.models import Circle, Member

MOST_ALERTS = 3000


def covered_alerts(charter: Charter) -> QuerySet[Alert]:
    """A report on a group also covers the calls, from their circles, that were nobody's in particular."""
    residents = [person.id for person in charter.people]
    covered = Q(resident__in=residents)
    if charter.kind is Kind.HANDOVER or len(residents) > 1:
        circles = Member.objects.filter(resident__in=residents).values("circle__conversation")
        covered |= Q(resident=None, conversation__in=circles)
    return Alert.objects.filter(covered)


def alerts_in(charter: Charter) -> QuerySet[Alert]:
    alerts = covered_alerts(charter)
    during = Q(raised_at__range=(charter.start, charter.end))
    if charter.kind is Kind.HANDOVER:
        return alerts.filter(during | Q(resolved_at=None) | Q(resolved_at__range=(charter.start, timezone.now())))
    if charter.kind is Kind.FAMILY:
        disclosures = AlertEvent.objects.filter(turn__restricted=True).values("alert")
        alerts = alerts.exclude(category__in=SAFEGUARDING).exclude(pk__in=disclosures)
    return alerts.filter(during)


def calls_in(charter: Charter, *, with_safeguarding: bool) -> list[Call]:
    alerts = list(timed(alerts_in(charter), timezone.now()).order_by("raised_at", "pk")[: MOST_ALERTS + 1])
    if len(alerts) > MOST_ALERTS:
        raise BadRequest(f"A report can account for at most {MOST_ALERTS:,} alerts. Choose a shorter period.")
    events = defaultdict(list)
    columns = ("alert", "kind", "at", "actor__name", "detail", "turn", "turn__at", "turn__text", "turn__restricted")
    steps = AlertEvent.objects.filter(alert__in=alerts_in(charter), undone=False)
    for event in steps.values(*columns, "turn__pressed_help"):
        events[event["alert"]].append(event)
    return [as_call(alert, events[alert.pk], charter, with_safeguarding) for alert in alerts]


def as_call(alert: Any, events: list[Any], charter: Charter, with_safeguarding: bool) -> Call:
    masked = alert.is_safeguarding and not with_safeguarding
    first = next((event for event in events if event["turn"]), None)
    private = bool(first and first["turn__restricted"])
    readable = first if not masked and (with_safeguarding or not private) else None
    by_button = bool(readable and readable["turn__pressed_help"])
    whose, words = alert.resident_id or _caller(alert), None
    if readable and not by_button and readable["turn__text"].strip():
        words = Said(f"turn:{readable['turn']}", whose, readable["turn__at"], readable["turn__text"])
    call = Call(
        source=f"alert:{alert.pk}",
        resident=whose,
        category="" if masked else alert.category,
        label=shown_label(alert, with_safeguarding),
        urgent=alert.is_immediate,
        at=alert.raised_at,
        state=alert.state,
        closed_at=alert.resolved_at,
        outcome="" if masked else alert.get_outcome_display(),
        note="" if masked else alert.outcome_note.strip(),
        words=words,
        by_button=by_button,
        moments=tuple(Moment(one["kind"], one["at"], one["actor__name"] or "", one["detail"]) for one in events),
        wait=getattr(alert, "wait", None),
        missed=getattr(alert, "result", "") in MISSES,
        masked=masked,
        restricted=with_safeguarding and (alert.is_safeguarding or private),
    )
    # What was said, and what staff wrote on closing the alert, were never marked for the family.
    return replace(call, words=None, note="", moments=()) if charter.kind is Kind.FAMILY else call


def _caller(alert: Alert) -> Caller:
    name = alert.who if alert.caller else alert.who.lower()
    return Caller(name, ", ".join(filter(None, (alert.who, alert.where))))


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


class HomeRecords:
    def __init__(self, charter: Charter, reader: Reader) -> None:
        self.charter, self.period = charter, (charter.start, charter.end)
        self.residents = residents_for(reader).filter(pk__in=[person.id for person in charter.people])
        # A handover is for the whole shift, and a family update leaves the building.
        shared = charter.kind in (Kind.HANDOVER, Kind.FAMILY)
        self.with_safeguarding = not shared and reader is not None and access.handles_safeguarding(reader)
        self.for_family = charter.kind is Kind.FAMILY

    def calls(self) -> Sequence[records.Call]:
        return calls_in(self.charter, with_safeguarding=self.with_safeguarding)

    def notes(self) -> Sequence[records.Note]:
        current = self._readable_notes().filter(amendment=None, written_at__range=self.period)
        rows = current.order_by("written_at", "pk").values_list("pk", "resident", "written_at", "text", "author__name")
        return [
            records.Note(f"note:{pk}", resident, at, text, author or "")
            for pk, resident, at, text, author in rows
            if text.strip()
        ]

    def _readable_notes(self) -> QuerySet[Note]:
        notes = Note.objects.filter(resident__in=self.residents)
        # An amendment may have taken the mark away, so an earlier version is never the family's.
        return notes.filter(for_family=True, amendment=None) if self.for_family else notes

    def said(self, which: records.Talk, most: int) -> Sequence[records.Said]:
        return latest(self.charter, which, most)

    def count(self, by: records.Grouping, which: records.Talk) -> dict[Any, records.Count]:
        return counted_by(self.charter, by, which)

    def reach(self) -> Sequence[records.Reach]:
        tablets = Device.objects.filter(resident__in=self.residents, revoked_at=None).order_by()
        seen, now = dict(tablets.values_list("resident").annotate(Max("seen_at"))), timezone.now()
        said = Turn.objects.filter(resident=OuterRef("pk"), speaker=Turn.Speaker.RESIDENT, restricted=False)
        return [
            records.Reach(
                resident=one.pk,
                away="" if one.presence == Resident.Presence.HERE else one.get_presence_display(),
                chat_on=one.chat_on,
                paired=one.pk in seen,
                online=is_online(seen.get(one.pk), now),
                seen_at=seen.get(one.pk),
                first_spoke_at=one.first_spoke_at,
            )
            for one in self.residents.annotate(first_spoke_at=Subquery(said.values("at")[:1])).defer("imported")
        ]

    def changes(self) -> Sequence[records.Change]:
        rows = BaselineChange.objects.filter(resident__in=self.residents, noticed_at__range=self.period).reverse()
        return [records.Change(one.resident_id, one.noticed_at, one.kind, one.summary) for one in rows]

    def comfort_topics(self) -> Sequence[str]:
        topics = ComfortTopic.objects.filter(resident__in=self.residents)
        if self.for_family:
            # Staff have said of these alone that others may hear of them.
            topics = topics.filter(fit_for_group=True)
        return list(dict.fromkeys(topics.values_list("topic", flat=True)))

    def circles(self) -> Sequence[tuple[datetime, str]]:
        spoke_in = messages(self.charter, records.Talk()).values("conversation")
        circles = Circle.objects.filter(conversation__in=spoke_in).order_by("planned_at")
        return list(circles.values_list("planned_at", "theme__title"))

    def guidance(self, question: str) -> Sequence[records.Guidance]:
        if not question.strip():
            return []
        answer = find_answer(question, current_index(), configured.embedder())
        return [
            records.Guidance(
                f"document:{one.key}", one.passage.title or one.passage.document, one.quote, one.passage.text
            )
            for one in answer.citations
        ]

    def other_residents(self) -> Sequence[Person]:
        return people_among(Resident.objects.exclude(pk__in=[person.id for person in self.charter.people]))

    def texts_of(self, sources: Sequence[str]) -> dict[str, str]:
        keys: dict[str, list[int]] = defaultdict(list)
        for kind, _, key in (source.partition(":") for source in sources):
            keys[kind] += [int(key)] if key.isdecimal() else []
        alerts = covered_alerts(self.charter).filter(Q(resident__in=self.residents) | Q(resident=None))
        callers_words = AlertEvent.objects.filter(alert__in=alerts.filter(resident=None)).values("turn")
        turns = Turn.objects.filter(
            Q(resident__in=self.residents, speaker=Turn.Speaker.RESIDENT) | Q(pk__in=callers_words)
        )
        tables: dict[str, Any] = {
            "turn": turns if self.with_safeguarding else turns.filter(restricted=False),
            "note": self._readable_notes(),
            "document": Passage.objects.filter(document__in=ready_documents()),
        }
        texts = {
            f"{kind}:{pk}": text
            for kind, rows in tables.items()
            for pk, text in rows.filter(pk__in=keys[kind]).values_list("pk", "text")
        }
        for alert in alerts.filter(pk__in=keys["alert"]):
            texts[f"alert:{alert.pk}"] = as_call(alert, [], self.charter, self.with_safeguarding).text
        return texts
