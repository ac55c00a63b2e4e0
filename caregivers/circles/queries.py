"""A circle as its facilitator sees it."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from caregivers import access
from caregivers.models import User
from caregivers.portal.charts import Bar, Series, bars, columns
from caregivers.portal.charts.chart import Tone
from companion.core.vocabulary import EngagementLevel
from companion.models import Resident
from moderator.core import state as core
from moderator.core.assessments import Assessment
from moderator.core.summaries import Summary, summarise
from moderator.core.vocabulary import Role
from moderator.models import Circle, Line, Member
from moderator.queries import lines_of, state_of

CIRCLES_CHARTED = 12
_TONES: dict[EngagementLevel, Tone] = {
    EngagementLevel.HIGH: "calm",
    EngagementLevel.MEDIUM: "blue",
    EngagementLevel.LOW: "amber",
}


@dataclass(frozen=True)
class Seat:
    member: Member
    summary: Summary
    # Each comfort topic offered, with whether staff said that it helped.
    comforts: list[tuple[str, bool | None]]

    @property
    def shared(self) -> list[str]:
        """One span can be a hook of several types."""
        return list(dict.fromkeys(hook.content for hook in self.summary.hooks))


@dataclass(frozen=True)
class LoggedLine:
    name: str
    line: core.Contribution
    turn_id: int | None

    @property
    def from_resident(self) -> bool:
        return self.line.role is Role.RESIDENT


def panel_of(circle: Circle, user: User, now: datetime) -> dict[str, Any]:
    lead = access.handles_safeguarding(user)
    lines = [line for line in lines_of(circle) if lead or not (line.turn and line.turn.restricted)]
    state = state_of(circle, now, lines)
    summaries = {summary.key: summary for summary in summarise(state)}
    members = circle.members.select_related("resident").prefetch_related("feedback")
    seats = [_seat(member, summaries[member.key]) for member in members]
    moves = [line.move for line in state.lines if line.move]
    return {
        "circle": circle,
        "seats": seats,
        "shares": _shares(state, seats),
        "move": moves[-1] if moves else None,
        "log": [
            LoggedLine(state.name_of(read.speaker) or _name(line), read, line.turn_id)
            for line, read in zip(lines, state.lines, strict=True)
        ],
    }


def engagement_over_time(resident: Resident, user: User) -> Any:
    said = Line.objects.filter(access.has_readable_turn(user), member__resident=resident).exclude(assessment=None)
    places = resident.circle_places.filter(lines__in=said).distinct().select_related("circle").order_by("-pk")
    recent = list(places[:CIRCLES_CHARTED])[::-1]
    rows = said.filter(member__in=recent).values_list("member", "assessment")
    counts = Counter((place, Assessment.from_json(stored).engagement.level) for place, stored in rows if stored)
    high, turns = sum(counts[place.pk, EngagementLevel.HIGH] for place in recent), counts.total()
    return columns(
        "Engagement, circle by circle",
        f"{resident.name} was highly engaged in {high} of {turns} turns." if turns else "No turns in a circle yet.",
        heading="Circle",
        labels=[f"{place.circle.planned_at.day} {place.circle.planned_at:%b}" for place in recent],
        series=[
            Series(level.capitalize(), [counts[place.pk, level] for place in recent], tone)
            for level, tone in _TONES.items()
        ],
        note="Estimated from the length, clarity and feeling of what they said. It is not an assessment.",
    )


def _name(line: Line) -> str:
    return line.turn.speaker_name if line.turn else ""


def _seat(member: Member, summary: Summary) -> Seat:
    verdicts = {verdict.topic: verdict.helped for verdict in member.feedback.all()}
    topics = dict.fromkeys(comfort.topic for comfort in summary.comforts)
    return Seat(member, summary, [(topic, verdicts.get(topic)) for topic in topics])


def _shares(state: core.Circle, seats: list[Seat]) -> Any:
    turns, ai = len(state.turns), sum(line.role is not Role.RESIDENT for line in state.lines)
    rows = [Bar(seat.summary.name, seat.summary.turns, figure=f"{seat.summary.share:.0%}") for seat in seats]
    finding = f"Residents spoke {turns} times, and the AI {ai}." if turns else "No resident has spoken yet."
    return bars("Share of turns", finding, headings=("Resident", "Share"), rows=rows if turns else [])
