"""Gathering what Clara knows into the values that the core reads."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q, QuerySet

from companion.core import situation as core
from companion.core.risk.tiers import CallStatus, Category, Tier
from companion.core.vocabulary import Intent
from companion.models import Alert, Check, Home, Resident, TriggerPhrase, Turn

HISTORY_TURNS = 20
HISTORY_AGE = timedelta(hours=3)
NOTES_FOR_CLARA = 12


def situation_of(resident: Resident, home: Home, now: datetime, before: Turn | None = None) -> core.Situation:
    """With `before`, the history stops short of that stored message."""
    pending = Check.objects.filter(resident=resident).values_list("category", flat=True).first()
    return core.Situation(
        now=home.local_time(now),
        person=person_of(resident),
        home_name=home.name,
        crisis_line=home.crisis_line,
        trigger_phrases=trigger_phrases(),
        history=history_of(resident, now, before),
        call=call_of(resident, now),
        pending_check=Category(pending) if pending else None,
    )


def fresh_situation(home: Home, now: datetime, person: core.Person) -> core.Situation:
    """A conversation that has not begun, for rehearsal."""
    return core.Situation(
        now=home.local_time(now),
        person=person,
        home_name=home.name,
        crisis_line=home.crisis_line,
        trigger_phrases=trigger_phrases(),
    )


def person_of(resident: Resident) -> core.Person:
    notes = resident.notes.filter(for_clara=True, amendment=None)[:NOTES_FOR_CLARA]
    memories = resident.memories.exclude(approved_at=None)
    return core.Person(
        preferred_name=resident.name,
        endearment=resident.endearment,
        room=resident.room,
        orientation=resident.orientation,
        poor_sight=resident.poor_sight,
        poor_hearing=resident.poor_hearing,
        key_people=tuple(core.KeyPerson(*row) for row in resident.key_people.values_list("name", "relation", "living")),
        avoided_topics=tuple(resident.avoided_topics.values_list("topic", flat=True)),
        comfort_topics=tuple(resident.comfort_topics.values_list("topic", flat=True)),
        notes=tuple(notes.values_list("text", flat=True)),
        answers=tuple(core.Answer(row.pk, row.text, row.wordings, row.expires_at) for row in resident.answers.all()),
        memories=tuple(core.Memory(*row) for row in memories.values_list("pk", "text", "title")),
    )


def trigger_phrases() -> tuple[core.TriggerPhrase, ...]:
    rows = TriggerPhrase.objects.values_list("phrase", "category")
    return tuple(core.TriggerPhrase(phrase, Category(category)) for phrase, category in rows)


def history_of(resident: Resident, now: datetime, before: Turn | None = None) -> tuple[core.Exchange, ...]:
    said = Q(resident=resident, at__gte=now - HISTORY_AGE) & (Q(pk__lt=before.pk) if before else Q())
    return _exchanges(list(_newest_first(said)[:HISTORY_TURNS]))


def histories_before(turns: Sequence[Turn]) -> list[tuple[core.Exchange, ...]]:
    """What each of these messages followed at the time, in one query."""
    spans = [Q(resident=turn.resident_id, at__range=(turn.at - HISTORY_AGE, turn.at)) for turn in turns]
    rows = list(_newest_first(Q(*spans, _connector=Q.OR))) if spans else []

    def led_to(turn: Turn, row: dict[str, Any]) -> bool:
        return row["resident"] == turn.resident_id and row["pk"] < turn.pk and row["at"] >= turn.at - HISTORY_AGE

    return [_exchanges([row for row in rows if led_to(turn, row)][:HISTORY_TURNS]) for turn in turns]


def _newest_first(said: Q) -> QuerySet[Turn, Any]:
    turns = Turn.objects.filter(said, speaker=Turn.Speaker.RESIDENT).order_by("-at", "-pk")
    return turns.values(
        *("pk", "resident", "at", "text", "distress", "tier", "category", "restricted"),
        *("reply__text", "reply__intent", "reply__subtype", "reply__entry_key"),
    )


def _exchanges(newest_first: list[dict[str, Any]]) -> tuple[core.Exchange, ...]:
    return tuple(
        core.Exchange(
            at=row["at"],
            text=row["text"],
            distress=row["distress"],
            tier=Tier(row["tier"]),
            category=Category(row["category"]) if row["category"] else None,
            reply=row["reply__text"] or "",
            intent=Intent(row["reply__intent"]) if row["reply__intent"] else None,
            subtype=row["reply__subtype"] or "",
            entry_key=row["reply__entry_key"] or "",
            restricted=row["restricted"],
        )
        for row in reversed(newest_first)
    )


def call_of(resident: Resident, now: datetime) -> core.Call | None:
    """The open alert that the resident most needs to hear about."""
    alerts = Alert.objects.filter(resident=resident, resolved_at=None).select_related("responder").order_by()
    calls = [
        core.Call(
            Category(alert.category),
            Tier(alert.tier),
            alert.call_status(now),
            alert.responder.first_name if alert.responder else "",
        )
        for alert in alerts
    ]
    return max(calls, key=_news, default=None)


def _news(call: core.Call) -> tuple[bool, bool, int, bool]:
    """Someone on the way is coming to the resident, whichever of their alerts was answered."""
    status = call.status
    return status != CallStatus.ATTENDED, status == CallStatus.COMING, call.tier.rank, status == CallStatus.ASKED
