"""What the core asks of the outside world."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]


# For each of the hearing model's outputs, how far it believes each label. training/corpus/README.md lists them.
Beliefs = Mapping[str, Mapping[str, float]]


class HearingModel(Protocol):
    def read(self, text: str, before: str = "") -> tuple[Beliefs, ...]:
        """What `text` means after the message `before` it. A long text has a result for each of its parts."""

    def glance(self, text: str) -> float:
        """How worrying its words are, in log-odds, at a hundredth of the cost. Fit only to put messages in order."""


class Embedder(Protocol):
    def embed(self, text: str) -> Vector:
        """The meaning of the text as a unit vector."""

    def embed_once(self, text: str) -> Vector:
        """The same, for a text that will not come round again and so must not fill any cache."""

    def __hash__(self) -> int:
        """What is worked out with an embedder is cached under it."""


@dataclass(frozen=True)
class PromptMessage:
    role: Literal["user", "assistant"]
    text: str


@dataclass(frozen=True)
class Prompt:
    system: str
    lines: tuple[PromptMessage, ...]
    max_tokens: int


@dataclass(frozen=True)
class Draft:
    text: str
    stop_reason: str
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def finished(self) -> bool:
        return self.stop_reason == "end_turn"


class ModelError(Exception):
    """The language model gave no usable answer. The message never holds a resident's words."""


class LanguageModel(Protocol):
    async def write(self, prompt: Prompt) -> Draft:
        """Raises ModelError. The caller sets the deadline."""
