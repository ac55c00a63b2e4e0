"""One thing on a resident's record."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal


@dataclass(frozen=True)
class Evidence:
    kind: Literal["turn", "note", "alert"]
    id: int
    resident_id: int
    # By the home's clock.
    at: datetime
    # What they said, what was noted, or the alert and its outcome.
    text: str
    url: str
    # A note's writer.
    author: str = ""
    category: str = ""
    emotion: str = ""
    # A safeguarding matter. Whatever is made from it is for those who handle safeguarding.
    restricted: bool = False

    @property
    def source(self) -> str:
        return f"{self.kind}:{self.id}"
