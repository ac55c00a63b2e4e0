"""Hearing that a memory is asked for, and finding it."""

from dataclasses import dataclass

from companion.core.ports import Embedder
from companion.core.situation import Memory, Situation
from companion.core.text.language import read_toml
from companion.core.text.utterance import Utterance, phrase, read
from companion.core.understanding.gist import gist_of
from companion.core.understanding.subjects import starter_subjects, stems

_DATA = read_toml("knowing/memories.toml")
_OWN, _ANYTHING = ([phrase(line) for line in _DATA[name]] for name in ("about_their_own", "about_anything"))
_LIFE, _NOT_MEMORIES = phrase(*_DATA["about_their_life"]), phrase(*_DATA["not_memories"])
_FILLER = frozenset(stems(_DATA["filler"]).split())
_NEAR = 0.55
_LONGEST_SUBJECT, _MOST_CLAUSES = 8, 12


@dataclass(frozen=True)
class MemoryRequest:
    # Empty when any memory will do.
    subject: str
    # Whether it is about their own life even if Clara knows nothing of it.
    certain: bool


def request_in(said: Utterance) -> MemoryRequest | None:
    for part in said.clauses[-_MOST_CLAUSES:]:
        clause = Utterance(part, (part,)).point
        if _LIFE.search(clause):
            return MemoryRequest("", certain=True)
        for pattern in (*_OWN, *_ANYTHING):
            if (found := pattern.search(clause)) and len(found[1].split()) <= _LONGEST_SUBJECT:
                return None if _NOT_MEMORIES.search(found[1]) else MemoryRequest(found[1], certain=pattern in _OWN)
    return None


def memories_of(subject: str, situation: Situation, embedder: Embedder | None) -> list[Memory]:
    """Those that fit, best first; among equals, the one heard longest ago."""
    told = {turn.entry_key: at for at, turn in enumerate(situation.history)}
    memories = sorted(situation.person.memories, key=lambda memory: told.get(memory.key, -1))
    if not subject:
        return memories
    fits = {memory: _fit(subject, memory, situation, embedder) for memory in memories}
    return sorted(filter(fits.__getitem__, memories), key=fits.__getitem__, reverse=True)


def _fit(subject: str, memory: Memory, situation: Situation, embedder: Embedder | None) -> float:
    people = situation.person.key_people
    wanted = gist_of(subject, people)
    title = gist_of(read(memory.title).plain, people).terms
    whole = title | gist_of(read(memory.text).plain, people).terms
    terms = wanted.terms - _FILLER
    # A cat is close in meaning to a dog, and a sister to a daughter.
    if not terms or not wanted.particulars <= whole:
        return 0.0
    if len(terms & whole) * 2 > len(terms):
        return 1 + (len(terms & title) + len(terms & whole)) / len(terms)
    if any(known.is_named_in(subject) and known.is_named_in(memory.title) for known in starter_subjects().values()):
        return 0.5 if terms & whole or not embedder else _near(subject, memory, embedder)
    return _near(subject, memory, embedder) if embedder and not terms & whole else 0.0


def _near(subject: str, memory: Memory, embedder: Embedder) -> float:
    # Without "my" and "your", which make any two possessions alike.
    asked, title = (" ".join(sorted(gist_of(read(text).plain, ()).terms)) for text in (subject, memory.title))
    near = float(embedder.embed(asked) @ embedder.embed(title))
    return near if near >= _NEAR else 0.0
