"""A circle conducted by another program, which sends the whole conversation with each request."""

import time
from dataclasses import dataclass, replace
from typing import NamedTuple
from uuid import NAMESPACE_OID, uuid5

from django.db import transaction
from django.utils import timezone

from companion.chat import turns
from companion.chat.screening import screen_on_arrival
from companion.core.text.plain import fold_name
from companion.core.tiers import Risk
from companion.models import Turn
from companion.runtime.threads import run_in_database, run_read_only
from moderator.core import state as core
from moderator.core.companions import companion_named
from moderator.core.moves import FacilitatorRequest, Move
from moderator.core.vocabulary import Role
from moderator.lines import record_move, record_words
from moderator.models import Circle, Line, Member
from moderator.queries import lines_of, state_of
from moderator.turns import compose, model_of, screen_guest, store_guest_message, store_member_message, store_or_sound

# The other program keeps the time.
NO_TIME_LIMIT = 10**7


@dataclass(frozen=True)
class Relayed:
    role: Role
    name: str
    text: str
    number: int


class Matched(NamedTuple):
    said: Relayed
    member: Member | None
    # None until it has been stored.
    line: Line | None


async def next_line(
    circle: Circle, history: list[Relayed], request: FacilitatorRequest, target: str = ""
) -> tuple[str, Move, int]:
    """Stores what is new, then returns the moderator's text, its move and how many hooks there are."""
    lines = await _catch_up(circle, history)
    started = time.monotonic()
    state = _as_told(await run_in_database(state_of, circle, timezone.now(), lines or None), history)
    everyone: tuple[core.Member | core.Companion, ...] = (*state.members, *state.companions)
    called = next((one.key for one in everyone if fold_name(one.name) == fold_name(target)), "")
    model = await run_in_database(model_of, circle)
    made = await compose(state, replace(request, call_on=called, speak=True), model, started)
    await run_in_database(_record, circle, made)
    hooks = sum(len(line.assessment.hooks) for line in state.lines if line.assessment)
    return made["written"] or made["move"].text, made["move"], hooks


def _as_told(state: core.Circle, history: list[Relayed]) -> core.Circle:
    agents = (companion_named(said.name) for said in history if said.role is Role.COMPANION)
    spoke = {line.speaker for line in state.turns}
    return replace(
        state,
        members=tuple(replace(member, present=member.present or member.key in spoke) for member in state.members),
        companions=tuple(dict.fromkeys((*state.companions, *agents))),
        lines=tuple(line for line in state.lines if not (line.move and line.move.ends)),
        minutes=NO_TIME_LIMIT,
    )


async def _catch_up(circle: Circle, history: list[Relayed]) -> list[Line]:
    """A stored line for each turn. The new ones are stored in order, so a call among them hurries them all."""
    new = [turn for turn in await _match(circle, history) if turn.line is None and turn.said.role is Role.RESIDENT]
    worst, caller, message_id = Risk(), None, ""
    for said, member, _ in new:
        risk = await screen_on_arrival(said.text, member.resident_id if member else None)
        if risk.tier.rank > worst.tier.rank:
            worst, caller, message_id = risk, member, _message_id(circle, said)

    async def store_new_turns() -> list[Line]:
        found = [
            line or await (_hear(circle, member, said, worst) if member else _note(circle, said))
            for said, member, line in await _match(circle, history)
        ]
        return [line for line in found if line]

    return await store_or_sound(circle, caller, worst, message_id, store_new_turns)


async def _match(circle: Circle, history: list[Relayed]) -> list[Matched]:
    """By speaker and words, so that a reused number hides nothing new."""
    unmatched = await run_read_only(lines_of, circle)
    members = await run_read_only(lambda: list(circle.members.select_related("resident")))
    matched = []
    for said in sorted(history, key=lambda said: said.number):
        member = _member_named(said.name, members) if said.role is Role.RESIDENT else None
        line = next((line for line in unmatched if _is(line, said, member)), None)
        if line:
            unmatched.remove(line)
        matched.append(Matched(said, member, line))
    return matched


def _message_id(circle: Circle, said: Relayed) -> str:
    return str(uuid5(NAMESPACE_OID, f"{circle.pk} {said.number} {said.text}"))


def _member_named(name: str, members: list[Member]) -> Member | None:
    """None for a name that two members share: a guess could file one person's words under the other."""

    def names(member: Member) -> set[str]:
        resident = member.resident
        return {fold_name(known) for known in (resident.name, resident.first_name, str(resident), resident.record_id)}

    named = [member for member in members if fold_name(name) in names(member)]
    return named[0] if len(named) == 1 else None


def _is(line: Line, said: Relayed, member: Member | None) -> bool:
    if line.turn is None or line.turn.text != said.text or line.member != member:
        return False
    same_speaker = line.turn.speaker == _speaker(said) and (
        said.role is Role.MODERATOR or line.turn.speaker_name == said.name
    )
    return member is not None or same_speaker


def _speaker(said: Relayed) -> str:
    return Turn.Speaker.GUEST if said.role is Role.RESIDENT else said.role.value


async def _hear(circle: Circle, member: Member, said: Relayed, worst: Risk) -> Line | None:
    member.circle = circle
    try:
        heard = await store_member_message(
            member=member, text=said.text, message_id=_message_id(circle, said), on_arrival=worst
        )
    except turns.Declined:
        # It was screened and found harmless, and the turns after it must still be.
        return None
    return await run_in_database(Line.objects.select_related("turn", "member").filter(turn=heard.turn).first)


async def _note(circle: Circle, said: Relayed) -> Line:
    if said.role is Role.RESIDENT:
        return await store_guest_message(
            circle=circle, name=said.name, text=said.text, analysis=await screen_guest(said.text)
        )
    return await run_in_database(_store_ai_line, circle, said)


@transaction.atomic
def _store_ai_line(circle: Circle, said: Relayed) -> Line:
    spoken = Turn.objects.filter(conversation=circle.conversation_id)
    turn = Turn.objects.create(
        conversation_id=circle.conversation_id,
        speaker=_speaker(said),
        speaker_name=said.name,
        text=said.text,
        # The other program has heard everything, so its voices may repeat a disclosure at any time. Clara's do not.
        restricted=spoken.filter(restricted=True).exists(),
    )
    return record_words(circle=circle, member=None, turn=turn, assessment=None)


@transaction.atomic
def _record(circle: Circle, made: dict) -> None:
    # The caller has its answer whatever else has happened, so it is stored against the circle as it now is.
    record_move(circle=Circle.objects.select_for_update().get(pk=circle.pk), **made)
