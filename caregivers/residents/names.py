"""Finding the residents whom a text names."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from companion.core.text.plain import fold_name

_LETTERS = r"(?:[^\W_]|[\u0300-\u036f])+"
_ENDING = r"(?i:s|ll|d|ve|re)\b"
# "O'Brien" and "don't" are each one word, but the ending of "Harry's" or "Harry'll" is passed over.
_WORD = re.compile(rf"(?<![^\W_])(?!(?<=\w['’‘`´]){_ENDING}){_LETTERS}(?:['’‘`´](?!{_ENDING}){_LETTERS})*")
_TITLES = ("mr", "mrs", "ms", "miss", "dr")

Spelling = tuple[str, ...]
# Decides whether a word that stands alone, such as "Will" or "Rose", is used as a name.
NameTest = Callable[[re.Match[str]], bool]


@dataclass(frozen=True)
class Named:
    id: int
    first_name: str
    last_name: str
    preferred_name: str
    room: str
    record_id: str = ""

    def __str__(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    # Everyone whom these words could mean.
    ids: frozenset[int]


def spelt(name: str) -> Spelling:
    return tuple(map(fold_name, _WORD.findall(name)))


def spellings(resident: Named) -> set[Spelling]:
    """The ways in which staff point to a resident: by given name, whole name, title, room or record id."""
    given, last, record_id = _given(resident), spelt(resident.last_name), spelt(resident.record_id)
    found = given | {name + last for name in given} | _titled(resident)
    found |= {(word, *spelt(resident.room)) for word in ("room", "rm") if resident.room}
    found |= {("resident", *record_id)} if record_id else set()
    if len(record_id) > 1 and resident.record_id[0].isalpha():
        found.add(record_id)
    return found


def loose_spellings(resident: Named) -> set[Spelling]:
    """Those, and also the surname, any one word of the name, or a record id that could be no word."""
    last, record_id = spelt(resident.last_name), resident.record_id
    alone = {(word,) for name in (*_given(resident), last) for word in name if len(word) > 1}
    is_code = len(record_id) > 3 and any(map(str.isdigit, record_id))
    return (spellings(resident) | alone | {last, spelt(record_id) if is_code else ()}) - {()}


class NameFinder:
    def __init__(
        self, residents: Iterable[Named], spellings_of: Callable[[Named], set[Spelling]], is_a_name: NameTest = bool
    ) -> None:
        self._is_a_name = is_a_name
        self._known: dict[Spelling, set[int]] = defaultdict(set)
        for resident in residents:
            for spelling in spellings_of(resident):
                self._known[spelling].add(resident.id)
        self._lengths = sorted({len(spelling) for spelling in self._known}, reverse=True)

    def mentions(self, text: str) -> list[Mention]:
        """The longest name wins at each place, so "Margaret Hale" does not also mean another Margaret."""
        tokens, words = list(_WORD.finditer(text)), spelt(text)
        found, place = [], 0
        while place < len(words):
            runs = (words[place : place + length] for length in self._lengths)
            name = next((run for run in runs if run in self._known), ())
            if len(name) > 1 or (name and self._is_a_name(tokens[place])):
                end = tokens[place + len(name) - 1].end()
                found.append(Mention(tokens[place].start(), end, frozenset(self._known[name])))
            place += len(name) or 1
        return found

    def named_in(self, text: str) -> frozenset[int]:
        return frozenset().union(*(mention.ids for mention in self.mentions(text)))


def finder_of_others(subjects: Sequence[Named], others: Iterable[Named], is_a_name: NameTest = bool) -> NameFinder:
    """Finds anyone else in a text about the subjects. It errs towards finding, since a miss gives someone away."""
    own = {spelling for subject in subjects for spelling in loose_spellings(subject)}

    def not_the_subjects(other: Named) -> set[Spelling]:
        # A shared name on its own means the subject. With a title, an initial or "the other", it may not.
        initial = tuple(word[0] for word in spelt(other.last_name)[:1])
        shared = _given(other) & own
        told_apart = {("other", *name) for name in shared} | {name + initial for name in _given(other) if initial}
        return (loose_spellings(other) - own) | told_apart | _titled(other)

    return NameFinder(others, not_the_subjects, is_a_name)


def renamed(text: str, found: Sequence[Mention], name: str) -> str:
    for mention in reversed(found):
        text = text[: mention.start] + name + text[mention.end :]
    return text


def _given(resident: Named) -> set[Spelling]:
    return {spelt(resident.first_name), spelt(resident.preferred_name)} - {()}


def _titled(resident: Named) -> set[Spelling]:
    last = spelt(resident.last_name)
    return {(title, *name, *last) for title in _TITLES for name in [(), *_given(resident)] if last}
