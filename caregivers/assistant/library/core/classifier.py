"""What kind of question this is. Personal health is tried first."""

from dataclasses import dataclass
from typing import Literal

from caregivers.assistant.library.core.indicators import PHRASES, indicators, matches, simplified
from companion.core.ports import Embedder

Intent = Literal["clinical", "personal_health", "conversational", "unknown"]
_LIKE_HEALTH, _CLEARLY = 0.3, 0.08


@dataclass(frozen=True)
class Classification:
    intent: Intent
    # Rises with the number of indicators. It is not a probability.
    confidence: float
    indicators: tuple[str, ...] = ()
    # For personal health: the question is about somebody other than the asker.
    about_another: bool = False


def classify(question: str, embedder: Embedder | None = None) -> Classification:
    """With the embedder, a complaint in words that no list holds is recognised too."""
    text = simplified(question)
    if found := indicators("own_health", text):
        return _classified("personal_health", found)
    if matches("person", text) and (found := indicators("diagnosis_or_dose", text)):
        return _classified("personal_health", found, about_another=True)
    if not matches("other", text) and (found := indicators("unowned_complaint", text) or _complaints(text, embedder)):
        return _classified("personal_health", found)
    if found := indicators("clinical", text):
        return _classified("clinical", found)
    if found := tuple(filter(None, indicators("conversational", text))):
        return _classified("conversational", found)
    return Classification("unknown", 0)


def _classified(intent: Intent, found: tuple[str, ...], *, about_another: bool = False) -> Classification:
    return Classification(intent, round(1 - 0.2 / len(found), 2), found, about_another)


def _complaints(text: str, embedder: Embedder | None) -> tuple[str, ...]:
    if embedder is None:
        return ()

    def likeness(clause: str, kind: str) -> float:
        return max(float(embedder.embed(clause) @ embedder.embed(example)) for example in PHRASES["examples"][kind])

    return tuple(
        clause
        for clause in indicators("about_self", text)
        if likeness(clause, "health") > max(_LIKE_HEALTH, likeness(clause, "work") + _CLEARLY)
    )
