"""Reading a stored circle into the values that the moderator's core decides on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from companion.models import Home, Resident, Turn
from companion.queries.knowledge import group_memories
from moderator.core import state as core
from moderator.core.companions import companion_named
from moderator.core.moves import Move
from moderator.core.turns import Assessment
from moderator.core.vocabulary import Role
from moderator.models import Circle, ComfortFeedback, Line, Member


def lines_of(circle: Circle) -> list[Line]:
    return list(circle.lines.select_related("turn", "member__resident"))


def state_of(circle: Circle, now: datetime, lines: Sequence[Line] | None = None) -> core.Circle:
    lines = lines_of(circle) if lines is None else lines
    guests = dict.fromkeys(line.turn.speaker_name for line in lines if line.turn and _is_guest(line.turn))
    return core.Circle(
        theme=circle.theme.as_theme(),
        members=(*_members(circle), *(core.Member(guest_key(name), name) for name in guests if name)),
        now=Home.load().local_time(now),
        companions=tuple(map(companion_named, circle.companions)),
        lines=tuple(map(core_line, lines)),
        minutes=circle.minutes,
        resumed_at=circle.resumed_at,
        paused_seconds=circle.paused_seconds,
    )


def core_line(line: Line) -> core.Line:
    turn = line.turn
    assessment = Assessment.from_json(line.assessment) if line.assessment else None
    if assessment and turn and turn.restricted:
        # It may follow a disclosure, or have been marked as one since it was assessed.
        assessment = replace(assessment, restricted=True, hooks=())
    if line.member:
        return core.Line(
            Role.RESIDENT, line.member.key, turn.text if turn else "", line.at, assessment, passed=not turn
        )
    assert turn, "only a member can pass"
    if _is_guest(turn):
        return core.Line(Role.RESIDENT, guest_key(turn.speaker_name), turn.text, line.at, assessment)
    speaker = companion_named(turn.speaker_name).key if turn.speaker == Turn.Speaker.COMPANION else ""
    return core.Line(
        Role(turn.speaker), speaker, turn.text, line.at, move=Move.from_json(line.move) if line.move else None
    )


def guest_key(name: str) -> str:
    return f"guest:{name}"


def residents_of(circle: Circle) -> list[Resident]:
    return [member.resident for member in circle.members.select_related("resident")]


def _is_guest(turn: Turn) -> bool:
    return turn.speaker == Turn.Speaker.GUEST


def _members(circle: Circle) -> list[core.Member]:
    places = circle.members.select_related("resident")
    members = list(places.prefetch_related("resident__comfort_topics", "resident__avoided_topics"))
    residents = [member.resident for member in members]
    memories = list(group_memories(residents))
    merit: Counter[tuple[int, str]] = Counter()
    for verdict in ComfortFeedback.objects.filter(member__resident__in=residents).select_related("member"):
        merit[verdict.member.resident_id, verdict.topic] += 1 if verdict.helped else -1
    names = Counter(resident.name for resident in residents)

    def described(member: Member) -> core.Member:
        resident, topics = member.resident, member.resident.comfort_topics.all()
        # What staff found helpful comes first, and what they found unhelpful is not offered again.
        shareable = [row.topic for row in topics if row.fit_for_group and merit[resident.pk, row.topic] >= 0]
        return core.Member(
            key=member.key,
            name=resident.name if names[resident.name] == 1 else f"{resident.name} {resident.last_name}".strip(),
            comfort_topics=tuple(sorted(shareable, key=lambda topic: -merit[resident.pk, topic])),
            avoided_topics=tuple(row.topic for row in resident.avoided_topics.all()),
            memories=tuple(memory.title for memory in memories if memory.resident_id == resident.pk),
            present=member.state == Member.State.PRESENT and resident.chat_on,
            private_topics=tuple(row.topic for row in topics if not row.fit_for_group),
        )

    return [described(member) for member in members]
