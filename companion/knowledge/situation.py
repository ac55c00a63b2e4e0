"""Gathering what Clara knows into the values that the core reads."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db.models import BigIntegerField, DateTimeField, Q, QuerySet

from companion.core import situation as core
from companion.core.subtypes import Subtype
from companion.core.tiers import CallStatus, Category, Tier
from companion.core.vocabulary import Intent
from companion.knowledge.queries import approved_memories
from companion.models import (
    Alert,
    AvoidedTopic,
    Check,
    ComfortTopic,
    Home,
    KeyPerson,
    Note,
    Resident,
    TriggerPhrase,
    Turn,
)
from companion.models.knowledge import Answer
from companion.models.prepared import Prepared, Slot

HISTORY_TURNS = 20
HISTORY_AGE = timedelta(hours=3)
NOTES_FOR_CLARA = 12


_WHOSE = Slot("resident")
_EXCHANGE = (
    *("at", "text", "distress", "tier", "category", "suspicion", "restricted"),
    *("reply__text", "reply__intent", "reply__subtype", "reply__entry_key"),
)

_key_people = Prepared(lambda: KeyPerson.objects.filter(resident=_WHOSE).values_list("name", "relation", "living"))
_avoided_topics = Prepared(lambda: AvoidedTopic.objects.filter(resident=_WHOSE).values_list("topic"))
_comfort_topics = Prepared(lambda: ComfortTopic.objects.filter(resident=_WHOSE).values_list("topic"))
_notes = Prepared(
    lambda: Note.objects.filter(resident=_WHOSE, for_clara=True, amendment=None).values_list("text")[:NOTES_FOR_CLARA]
)
_answers = Prepared(lambda: Answer.objects.filter(resident=_WHOSE))
_memories = Prepared(lambda: approved_memories().filter(resident=_WHOSE).values_list("pk", "text", "title"))
_trigger_phrases = Prepared(lambda: TriggerPhrase.objects.values_list("phrase", "category"))
_pending_check = Prepared(lambda: Check.objects.filter(resident=_WHOSE).values_list("category"))
_open_alerts = Prepared(lambda: Alert.objects.filter(resident=_WHOSE, resolved_at=None).order_by())
_history = Prepared(
    lambda: _newest_first(Q(resident=_WHOSE, at__gte=Slot("since", DateTimeField), pk__lt=Slot("before"))).values_list(
        *_EXCHANGE
    )[:HISTORY_TURNS]
)


def situation_of(resident: Resident, home: Home, now: datetime, before: Turn | None = None) -> core.Situation:
    """With `before`, the history stops short of that stored message."""
    return core.Situation(
        now=home.local_time(now),
        person=person_of(resident),
        home_name=home.name,
        crisis_line=home.crisis_line,
        trigger_phrases=trigger_phrases(),
        history=history_of(resident, now, before),
        call=call_of(resident, now),
        pending_check=pending_check_of(resident),
    )


def pending_check_of(resident: Resident) -> Category | None:
    return next((Category(category) for (category,) in _pending_check(resident=resident.pk)), None)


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
    whose = resident.pk
    return core.Person(
        preferred_name=resident.name,
        endearment=resident.endearment,
        room=resident.room,
        orientation=resident.orientation,
        poor_sight=resident.poor_sight,
        poor_hearing=resident.poor_hearing,
        can_use_bell=resident.can_use_bell,
        key_people=tuple(core.KeyPerson(*row) for row in _key_people(resident=whose)),
        avoided_topics=tuple(topic for (topic,) in _avoided_topics(resident=whose)),
        comfort_topics=tuple(topic for (topic,) in _comfort_topics(resident=whose)),
        notes=tuple(text for (text,) in _notes(resident=whose)),
        answers=tuple(core.Answer(row.pk, row.text, row.wordings, row.expires_at) for row in _answers(resident=whose)),
        memories=tuple(core.Memory(*row) for row in _memories(resident=whose)),
    )


def trigger_phrases() -> tuple[core.TriggerPhrase, ...]:
    return tuple(core.TriggerPhrase(phrase, Category(category)) for phrase, category in _trigger_phrases())


def history_of(resident: Resident, now: datetime, before: Turn | None = None) -> tuple[core.Exchange, ...]:
    stop = before.pk if before else BigIntegerField.MAX_BIGINT
    return _exchanges(_history(resident=resident.pk, since=now - HISTORY_AGE, before=stop))


def histories_before(turns: Sequence[Turn]) -> list[tuple[core.Exchange, ...]]:
    """What each of these messages followed at the time, in one query."""
    spans = [Q(resident=turn.resident_id, at__range=(turn.at - HISTORY_AGE, turn.at)) for turn in turns]
    rows = list(_newest_first(Q(*spans, _connector=Q.OR)).values_list("pk", "resident", *_EXCHANGE)) if spans else []

    def led_to(turn: Turn, pk: int, resident_id: int, at: datetime) -> bool:
        return resident_id == turn.resident_id and pk < turn.pk and at >= turn.at - HISTORY_AGE

    return [_exchanges([row[2:] for row in rows if led_to(turn, *row[:3])][:HISTORY_TURNS]) for turn in turns]


def _newest_first(said: Q) -> QuerySet[Turn]:
    return Turn.objects.filter(said, speaker=Turn.Speaker.RESIDENT).order_by("-at", "-pk")


def _exchanges(newest_first: Sequence[tuple[Any, ...]]) -> tuple[core.Exchange, ...]:
    return tuple(
        core.Exchange(
            at=at,
            text=text,
            distress=distress,
            tier=Tier(tier),
            category=Category(category or suspicion) if category or suspicion else None,
            reply=reply or "",
            intent=Intent(intent) if intent else None,
            subtype=Subtype.from_stored(subtype),
            entry_key=key or "",
            restricted=restricted,
        )
        for at, text, distress, tier, category, suspicion, restricted, reply, intent, subtype, key in newest_first[::-1]
    )


def call_of(resident: Resident, now: datetime) -> core.Call | None:
    """The open alert that the resident most needs to hear about."""
    return call_among(_open_alerts(resident=resident.pk), now)


def call_among(alerts: Iterable[Alert], now: datetime) -> core.Call | None:
    calls = [
        core.Call(
            Category(alert.category),
            Tier(alert.tier),
            alert.call_status(now),
            alert.responder.first_name if alert.responder else "",
            alert.sounded_at,
        )
        for alert in alerts
    ]
    call = max(calls, key=_news, default=None)
    # A promise to come about a lesser matter must not hide that a graver call has reached nobody.
    gravest = max((one for one in calls if one.status != CallStatus.ATTENDED), key=_gravity, default=None)
    return gravest if gravest and gravest.status == CallStatus.UNREACHED else call


def _gravity(call: core.Call) -> tuple[int, bool]:
    return call.tier.rank, call.status != CallStatus.UNREACHED


def _news(call: core.Call) -> tuple[bool, bool, int, bool]:
    """Someone on the way is coming to the resident, whichever of their alerts was answered."""
    status = call.status
    return status != CallStatus.ATTENDED, status == CallStatus.COMING, call.tier.rank, status == CallStatus.ASKED
