"""The steps that every message takes: screen and store it, compose a checked reply, store the reply.

`companion.core.pipeline` makes the decisions, and `actions` writes them.
"""

import logging
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import DateTimeField
from django.db.models.functions import Coalesce
from django.utils import timezone

from companion import credentials
from companion.alerts.actions import OWN_ROOM, Origin
from companion.chat import remembered
from companion.chat.actions import find_message, record_message, record_reply
from companion.chat.screening import screen_on_arrival
from companion.core import pipeline
from companion.core.entry import Entry
from companion.core.ports import LanguageModel
from companion.core.replies import planning
from companion.core.replies.planning import Plan
from companion.core.situation import Exchange, Situation
from companion.core.tiers import HELP_BUTTON, Category, CheckAnswer, Risk, Tier
from companion.core.understanding.analysis import Analysis
from companion.devices.queries import resident_at
from companion.knowledge.bank import usable_entries
from companion.knowledge.situation import call_of, situation_of
from companion.models import Conversation, Home, Resident, Turn
from companion.models.prepared import Prepared, Slot
from companion.runtime import clock, configured
from companion.runtime.threads import DatabaseThreads, run_model, run_read_only, run_turn_step, run_urgent_step

logger = logging.getLogger(__name__)

MESSAGE_LENGTH = 4000
MESSAGES_A_MINUTE = 60
MINUTE = timedelta(minutes=1)
# A message that claims to be older is stored as this old.
OLDEST_MESSAGE = timedelta(days=7)

# The limit counts by arrival. `oldest` changes no result, but lets the index on `at` be used.
_arrivals = Prepared(
    lambda: (
        Turn.objects.filter(resident=Slot("resident"), speaker=Turn.Speaker.RESIDENT)
        .filter(at__gte=Slot("oldest", DateTimeField))
        .alias(arrived_at=Coalesce("received_at", "at"))
        .filter(arrived_at__gt=Slot("since", DateTimeField), arrived_at__lte=Slot("now", DateTimeField))
        .order_by()
        .values_list("pk")
    )
)


class Declined(Exception):
    """A harmless message that was not taken. The words are fit for the resident to read."""


class Unpaired(Exception):
    """The device has been revoked since its socket opened."""


@dataclass(frozen=True)
class Surroundings:
    resident: Resident
    home: Home
    situation: Situation

    @property
    def model(self) -> LanguageModel | None:
        return configured.model_for(self.home, [self.resident])


@dataclass(frozen=True)
class StoredMessage:
    """A stored message and, if it has been sent before, the reply that it had."""

    turn: Turn
    analysis: Analysis
    around: Surroundings
    reply: Turn | None = None
    # False for words to a circle, which the circle answers.
    needs_reply: bool = True


async def store_message(
    *,
    resident_id: int,
    text: str,
    message_id: str = "",
    pressed_help: bool = False,
    conversation: Conversation | None = None,
    now: datetime | None = None,
    device_id: int | None = None,
    origin: Origin = OWN_ROOM,
    said_at: datetime | None = None,
    on_arrival: Risk | None = None,
) -> StoredMessage:
    """Limits are applied after the screen, and only to a message that it found harmless.

    `on_arrival` is what `screening.screen_on_arrival` made of the message, if the caller has already asked it.
    """

    def screen_and_store() -> StoredMessage:
        resident = resident_at(device_id) if device_id else Resident.objects.get(pk=resident_id)
        if resident is None:
            raise Unpaired
        _follow_clock()
        moment, home = now or timezone.now(), Home.load()
        stored = find_message(resident, message_id) if message_id else None
        around = _surroundings(resident, home, moment, before=stored if stored and stored.text == text else None)
        analysis = _analyse(text, around.situation, pressed_help)
        if stored is None:
            if not analysis.risk.needs_script:
                _apply_limits(around, text, moment)
            stored = store(around, analysis, message_id, moment)
        if stored.text != text and analysis.risk.needs_script:
            # The id was used before for other words. The new id is the same for each resend of these ones.
            stored = store(around, analysis, credentials.digest(f"{message_id} {text}"), moment)
        return _as_first_stored(stored, analysis, around)

    def store(around: Surroundings, analysis: Analysis, stored_id: str, moment: datetime) -> Turn:
        turn = record_message(
            resident=around.resident,
            text=text,
            analysis=analysis,
            now=moment,
            message_id=stored_id,
            conversation=conversation,
            said_at=said_at,
            origin=origin,
        )
        said = Exchange(turn.at, text, analysis.distress, analysis.risk.tier, analysis.risk.category)
        remembered.note_message(around.resident.pk, around.situation.history, said)
        return turn

    if on_arrival is None:
        on_arrival = HELP_BUTTON if pressed_help else await screen_on_arrival(text, resident_id)
    return await threads_for(on_arrival)(screen_and_store)


