"""Circles for tests, played through the real screen."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from companion.core.pipeline import analyse
from companion.core.situation import Situation
from companion.runtime import configured
from moderator.core.assessing import assess
from moderator.core.companions import companions_for
from moderator.core.moves import FacilitatorRequest
from moderator.core.state import Circle, Contribution, Member
from moderator.core.strategy import decide
from moderator.core.themes import starter_themes
from moderator.core.vocabulary import Role

NOW = datetime(2026, 3, 3, 14, tzinfo=UTC)
BREAD = "I remember baking bread with my mother on Sundays. The kitchen smelled wonderful."


def circle_of(*members, **fields):
    members = tuple(Member(one, one) if isinstance(one, str) else one for one in members)
    return Circle(starter_themes()[0], members, NOW, companions_for(one.name for one in members), **fields)


def add(circle, line):
    return replace(circle, lines=(*circle.lines, line))


def say(circle, speaker, text):
    assessment = assess(text, analyse(text, Situation(NOW), configured.hearing()), circle, speaker)
    return add(circle, Contribution(Role.RESIDENT, speaker, text, circle.now, assessment))


def passes(circle, speaker):
    return add(circle, Contribution(Role.RESIDENT, speaker, "", circle.now, passed=True))


def later(circle, seconds):
    return replace(circle, now=circle.now + timedelta(seconds=seconds))


def next_line(circle, **request):
    """The circle with its next AI line, after any wait, and that line's move."""
    while (move := decide(circle, FacilitatorRequest(**request))).waits:
        circle = later(circle, move.wait_seconds + 0.01)
    return add(circle, Contribution(move.role, move.speaker, move.text, circle.now, move=move)), move


def opened(*members, **fields):
    return next_line(circle_of(*members, **fields))[0]
