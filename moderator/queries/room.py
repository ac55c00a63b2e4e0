"""A circle as those sitting in it see it: no score, no reasoning, and nobody else's call for help."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q

from companion.models import Alert, Resident
from companion.models.prepared import Prepared, Slot
from companion.queries.situation import call_among
from companion.queries.tablet import call_shown
from moderator.core import state as core
from moderator.core.vocabulary import Role
from moderator.models import Circle, Line, Member
from moderator.queries.state import lines_of, state_of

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
        if not at_risk or (read.speaker == me and not line.turn.restricted):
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
    made_here = Q(events__turn__conversation=circle.conversation_id, events__turn__restricted=False)
    alerts = Alert.objects.filter(made_here, resolved_at=None).select_related("responder")
    return call_shown(call_among(alerts, now), bell=True)


def _shown(line: Line, read: core.Line, state: core.Circle, me: str | None) -> dict[str, Any]:
    if read.speaker == me and line.turn:
        return {"key": f"message:{line.turn.message_id}", "speaker": "resident", "name": "You", "text": read.text}
    speaker = "member" if read.role is Role.RESIDENT else read.role.value
    name = state.name_of(read.speaker) or (line.turn and line.turn.speaker_name) or "Clara"
    return {"key": f"line:{line.pk}", "speaker": speaker, "name": name, "text": read.text}
