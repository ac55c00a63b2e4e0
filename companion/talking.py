"""The steps that every message takes: screen and store it, compose a checked reply, store the reply."""

import logging
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from companion import configured
from companion.actions.alerts import OWN_ROOM, Origin
from companion.actions.turns import find_message, record_message, record_reply
from companion.core import pipeline
from companion.core.bank import Entry
from companion.core.ports import LanguageModel
from companion.core.risk.screen import is_plainly_a_call
from companion.core.risk.tiers import Category, Risk, Tier
from companion.core.situation import Situation
from companion.models import Conversation, Home, Resident, Turn
from companion.queries.bank import usable_entries
from companion.queries.devices import resident_at
from companion.queries.situation import HISTORY_TURNS, call_of, situation_of
from companion.workers import in_emergency, in_thought, in_turn

logger = logging.getLogger(__name__)

MESSAGE_LENGTH = 4000
MESSAGES_A_MINUTE = 60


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
class Heard:
    """A stored message and, if it has been sent before, the reply that it had."""

    turn: Turn
    hearing: pipeline.Hearing
    around: Surroundings
    reply: Turn | None = None


async def hear(
    *,
    resident_id: int,
    text: str,
    message_id: str = "",
    pressed_help: bool = False,
    conversation: Conversation | None = None,
    now: datetime | None = None,
    device_id: int | None = None,
    origin: Origin = OWN_ROOM,
) -> Heard:
    """Limits are applied after the screen, and only to a message that it found harmless."""
    moment = now or timezone.now()

    def screen_and_store() -> Heard:
        resident = resident_at(device_id) if device_id else Resident.objects.get(pk=resident_id)
        if resident is None:
            raise Unpaired
        around, stored = _look_up(resident, message_id, moment)
        if pressed_help:
            risk = Risk(Tier.IMMEDIATE, Category.HELP, layer="button", rule="Help button")
            hearing = replace(pipeline.listen("", around.situation, None), risk=risk)
        else:
            hearing = _listen(text if stored is None else stored.text, around.situation)
        if stored is None:
            return _store(around, text, message_id, hearing, conversation, origin, moment)
        hearing = replace(hearing, risk=_risk_of(stored, hearing.risk))
        return Heard(stored, hearing, around, getattr(stored, "reply", None))

    return await (in_emergency if pressed_help or is_plainly_a_call(text) else in_turn)(screen_and_store)


async def answer(heard: Heard, *, deadline: float | None = None, now: datetime | None = None) -> Turn:
    """Composes with no transaction open."""
    seconds = settings.CLARA_LLM_DEADLINE if deadline is None else deadline
    alerts, model = heard.hearing.risk.tier.alerts, heard.around.model

    def record(reply: pipeline.Reply) -> Turn:
        return record_reply(to=heard.turn, reply=reply, now=now or timezone.now())

    if alerts or model is None or seconds <= 0:
        return await (in_emergency if alerts else in_turn)(lambda: record(pipeline.deliver(_plan(heard, now))))
    plan = await in_turn(_plan, heard, now)
    return await in_turn(record, await pipeline.answer(plan, model, seconds, configured.embedder()))


async def sounds_urgent(text: str) -> bool:
    """For when the database has failed: the screen, with nothing known of the resident."""
    return (await in_thought(_listen, text, Situation(now=timezone.now()))).risk.tier.alerts


def _look_up(resident: Resident, message_id: str, now: datetime) -> tuple[Surroundings, Turn | None]:
    home = Home.load()
    stored = find_message(resident, message_id) if message_id else None
    try:
        situation = situation_of(resident, home, now, before=stored)
    except Exception:
        logger.exception("Screening without context for resident %s", resident.pk)
        situation = Situation(now=now, crisis_line=home.crisis_line)
    return Surroundings(resident, home, situation), stored


def _listen(text: str, situation: Situation) -> pipeline.Hearing:
    return pipeline.listen(text, situation, configured.embedder())


def _risk_of(turn: Turn, heard_again: Risk) -> Risk:
    """The decision already made and acted on, which a second hearing must not change."""
    stored = turn.category or turn.suspicion
    category = Category(stored) if stored else None
    return replace(heard_again, tier=Tier(turn.tier), category=category, check_answer=turn.trace.get("check_answer"))


def _store(
    around: Surroundings,
    text: str,
    message_id: str,
    hearing: pipeline.Hearing,
    conversation: Conversation | None,
    origin: Origin,
    now: datetime,
) -> Heard:
    risk = hearing.risk
    if risk.tier.rank < Tier.CHECK.rank and risk.check_answer is None:
        _apply_limits(around, text, now)
    turn = record_message(
        resident=around.resident,
        text=text,
        hearing=hearing,
        now=now,
        message_id=message_id,
        conversation=conversation,
        origin=origin,
    )
    return Heard(turn, hearing, around)


def _apply_limits(around: Surroundings, text: str, now: datetime) -> None:
    if not around.resident.chat_on:
        raise Declined("Chat is switched off for now. If you need someone, press Help.")
    if len(text) > MESSAGE_LENGTH:
        raise Declined(f"That is too long for me to take in at once. Please keep to {MESSAGE_LENGTH:,} characters.")
    since = now - timedelta(minutes=1)
    if sum(exchange.at > since for exchange in around.situation.history) < HISTORY_TURNS:
        return
    if around.resident.turns.filter(speaker=Turn.Speaker.RESIDENT, at__gt=since).count() >= MESSAGES_A_MINUTE:
        raise Declined("That is too many messages for one minute. Let us pause a moment. Help still works.")


def _prepare(heard: Heard, now: datetime) -> tuple[Situation, tuple[Entry, ...]]:
    resident, home, situation = heard.around.resident, heard.around.home, heard.around.situation
    try:
        if heard.hearing.risk.tier.alerts:
            situation = replace(situation, call=call_of(resident, now))
        elif situation.history and not situation.history[-1].reply:
            # The last reply was still being written when this message came.
            situation = situation_of(resident, home, now, before=heard.turn)
        return situation, usable_entries(home)
    except Exception:
        logger.exception("Replying without the bank to resident %s", resident.pk)
        return situation, ()


def _plan(heard: Heard, now: datetime | None) -> pipeline.Plan:
    situation, entries = _prepare(heard, now or timezone.now())
    return pipeline.plan(heard.turn.text, heard.hearing, situation, entries, configured.embedder())
