"""One reply that was written in advance."""

from dataclasses import dataclass

from companion.core.subtypes import Subtype
from companion.core.vocabulary import Intent


@dataclass(frozen=True)
class Entry:
    key: str
    intent: Intent
    subtype: Subtype
    text: str
    theme: str = ""
    mood: str = ""

    @property
    def borrows_its_subject(self) -> bool:
        """What it is about is filled in, so its own text does not say."""
        return "{topic}" in self.text or "{detail}" in self.text
