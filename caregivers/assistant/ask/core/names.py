"""Which residents a question names."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from caregivers.assistant.ask.core.words import WORDS
from companion.core.text.name_spelling import as_typed

_WORD = re.compile(r"[^\W_]+(?:['’](?![sS]\b)[^\W_]+)*")
_ORDINARY = frozenset(WORDS["ordinary_names"].split())
_TITLES = ("mr", "mrs", "ms", "miss", "dr")
_LONGEST = 6

Spelling = tuple[str, ...]


@dataclass(frozen=True)
class Named:
    id: int
    first_name: str
    last_name: str
    preferred_name: str
    room: str
    record_id: str


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    # Everyone whom these words could mean.
    ids: frozenset[int]


def mentions(question: str, residents: Iterable[Named]) -> list[Mention]:
    """The longest name wins at each place, so "Margaret Hale" does not also mean another Margaret."""
    found, place = [], 0
    tokens = list(_WORD.finditer(question))
    asked = [as_typed(token[0]) for token in tokens]
    known: dict[Spelling, set[int]] = {}
    for resident in residents:
        for spelling in _spellings(resident):
            known.setdefault(spelling, set()).add(resident.id)
    while place < len(tokens):
        lengths = range(min(_LONGEST, len(tokens) - place), 0, -1)
        length = next((n for n in lengths if tuple(asked[place : place + n]) in known), 0)
        if length > 1 or (length and _is_a_name(tokens[place], question)):
            ids = frozenset(known[tuple(asked[place : place + length])])
            found.append(Mention(tokens[place].start(), tokens[place + length - 1].end(), ids))
        place += length or 1
    return found


def meant(found: list[Mention]) -> frozenset[int]:
    """ "Margaret in room 4" is one person. "Margaret and Arthur" is two."""
    each = [mention.ids for mention in found]
    return (frozenset.intersection(*each) or frozenset.union(*each)) if each else frozenset()


def renamed(question: str, found: list[Mention], name: str) -> str:
    for mention in reversed(found):
        question = question[: mention.start] + name + question[mention.end :]
    return question


def could_name(question: str, residents: Iterable[Named]) -> frozenset[int]:
    """Anyone who shares a name with any word of it: the cautious test, for what may be stored or sent."""
    asked = set(_spelt(question))
    residents = list(residents)
    by_surname = {one.id for one in residents if one.last_name and set(_spelt(one.last_name)) <= asked}
    return frozenset(by_surname).union(*(mention.ids for mention in mentions(question, residents)))


def _spelt(name: str) -> Spelling:
    return tuple(map(as_typed, _WORD.findall(name)))


def _spellings(resident: Named) -> set[Spelling]:
    given = {_spelt(resident.first_name), _spelt(resident.preferred_name)} - {()}
    last, room, record_id = _spelt(resident.last_name), _spelt(resident.room), _spelt(resident.record_id)
    spellings = given | {name + last for name in given} | {("resident", *record_id)}
    spellings |= {(title, *name, *last) for title in _TITLES for name in [(), *given] if last}
    spellings |= {("room", *room)} if room else set()
    if len(record_id) > 1 and resident.record_id[0].isalpha():
        spellings.add(record_id)
    return spellings


def _is_a_name(token: re.Match[str], question: str) -> bool:
    before, after = question[: token.start()].split(), question[token.end() : token.end() + 2]
    previous = before[-1].lower() if before else "."
    if as_typed(token[0]) not in _ORDINARY or after in ("'s", "’s") or previous in ("did", "has", "was"):
        return True
    is_month = previous in ("in", "since", "during", "of") or previous[0].isdigit()
    if previous[-1] in ".?!":
        return bool(re.match(r" (?:has|is|was|had|keeps|won't)\b", question[token.end() :]))
    return token[0].istitle() and not is_month
