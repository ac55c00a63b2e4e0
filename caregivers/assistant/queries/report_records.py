"""The records behind one report: the core's `Records` port, answered from the database."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db.models import Max, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from caregivers import access
from caregivers.assistant.core.answering import find_answer
from caregivers.assistant.core.reports import records
from caregivers.assistant.core.reports.artifacts import Charter, Kind, Person
from caregivers.assistant.models.library import Passage
from caregivers.assistant.queries import report_alerts, report_talk
from caregivers.assistant.queries.library import current_index, ready_documents
from caregivers.assistant.queries.records import Reader, residents_for
from caregivers.assistant.queries.reports import people_among
from caregivers.models.screening import BaselineChange
from caregivers.queries.today import is_online
from companion import configured
from companion.models import AlertEvent, ComfortTopic, Device, Note, Resident, Turn
from moderator.models import Circle


class HomeRecords:
    def __init__(self, charter: Charter, reader: Reader) -> None:
        self.charter, self.period = charter, (charter.start, charter.end)
        self.residents = residents_for(reader).filter(pk__in=[person.id for person in charter.people])
        # A handover is for the whole shift, and a family update leaves the building.
        shared = charter.kind in (Kind.HANDOVER, Kind.FAMILY)
        self.with_safeguarding = not shared and reader is not None and access.handles_safeguarding(reader)
        self.for_family = charter.kind is Kind.FAMILY

    def calls(self) -> Sequence[records.Call]:
        return report_alerts.calls_in(self.charter, with_safeguarding=self.with_safeguarding)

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
        return report_talk.latest(self.charter, which, most)

    def count(self, by: records.Grouping, which: records.Talk) -> dict[Any, records.Count]:
        return report_talk.counted_by(self.charter, by, which)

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
        spoke_in = report_talk.messages(self.charter, records.Talk()).values("conversation")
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
        alerts = report_alerts.covered_alerts(self.charter).filter(Q(resident__in=self.residents) | Q(resident=None))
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
            texts[f"alert:{alert.pk}"] = report_alerts.as_call(alert, [], self.charter, self.with_safeguarding).text
        return texts
