"""What kind of question this is. Personal health is tried first."""

import re
from dataclasses import dataclass
from typing import Literal

from caregivers.assistant.core.language import read_toml
from companion.core.text import fold

Intent = Literal["clinical", "personal_health", "conversational", "unknown"]
_PHRASES = read_toml("queries.toml")


@dataclass(frozen=True)
class Classification:
    intent: Intent
    confidence: float
    indicators: tuple[str, ...] = ()


def classify(question: str) -> Classification:
    intents: tuple[Intent, ...] = ("personal_health", "conversational")
    for intent in intents:
        if found := tuple(m[0] for pattern in _PHRASES[intent] if (m := re.search(pattern, fold(question)))):
            return Classification(intent, 0.9, found)
    return Classification("unknown", 0)
