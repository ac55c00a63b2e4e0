"""Reading a stored circle: for the moderator's core, and as those sitting in it may see it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q

from companion.chat.queries import call_shown
from companion.knowledge.queries import group_memories
from companion.knowledge.situation import call_among
from companion.models import Alert, Home, Resident, Turn
from companion.models.prepared import Prepared, Slot
from moderator.core import state as core
from moderator.core.assessments import Assessment
from moderator.core.companions import companion_named
from moderator.core.moves import Move
from moderator.core.vocabulary import Role
from moderator.models import Circle, ComfortFeedback, Line, Member

LINES_SHOWN = 40
GOODBYE_SHOWN_FOR = timedelta(minutes=5)

# Most tablets are in no circle, and each asks whenever it looks.
_any_place = Prepared(
    lambda: (
        Member.objects.filter(Q(watching=True) | Q(state=Member.State.INVITED), resident=Slot("resident"))
        .order_by()
        .values_list("pk")[:1]
    )
)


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


def core_line(line: Line) -> core.Contribution:
    turn = line.turn
    assessment = Assessment.from_json(line.assessment) if line.assessment else None
    if assessment and turn and turn.restricted:
        # It may follow a disclosure, or have been marked as one since it was assessed.
        assessment = replace(assessment, restricted=True, hooks=())
    if line.member:
        return core.Contribution(
            Role.RESIDENT, line.member.key, turn.text if turn else "", line.at, assessment, passed=not turn
        )
    assert turn, "only a member can pass"
    if _is_guest(turn):
        return core.Contribution(Role.RESIDENT, guest_key(turn.speaker_name), turn.text, line.at, assessment)
    speaker = companion_named(turn.speaker_name).key if turn.speaker == Turn.Speaker.COMPANION else ""
    return core.Contribution(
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


def place_of(resident: Resident, now: datetime) -> Member | None:
    """The circle that is on this resident's device, or else one that they are invited to."""
    if not _any_place(resident=resident.pk):
        return None
    still_on = Q(circle__ended_at=None)
    watching = Q(watching=True) & (still_on | Q(circle__ended_at__gt=now - GOODBYE_SHOWN_FOR))
    places = resident.circle_places.filter(watching | (Q(state=Member.State.INVITED) & still_on))
    return places.select_related("circle__theme").order_by("watching", "pk").last() if resident.chat_on else None


def room_for(member: Member, now: datetime) -> dict[str, Any]:
    circle = member.circle
    if not member.watching:
        return {"id": circle.pk, "theme": circle.theme.title, "state": "invited"}
    return room_of(circle, now, member)


def room_of(circle: Circle, now: datetime, viewer: Member | None = None) -> dict[str, Any]:
    """With no viewer, it is for the shared screen."""
    lines = lines_of(circle)
    state = state_of(circle, now, lines)
    me = viewer.key if viewer else None
    seats = {member.key: number for number, member in enumerate(state.members)}
    shown: list[dict[str, Any]] = []
    scripts = viewer.resident.turns.filter(conversation=circle.conversation_id) if viewer else []
    replies = {reply.reply_to_id: reply for reply in scripts if reply.reply_to_id and not reply.restricted}
    for line, read in list(zip(lines, state.lines, strict=True))[-LINES_SHOWN:]:
        if line.turn is None:
            continue
        at_risk = bool(read.assessment and read.assessment.at_risk)
        if not line.turn.restricted and (not at_risk or read.speaker == me):
            shown.append(_shown(line, read, state, me) | {"seat": seats.get(read.speaker)})
        if reply := replies.get(line.turn.pk):
            shown.append({"key": f"private:{reply.pk}", "speaker": "private", "name": "Clara", "text": reply.text})
    last = next((line for line in reversed(state.lines) if line.move or line.role is Role.RESIDENT), None)
    asked = last.move if last and circle.state == Circle.State.RUNNING else None
    addressee = asked.addressee if asked else ""
    return {
        "id": circle.pk,
        "theme": circle.theme.title,
        "state": circle.state,
        "here": [member.name for member in state.present if member.key != me],
        "companions": circle.companions,
        "lines": shown,
        "turn": state.name_of(addressee),
        "your_turn": addressee == me,
        "suggestions": list(asked.tap_replies) if asked and addressee in ("", me or addressee) else [],
    }


def call_from(circle: Circle, now: datetime) -> dict[str, Any] | None:
    """The status line for the shared screen. It names no caller, and says nothing of a disclosure."""
    # A press of Help is restricted too if it follows a disclosure, but it gives nothing away.
    public = Q(events__turn__restricted=False) | Q(events__turn__pressed_help=True)
    made_here = Q(events__turn__conversation=circle.conversation_id) & public
    alerts = Alert.objects.filter(made_here, resolved_at=None).select_related("responder")
    return call_shown(call_among(alerts, now), bell=True)


def _shown(line: Line, read: core.Contribution, state: core.Circle, me: str | None) -> dict[str, Any]:
    if read.speaker == me and line.turn:
        return {"key": f"message:{line.turn.message_id}", "speaker": "resident", "name": "You", "text": read.text}
    speaker = "member" if read.role is Role.RESIDENT else read.role.value
    name = state.name_of(read.speaker) or (line.turn and line.turn.speaker_name) or "Clara"
    return {"key": f"line:{line.pk}", "speaker": speaker, "name": name, "text": read.text}
