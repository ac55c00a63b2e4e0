"""What a question is about, and what it asks for."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from caregivers.assistant.library.core.terms import STOP, VOCABULARY, plain_words, stem, stems
from companion.core.text.language import read_toml

Wording = tuple[str, ...]
_LIGHT = frozenset(stems(VOCABULARY["light"]))
_LONGEST_WORDING = 4


@dataclass(frozen=True)
class Ask:
    name: str
    question: re.Pattern[str]
    evidence: re.Pattern[str]
    needed: bool


@dataclass(frozen=True)
class Subject:
    typed: str
    # Stems, the asker's own wording first.
    wordings: tuple[Wording, ...]
    is_light: bool

    def is_in(self, spaced_stems: str) -> bool:
        return any(f" {' '.join(wording)} " in spaced_stems for wording in self.wordings)


@dataclass(frozen=True)
class Question:
    text: str
    subjects: tuple[Subject, ...]
    ask: Ask | None


def _synonyms() -> dict[Wording, list[Wording]]:
    found: dict[Wording, list[Wording]] = {}
    for line in VOCABULARY["same"]:
        wordings = [tuple(stems(phrase)) for phrase in line.split(",")]
        for wording in wordings:
            found.setdefault(wording, []).extend(wordings)
    return found


_SYNONYMS = _synonyms()
ASKS = tuple(
    Ask(row["name"], re.compile(row["question"]), re.compile(row["evidence"]), row.get("needed", False))
    for row in read_toml("data/en/asks.toml", beside=__file__)["asks"]
)


def read_question(text: str, respell: Callable[[str], str] = str) -> Question:
    words = []
    for typed in plain_words(text):
        words.append(respell(typed))
        if words[-1] != typed:
            text = re.sub(rf"\b{re.escape(typed)}\b", words[-1], text, flags=re.IGNORECASE)
    subjects: dict[Wording, Subject] = {}
    place = 0
    while place < len(words):
        runs = (words[place : place + size] for size in range(_LONGEST_WORDING, 1, -1))
        run = next((run for run in runs if tuple(map(stem, run)) in _SYNONYMS), [words[place]])
        place += len(run)
        if len(run) > 1 or run[0] not in STOP:
            own = tuple(map(stem, run))
            wordings = tuple(dict.fromkeys([own, *_SYNONYMS.get(own, [])]))
            subjects[own] = Subject(" ".join(run), wordings, _LIGHT.issuperset(own))
    ask = next((ask for ask in ASKS if ask.question.search(" ".join(words))), None)
    return Question(text, tuple(subjects.values()), ask)


def spaced(text: str) -> str:
    return f" {' '.join(stems(text))} "
