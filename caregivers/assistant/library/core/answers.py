"""What the assistant hands back."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from caregivers.assistant.library.core.classifier import Classification
from caregivers.assistant.library.core.passages import Passage

LONGEST_ANSWER = 200
GATE = 0.7
HIGH, MEDIUM = 0.8, 0.6


@dataclass(frozen=True)
class Citation:
    passage: Passage
    # Offsets into the passage's text.
    start: int
    end: int

    @property
    def key(self) -> str:
        return self.passage.key

    @property
    def quote(self) -> str:
        return self.passage.text[self.start : self.end]


@dataclass(frozen=True)
class Claim:
    text: str
    citations: tuple[Citation, ...]
    # Shown as an item of a list.
    is_item: bool = False


@dataclass(frozen=True)
class Groundedness:
    score: float = 0
    coverage: float = 0
    relevance: float = 0
    accuracy: float = 0
    verification: float = 0

    @property
    def confidence(self) -> Literal["high", "medium", "low"]:
        return "high" if self.score >= HIGH else "medium" if self.score >= MEDIUM else "low"


@dataclass(frozen=True)
class Answer:
    question: str
    classification: Classification
    claims: tuple[Claim, ...] = ()
    groundedness: Groundedness = field(default_factory=Groundedness)
    # With no claims: a key of `reasons` in refusals.toml, what to say, and what to try.
    reason: str = ""
    message: str = ""
    suggestions: tuple[str, ...] = ()
    # The home's instruction, if the question describes an emergency in progress.
    emergency: str = ""
    heading: str = ""
    source: Literal["extract", "model"] = "extract"
    # The passages that a language model may write from.
    evidence: tuple[Passage, ...] = ()

    @property
    def answered(self) -> bool:
        return bool(self.claims)

    @property
    def confidence(self) -> str:
        return self.groundedness.confidence

    @property
    def citations(self) -> tuple[Citation, ...]:
        return tuple(dict.fromkeys(citation for claim in self.claims for citation in claim.citations))

    @property
    def text(self) -> str:
        body = ""
        after_item = False
        for claim in self.claims:
            body += f"\n- {claim.text}" if claim.is_item else ("\n" if after_item else " ") + claim.text
            after_item = claim.is_item
        return "\n\n".join(part for part in (self.emergency, self.heading, body.strip(), self.message) if part)

    def as_json(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "query_intent": self.classification.intent,
            "answered": self.answered,
            "answer": self.text,
            "citations": [{"document": cited.passage.document, "quote": cited.quote} for cited in self.citations],
            "groundedness": {name: round(value, 3) for name, value in asdict(self.groundedness).items()},
            "confidence": self.confidence,
            "suggestions": list(self.suggestions),
            "intent_confidence": self.classification.confidence,
            "indicators": list(self.classification.indicators),
            "reason": self.reason or None,
            "emergency": bool(self.emergency),
        }
