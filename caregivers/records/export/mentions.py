"""Finding where a text may name another resident. It errs towards finding, since a person then decides."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from companion.core.text.lexicon import lexicon
from companion.core.text.name_spelling import as_typed

_WORD = re.compile(r"[^\W_]+")
_TITLES = ("mr", "mrs", "ms", "miss")
Spelling = tuple[str, ...]


@dataclass(frozen=True)
class NamedPerson:
    first_name: str
    last_name: str
    preferred_name: str
    room: str

    def __str__(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


class Mentions:
    def __init__(self, subject: NamedPerson, others: Iterable[NamedPerson]) -> None:
        own, others = _spellings(subject), list(others)
        # A surname such as Day is also a word. A first name counts however it is typed, unless it is a very common one.
        given = {word for person in others for word in _spelt(f"{person.first_name} {person.preferred_name}")}
        self._need_a_capital = (lexicon().words - given) | {"will", "may"}
        self._people: dict[Spelling, set[str]] = defaultdict(set)
        for person in others:
            # A name that they share with the subject, on its own, is taken to mean the subject.
            titled = {(title, *_spelt(person.last_name)) for title in _TITLES if person.last_name}
            namesake = {("other", *_spelt(name)) for name in (person.first_name, person.preferred_name) if name}
            for spelling in (_spellings(person) - own) | titled | (namesake & {("other", *name) for name in own}):
                self._people[spelling].add(str(person))
        self._lengths = {len(spelling) for spelling in self._people}

    def named_in(self, text: str) -> list[str]:
        written = _WORD.findall(text)
        words = _spelt(text)
        found: set[str] = set()
        for length in self._lengths:
            for place in range(len(words) - length + 1):
                people = self._people.get(words[place : place + length])
                if people and (length > 1 or not written[place].islower() or words[place] not in self._need_a_capital):
                    found |= people
        return sorted(found)


def _spelt(text: str) -> Spelling:
    return tuple(word.lower() if word.isascii() else as_typed(word) for word in _WORD.findall(text))


def _spellings(person: NamedPerson) -> set[Spelling]:
    given, last = {_spelt(person.first_name), _spelt(person.preferred_name)} - {()}, _spelt(person.last_name)
    alone = {(word,) for name in (*given, last) for word in name if len(word) > 2} | given | {last}
    with_surname = {name + ending for name in given for ending in (last, tuple(word[0] for word in last[:1]))}
    rooms = {(word, *_spelt(person.room)) for word in ("room", "rm") if person.room}
    return (alone | with_surname | rooms) - {()}
