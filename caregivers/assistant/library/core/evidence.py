"""Whether a passage answers a question. Being on the topic is not enough."""

import math
from dataclasses import dataclass

from caregivers.assistant.library.core.passages import Passage
from caregivers.assistant.library.core.questions import Question
from caregivers.assistant.library.core.quotable import is_instruction, quotable
from caregivers.assistant.library.core.retrieval import Index
from caregivers.assistant.library.core.signals import read_passage
from companion.core.ports import Embedder
from companion.core.text.language import read_toml

WEIGHTS = read_toml("data/en/evidence.toml", beside=__file__)
CANDIDATES = 16
_MIDDLING, _SPREAD = 3.5, 1.5


@dataclass(frozen=True)
class Evidence:
    place: int
    passage: Passage
    signals: dict[str, float]
    # The weighted signals. Above 0, the passage is taken to answer.
    strength: float
    # The asker's words that the passage lacks, rarest first.
    missing: tuple[str, ...]

    @property
    def relevance(self) -> float:
        """Low enough near the threshold that such an answer has only medium confidence."""
        return 1 / (1 + math.exp((_MIDDLING - self.strength) / _SPREAD))


def gather(question: Question, index: Index, embedder: Embedder | None) -> list[Evidence]:
    """Strongest first."""
    meaning = embedder.embed(question.text) if embedder else None
    weights = WEIGHTS["embedded" if embedder else "keywords"]
    found = []
    for place in index.search(question, meaning, CANDIDATES):
        passage = index.passages[place]
        statements = quotable(passage.text)
        if not statements or is_instruction(f"{passage.title}. {passage.heading}"):
            continue
        reading = read_passage(question, index, place, statements)
        signals = dict(reading.signals)
        if embedder and meaning is not None:
            stored = index.vector(place)
            signals["meaning"] = float((embedder.embed(passage.embedded) if stored is None else stored) @ meaning)
            signals["title_meaning"] = float(embedder.embed(f"{passage.title}. {passage.heading}") @ meaning)
            signals["sentence_meaning"] = float(embedder.embed(reading.nearest) @ meaning)
        strength = weights["bias"] + sum(weights[name] * value for name, value in signals.items())
        found.append(Evidence(place, passage, signals, strength, reading.missing))
    return sorted(found, key=lambda evidence: -evidence.strength)
