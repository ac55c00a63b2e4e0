"""What a report may ask of the records. Each answer is already limited to its residents, period and author."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal, Protocol

from caregivers.assistant.reports.core.artifacts import Person

NIGHT_FROM, NIGHT_UNTIL = 22, 6
Grouping = Literal["resident", "day", "hour", "night", "subject"]


@dataclass(frozen=True)
class Caller:
    """Whoever called from a circle without being one of its members: a guest, or the shared screen's Help button."""

    name: str
    heading: str


# A resident is known by their id.
Whose = int | Caller


@dataclass(frozen=True)
class Said:
    """A resident's or a caller's own message."""

    source: str
    resident: Whose
    at: datetime
    text: str


@dataclass(frozen=True)
class Note:
    source: str
    resident: int
    at: datetime
    text: str
    author: str


@dataclass(frozen=True)
class Moment:
    kind: str
    at: datetime
    actor: str = ""
    detail: str = ""


@dataclass(frozen=True)
class Call:
    """An alert. One that is `masked` has no category, words or outcome."""

    source: str
    resident: Whose
    category: str
    label: str
    urgent: bool
    at: datetime
    state: str
    closed_at: datetime | None = None
    outcome: str = ""
    note: str = ""
    words: Said | None = None
    by_button: bool = False
    moments: tuple[Moment, ...] = ()
    wait: timedelta | None = None
    missed: bool = False
    masked: bool = False
    restricted: bool = False

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.label, self.outcome, self.note)))


@dataclass(frozen=True)
class Talk:
    """Which messages."""

    distressed: bool = False
    at_night: bool = False
    # Noted for the staff, and not yet ticked off.
    waiting: bool = False
    subject: str = ""
    containing: tuple[str, ...] = ()
    resident: int | None = None
    between: tuple[datetime, datetime] | None = None


@dataclass(frozen=True)
class Count:
    messages: int
    distressed: int


@dataclass(frozen=True)
class Reach:
    """Whether a resident could have talked to Clara."""

    resident: int
    away: str
    chat_on: bool
    paired: bool
    online: bool
    seen_at: datetime | None
    first_spoke_at: datetime | None


@dataclass(frozen=True)
class Change:
    resident: int
    at: datetime
    kind: str
    summary: str


@dataclass(frozen=True)
class Guidance:
    source: str
    title: str
    quote: str
    text: str


class Records(Protocol):
    def calls(self) -> Sequence[Call]:
        """Oldest first. A handover also gets older alerts that were open at any time since its start."""

    def notes(self) -> Sequence[Note]:
        """The current version of each, oldest first. A family update gets only those marked for the family."""

    def said(self, which: Talk, most: int) -> Sequence[Said]:
        """The latest, oldest first."""

    def count(self, by: Grouping, which: Talk) -> dict[Any, Count]: ...

    def reach(self) -> Sequence[Reach]: ...

    def changes(self) -> Sequence[Change]: ...

    def comfort_topics(self) -> Sequence[str]: ...

    def circles(self) -> Sequence[tuple[datetime, str]]:
        """When, and on what theme, they spoke in a circle."""

    def guidance(self, question: str) -> Sequence[Guidance]: ...

    def other_residents(self) -> Sequence[Person]:
        """Everyone else in the home, so that their names can be kept out."""

    def texts_of(self, sources: Sequence[str]) -> dict[str, str]:
        """As they stand now. Clara's lines, and records that have gone, are left out."""
