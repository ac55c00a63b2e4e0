"""Simulated residents, in a circle run by the real screen and moderator, or left to themselves."""

import random
from collections.abc import Hashable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import cast

from companion.core.pipeline import analyse
from companion.core.ports import HearingModel
from companion.core.situation import Situation
from companion.core.text.language import read_toml
from companion.core.understanding.analysis import Analysis
from moderator.core.assessing import assess
from moderator.core.companions import companions_for
from moderator.core.state import Circle, Contribution, Member
from moderator.core.strategy import decide
from moderator.core.themes import starter_themes
from moderator.core.vocabulary import Role

_CASES = read_toml("cases/circles.toml", beside=__file__)
MIXES: list[str] = _CASES["mixes"]
START = datetime(2026, 3, 3, 14, tzinfo=UTC)
_SECONDS_TO_BEGIN, _SECONDS_A_WORD = 8, 0.8


@dataclass(frozen=True)
class Seat:
    name: str
    kind: str
    volunteers: float
    answers: float
    taps: float
    willing: bool = True


def seats_for(mix: str) -> list[Seat]:
    kinds = [kind for part in mix.split(", ") for kind in [part.split()[1]] * int(part.split()[0])]
    return [Seat(name, kind, **_CASES["chances"][kind]) for name, kind in zip(_CASES["names"], kinds, strict=False)]


def unmoderated(seats: list[Seat], turns: int, chance: random.Random) -> list[str]:
    """Each turn goes to a volunteer, or one time in five to someone whom the last speaker asks."""
    speakers: list[str] = []
    while len(speakers) < turns:
        asked = chance.choice(seats)
        if chance.random() < _CASES["ask_each_other"] and chance.random() < asked.answers:
            speakers.append(asked.name)
        else:
            speakers.append(chance.choices(seats, [seat.volunteers for seat in seats])[0].name)
    return speakers


def moderated(seats: list[Seat], chance: random.Random, hearing: HearingModel, minutes: float = 20) -> Circle:
    members = tuple(Member(seat.name, seat.name, (chance.choice(_CASES["comfort_topics"]),)) for seat in seats)
    companions = companions_for(seat.name for seat in seats)
    circle = Circle(chance.choice(starter_themes()), members, START, companions, minutes=minutes)
    heard = 0
    while not (circle.lines and circle.lines[-1].move and circle.lines[-1].move.ends):
        move = decide(circle)
        if not move.waits:
            circle = replace(
                circle, lines=(*circle.lines, Contribution(move.role, move.speaker, move.text, circle.now, move=move))
            )
            continue
        # Everyone gets one chance to speak after each line.
        seat = _who_speaks(seats, move.addressee, chance) if len(circle.lines) > heard else None
        heard = len(circle.lines)
        if seat:
            circle = _speak(circle, seat, seat.name == move.addressee, chance, hearing)
        else:
            circle = replace(circle, now=circle.now + timedelta(seconds=move.wait_seconds + 0.01))
    return circle


def _who_speaks(seats: list[Seat], invited: str, chance: random.Random) -> Seat | None:
    """Others cut in on an invitation half as readily as they take an open floor."""
    eager = [seat for seat in seats if seat.name != invited and chance.random() < seat.volunteers / (1 + bool(invited))]
    if eager:
        return chance.choice(eager)
    return next((seat for seat in seats if seat.name == invited and chance.random() < seat.answers), None)


def _speak(circle: Circle, seat: Seat, invited: bool, chance: random.Random, hearing: HearingModel) -> Circle:
    taps = next(line.move.tap_replies for line in reversed(circle.lines) if line.move)
    said = {line.text for line in circle.lines}
    pool = _CASES["says"][seat.kind]
    fresh = [text for text in pool if text not in said] or pool
    text = chance.choice(taps if invited and taps and chance.random() < seat.taps else fresh)
    now = circle.now + timedelta(seconds=_SECONDS_TO_BEGIN + _SECONDS_A_WORD * len(text.split()))
    line = Contribution(
        Role.RESIDENT, seat.name, text, now, assess(text, _analysis(text, cast(Hashable, hearing)), circle, seat.name)
    )
    return replace(circle, now=now, lines=(*circle.lines, line))


@cache
def _analysis(text: str, hearing: HearingModel) -> Analysis:
    return analyse(text, Situation(START), hearing)