async def screen_in_context(resident_id: int, text: str) -> Risk:
    """What `store_message` would make of the text. Nothing is stored."""
    around = await run_read_only(
        lambda: _surroundings(Resident.objects.get(pk=resident_id), Home.load(), timezone.now())
    )
    return (await run_model(_analyse, text, around.situation, pressed_help=False)).risk


def threads_for(risk: Risk) -> DatabaseThreads:
    return run_urgent_step if risk.needs_script else run_turn_step


async def answer(stored_message: StoredMessage, *, deadline: float | None = None, now: datetime | None = None) -> Turn:
    """Composes with no transaction open."""
    seconds = settings.CLARA_LLM_DEADLINE if deadline is None else deadline
    alerts = stored_message.analysis.risk.tier.alerts
    # What follows a disclosure often names the person, so it goes to no language model either.
    model = None if stored_message.turn.restricted else stored_message.around.model

    def record(reply: pipeline.Reply) -> Turn:
        return record_reply(to=stored_message.turn, reply=reply, now=now or timezone.now())

    if alerts or model is None or seconds <= 0:
        return await (run_urgent_step if alerts else run_turn_step)(
            lambda: record(pipeline.deliver(_plan(stored_message, now)))
        )
    plan = await run_turn_step(_plan, stored_message, now)
    return await run_turn_step(record, await pipeline.answer(plan, model, seconds, configured.hearing()))


def _follow_clock() -> None:
    try:
        clock.follow_if_just_set_back()
    except Exception:
        logger.exception("Storing a message without first moving stored times with the clock")


def _surroundings(resident: Resident, home: Home, now: datetime, before: Turn | None = None) -> Surroundings:
    try:
        situation = situation_of(resident, home, now, before=before)
    except Exception:
        logger.exception("Screening without context for resident %s", resident.pk)
        situation = Situation(now=now, crisis_line=home.crisis_line)
    return Surroundings(resident, home, situation)


def _analyse(text: str, situation: Situation, pressed_help: bool) -> Analysis:
    if pressed_help:
        return replace(pipeline.analyse("", situation, None), risk=HELP_BUTTON)
    return pipeline.analyse(text, situation, configured.hearing(), configured.embedder())


def _as_first_stored(turn: Turn, analysis: Analysis, around: Surroundings) -> StoredMessage:
    """A message that was sent before keeps the decision that was acted on then, and the reply that it had."""
    # Only a turn that was found, and not one that was just made, comes with its reply loaded.
    if not Turn.reply.is_cached(turn):
        return StoredMessage(turn, analysis, around)
    stored = turn.category or turn.suspicion
    category = Category(stored) if stored else None
    answer = CheckAnswer(turn.check_answer) if turn.check_answer else None
    risk = replace(analysis.risk, tier=Tier(turn.tier), category=category, check_answer=answer)
    return StoredMessage(turn, replace(analysis, risk=risk), around, getattr(turn, "reply", None))


def _apply_limits(around: Surroundings, text: str, now: datetime) -> None:
    if not around.resident.chat_on:
        raise Declined("Chat is switched off for now. If you need someone, press Help.")
    if len(text) > MESSAGE_LENGTH:
        raise Declined(f"That is too long for me to take in at once. Please keep to {MESSAGE_LENGTH:,} characters.")
    arrived = _arrivals(resident=around.resident.pk, oldest=now - OLDEST_MESSAGE - MINUTE, since=now - MINUTE, now=now)
    if len(arrived) >= MESSAGES_A_MINUTE:
        raise Declined("That is too many messages for one minute. Let us pause a moment. Help still works.")


def _prepare(stored_message: StoredMessage, now: datetime) -> tuple[Situation, tuple[Entry, ...]]:
    resident, home, situation = (
        stored_message.around.resident,
        stored_message.around.home,
        stored_message.around.situation,
    )
    try:
        if stored_message.analysis.risk.tier.alerts:
            situation = replace(situation, call=call_of(resident, now))
        elif situation.history and not situation.history[-1].reply:
            # The last reply was still being written when this message came.
            situation = situation_of(resident, home, now, before=stored_message.turn)
        return situation, usable_entries(home)
    except Exception:
        logger.exception("Replying without the bank to resident %s", resident.pk)
        return situation, ()


def _plan(stored_message: StoredMessage, now: datetime | None) -> Plan:
    situation, entries = _prepare(stored_message, now or timezone.now())
    return planning.plan(stored_message.turn.text, stored_message.analysis, situation, entries, configured.embedder())
