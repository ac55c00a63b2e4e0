"""What a request says: its kind, whom and what it is about, and when."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from caregivers.assistant.periods import Period, read_period
from caregivers.assistant.reports.core.artifacts import Kind, Person
from caregivers.assistant.reports.core.phrases import KINDS, TOPICS, WORDS, holds, listed, pattern
from caregivers.residents.names import NameFinder, loose_spellings, renamed
from companion.core.text.plain import fold, words
from companion.core.text.utterance import literally

_REQUEST = WORDS["request"]
_NO_SUBJECT = tuple(
    phrase for name in ("filler", "guidance", "pronouns", "everyone", "overview") for phrase in listed(_REQUEST[name])
)
_NAME_PLACE = re.compile(r"\b(?:how (?:has|is|was|did|does)|has|did) (\w+)|\b(\w+)'s\b")
_MOST_SUBJECT_WORDS = 6


@dataclass(frozen=True)
class ParsedRequest:
    kind: Kind | None
    # Each name that was heard, with everyone whom it could mean.
    named: tuple[tuple[Person, ...], ...]
    units: tuple[str, ...]
    period: Period
    topics: tuple[str, ...]
    subject: str
    terms: tuple[str, ...]
    # The subject is something of which Clara keeps no record.
    unrecorded: bool
    # It seems to be about one person, whether or not they were found.
    personal: bool
    everyone: bool
    overview: bool
    guidance: bool


def read(request: str, people: Sequence[Person], units: Sequence[str], now: datetime) -> ParsedRequest:
    whole = fold(request)
    kind = _kind(whole)
    try:
        period, text = read_period(whole, now, shorthand=True)
    except ValueError:
        period, text = Period(None, now), whole
    found_units = tuple(unit for unit in units if _names_unit(text, unit, kind))
    text = _without(text, [literally(fold(unit)) for unit in found_units])
    named, text = _names(text, request, people)
    text = _without(text, listed(KINDS[kind]["asks"]) if kind else ())
    unrecorded = pattern(listed(_REQUEST["unrecorded"])).search(text)
    topics = () if unrecorded else tuple(key for key, topic in TOPICS.items() if holds(text, topic.asks))
    text = _without(text, [ask for key in topics for ask in TOPICS[key].asks])
    left = [word.removesuffix("'s") for word in words(_without(text, _NO_SUBJECT))]
    left = [word for word in left if len(word) > 1 and not word.isdigit()]
    if unrecorded and unrecorded[0].startswith("bank") and len(left) > 1:
        unrecorded = re.search(r"bank\w* \w+", text) or unrecorded
    terms = tuple(unrecorded[0].split() if unrecorded else left[:_MOST_SUBJECT_WORDS])
    placed = {match[1] or match[2] for match in _NAME_PLACE.finditer(whole)} - {"home", "unit", "week", "month"}
    placed |= {fold(word) for word in re.findall(r"(?<=\s)[A-Z][a-z]+", request)}
    return ParsedRequest(
        kind=kind,
        named=named,
        units=found_units,
        period=period,
        topics=topics,
        subject=_phrase(terms, whole),
        terms=terms,
        unrecorded=bool(unrecorded),
        personal=holds(whole, _REQUEST["pronouns"]) or bool(placed.intersection(left)),
        everyone=holds(whole, _REQUEST["everyone"]),
        overview=holds(whole, _REQUEST["overview"]),
        guidance=holds(whole, _REQUEST["guidance"]),
    )


def _phrase(terms: tuple[str, ...], text: str) -> str:
    """As the request put it, with the small words between."""
    found = re.search(r"[\w' -]{1,20}?".join(map(re.escape, terms)), text)
    return found[0] if found else " ".join(terms)


def _kind(text: str) -> Kind | None:
    family = KINDS[Kind.FAMILY]
    for key, kind in KINDS.items():
        if holds(text, kind["asks"]):
            return Kind(key)
    opening = pattern(listed(family["for_relative"])).search(text)
    return Kind.FAMILY if opening and holds(text[opening.end() :], family["relatives"]) else None


def _names_unit(text: str, unit: str, kind: Kind | None) -> bool:
    """ "In the garden" is a place, unless a unit is called for."""
    name = literally(fold(unit))
    ordinary = holds(text, [f"the {name}"]) and not holds(text, [f"{name} {end}" for end in ("unit", "wing", "ward")])
    return holds(text, [name]) and (kind is Kind.HANDOVER or not ordinary)


def _without(text: str, phrases: Sequence[str]) -> str:
    return pattern(tuple(phrases)).sub(" ", text)


def _names(text: str, request: str, people: Sequence[Person]) -> tuple[tuple[tuple[Person, ...], ...], str]:
    """Everyone whom each name could mean, and the text without the names."""
    capitals = {fold(word) for word in re.findall(r"(?<=\s)[A-Z]\w+", request)}

    def is_a_name(word: re.Match[str]) -> bool:
        # A resident may be called Will, or Day.
        return word[0] in capitals or not holds(word[0], _NO_SUBJECT)

    found = NameFinder((person.named for person in people), loose_spellings, is_a_name).mentions(text)
    named = dict.fromkeys(tuple(person for person in people if person.id in mention.ids) for mention in found)
    return tuple(named), renamed(text, found, " ")
