"""Saying why there is no answer, and what to try."""

from collections.abc import Sequence

from caregivers.assistant.library.core.answers import Answer
from caregivers.assistant.library.core.classifier import Classification
from companion.core.text.language import read_toml

WORDING = read_toml("data/en/refusals.toml", beside=__file__)


def refuse(
    question: str, classification: Classification, reason: str, *, missing: Sequence[str] = (), nearest: str = ""
) -> Answer:
    """`missing` holds the question's words that the evidence lacks, and `nearest` the closest document's title."""
    wording = WORDING["reasons"][reason]
    lacking = " or ".join(f"“{word}”" for word in missing[:3])
    suggestions = [WORDING["without"].format(words=lacking)] if missing else []
    suggestions += [WORDING["ask_about"].format(title=nearest)] if nearest else []
    suggestions += wording["suggestions"]
    return Answer(question, classification, reason=reason, message=wording["message"], suggestions=tuple(suggestions))
