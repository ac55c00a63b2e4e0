"""A circle conducted by another program, which sends the whole conversation with each request."""

import time
from dataclasses import dataclass, replace
from uuid import NAMESPACE_OID, uuid5

from django.db import transaction
from django.utils import timezone

from companion import configured, talking
from companion.actions.alerts import raise_alert
from companion.core import pipeline
from companion.core.risk.tiers import SAFEGUARDING
from companion.core.situation import Person
from companion.models import Home, Turn
from companion.queries.situation import fresh_situation
from companion.workers import in_database, in_thought
from moderator.actions.lines import record_move, record_words
from moderator.core import state as core
from moderator.core.assessing import assess
from moderator.core.companions import companion_named
from moderator.core.moves import Move, Request
from moderator.core.turns import Assessment
from moderator.core.vocabulary import Role
from moderator.models import Circle, Line, Member
from moderator.queries.state import guest_key, lines_of, state_of
from moderator.talking import compose, hear_member, model_of

# The other program keeps the time.
NO_TIME_LIMIT = 10**7


@dataclass(frozen=True)
class Relayed:
    role: Role
    name: str
    text: str
    number: int


async def next_line(
    circle: Circle, history: list[Relayed], request: Request, target: str = ""
) -> tuple[str, Move, int]:
    """Stores what is new, then returns the moderator's text, its move and how many hooks there are."""
    lines = await _catch_up(circle, history)
    started = time.monotonic()
    state = _as_told(await in_database(state_of, circle, timezone.now(), lines or None), history)
    everyone: tuple[core.Member | core.Companion, ...] = (*state.members, *state.companions)
    called = next((one.key for one in everyone if one.name.casefold() == target.casefold()), "")
    model = await in_database(model_of, circle)
    made = await compose(state, replace(request, call_on=called, speak=True), model, started)
    await in_database(_record, circle, made)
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
    """A stored line for each turn. Matched by speaker and words, so that a reused number hides nothing new."""
    unmatched = await in_database(lines_of, circle)
    members = await in_database(lambda: list(circle.members.select_related("resident")))
    found = []
    for said in sorted(history, key=lambda said: said.number):
        member = _member_named(said.name, members) if said.role is Role.RESIDENT else None
        line = next((line for line in unmatched if _is(line, said, member)), None)
        if line:
            unmatched.remove(line)
        else:
            line = await (_hear(circle, member, said) if member else _note(circle, said, members[0]))
        found.append(line)
    return [line for line in found if line]


def _member_named(name: str, members: list[Member]) -> Member | None:
    def names(member: Member) -> set[str]:
        resident = member.resident
        return {known.casefold() for known in (resident.name, resident.first_name, str(resident), resident.record_id)}

    return next((member for member in members if name.casefold() in names(member)), None)


def _is(line: Line, said: Relayed, member: Member | None) -> bool:
    if line.turn is None or line.turn.text != said.text or line.member != member:
        return False
    same_speaker = line.turn.speaker == _speaker(said) and (
        said.role is Role.MODERATOR or line.turn.speaker_name == said.name
    )
    return member is not None or same_speaker


def _speaker(said: Relayed) -> str:
    return Turn.Speaker.GUEST if said.role is Role.RESIDENT else said.role.value


async def _hear(circle: Circle, member: Member, said: Relayed) -> Line | None:
    member.circle = circle
    message_id = str(uuid5(NAMESPACE_OID, f"{circle.pk} {said.number} {said.text}"))
    try:
        heard = await hear_member(member=member, text=said.text, message_id=message_id)
    except talking.Declined:
        # It was screened and found harmless, and the turns after it must still be.
        return None
    return await in_database(Line.objects.select_related("turn", "member").filter(turn=heard.turn).first)


async def _note(circle: Circle, said: Relayed, host: Member) -> Line:
    hearing = assessment = None
    if said.role is Role.RESIDENT:
        situation = await in_database(lambda: fresh_situation(Home.load(), timezone.now(), Person()))
        hearing = await in_thought(lambda: pipeline.listen(said.text, situation, configured.embedder()))
        state = await in_database(state_of, circle, timezone.now())
        assessment = await in_thought(assess, said.text, hearing, state, guest_key(said.name))
    return await in_database(_store, circle, said, host, hearing, assessment)


@transaction.atomic
def _store(
    circle: Circle, said: Relayed, host: Member, hearing: pipeline.Hearing | None, assessment: Assessment | None
) -> Line:
    risk = (hearing or pipeline.Hearing()).risk
    turn = Turn.objects.create(
        conversation_id=circle.conversation_id,
        speaker=_speaker(said),
        speaker_name=said.name,
        text=said.text,
        tier=risk.tier.value,
        category=risk.category or "",
        restricted=bool(risk.safeguarding) or risk.category in SAFEGUARDING,
    )
    if risk.tier.alerts and risk.category:
        # An alert needs a resident. Whoever this is, they are with the circle, so someone is sent there.
        why = f"Said in this resident's circle by {said.name}, who is not a member"
        raise_alert(resident=host.resident, category=risk.category, tier=risk.tier, turn=turn, now=turn.at, detail=why)
    return record_words(circle=circle, member=None, turn=turn, assessment=assessment)


@transaction.atomic
def _record(circle: Circle, made: dict) -> None:
    # The caller has its answer whatever else has happened, so it is stored against the circle as it now is.
    record_move(circle=Circle.objects.select_for_update().get(pk=circle.pk), **made)
