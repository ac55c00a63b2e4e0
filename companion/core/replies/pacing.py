"""When a reply appears, and in how many pieces."""

from dataclasses import dataclass
from typing import Any

from companion.core.text.plain import sentences, words
from companion.core.vocabulary import Intent

_SHORT_REPLY_WORDS = 18
_SHORT_CHUNK_WORDS = 5
# A sentence that starts with one of these needs the one before it, so a reply is never split there.
_LEANING = frozenset(
    {"and", "but", "so", "or", "then", "because", "it", "it's", "that", "that's", "this", "they", "these", "those"}
    | {"he", "she", "its", "their", "some", "others", "both", "each"}
)


@dataclass(frozen=True)
class Chunk:
    text: str
    delay_ms: int = 0


@dataclass(frozen=True)
class Pacing:
    initial_delay_ms: int
    chunks: tuple[Chunk, ...]

    def as_json(self) -> dict[str, Any]:
        chunks = [{"text": chunk.text, "delay_ms": chunk.delay_ms} for chunk in self.chunks]
        return {"initial_delay_ms": self.initial_delay_ms, "chunks": chunks}


def at_once(text: str) -> Pacing:
    return Pacing(0, (Chunk(text),))


def pace(text: str, intent: Intent, distress: float = 0.0, spent_ms: int = 0) -> Pacing:
    """Unhurried, and slower with distress. Time already spent on the reply counts toward the delay."""
    length = len(words(text))
    distress = min(max(distress, 0.0), 1.0)
    if intent is Intent.CALMING_STORY:
        delay = 3000 + min(length * 6, 750) + 750 * distress
        chunks: tuple[Chunk, ...] = (Chunk(text),)
    else:
        delay = 1500 + min(length * 15, 700) + 1800 * distress
        delay += 500 if intent is Intent.EMOTIONAL_VALIDATION else 0
        chunks = _split(text) if length > _SHORT_REPLY_WORDS else (Chunk(text),)
    return Pacing(max(round(delay) - spent_ms, 0), chunks)


def _split(text: str) -> tuple[Chunk, ...]:
    """Two pieces of about the same length if each makes sense alone, or else the whole reply as one."""
    parts = sentences(text)
    halves = [(" ".join(parts[:cut]), " ".join(parts[cut:])) for cut in range(1, len(parts))]
    standing = [
        (first, second)
        for first, second in halves
        if f"{first} {second}" == text
        and min(len(words(first)), len(words(second))) >= _SHORT_CHUNK_WORDS
        and words(second)[0] not in _LEANING
    ]
    if not standing:
        return (Chunk(text),)
    first, second = min(standing, key=lambda pair: abs(len(pair[0]) - len(pair[1])))
    return Chunk(first), Chunk(second, min(800 + 50 * len(words(first)), 1800))
