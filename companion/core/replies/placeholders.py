"""The facts that a bank entry may hold, and putting them in."""

import re
from collections.abc import Mapping

from companion.core.situation import Situation

SAMPLES = {
    "name": "Margaret",
    "weekday": "Tuesday",
    "part_of_day": "afternoon",
    "clock": "3:20",
    "date": "14 May 2030",
    "home": "Rowan House",
    "room": "12",
    "topic": "gardening",
    "detail": "baking bread with your mother",
}
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_LEADING_NAME = re.compile(r"(?:^|(?<=[.!?] ))\{name\}, (.)")
_OPENING_DETAIL = re.compile(r"(?:^|(?<=[.!?] ))\{detail\}")


def named_in(text: str) -> set[str]:
    return set(_PLACEHOLDER.findall(text))


def known_facts(situation: Situation) -> dict[str, str]:
    """The value of each placeholder that staff have supplied, and allow this resident to be told."""
    person, now = situation.person, situation.now
    facts = {"name": person.preferred_name or person.endearment}
    if person.orientation:
        facts |= {
            "weekday": f"{now:%A}",
            "part_of_day": situation.part_of_day,
            "clock": f"{now.hour % 12 or 12}:{now:%M}",
            "date": f"{now.day} {now:%B %Y}",
            "home": situation.home_name,
            "room": re.sub(r"(?i)^room\s+", "", person.room),
        }
    return {name: value.strip() for name, value in facts.items() if value.strip()}


def without_name(text: str) -> str:
    return _LEADING_NAME.sub(lambda match: match[1].upper(), text.replace(", {name}", ""))


def fill(text: str, facts: Mapping[str, str]) -> str | None:
    """The finished words, or None if they need a fact that is not known. An unknown name is simply left out."""
    if "name" not in facts:
        text = without_name(text)
    if named_in(text) - facts.keys():
        return None
    text = _OPENING_DETAIL.sub(lambda _: facts["detail"][:1].upper() + facts["detail"][1:], text)
    return _PLACEHOLDER.sub(lambda match: facts[match[1]], text)
