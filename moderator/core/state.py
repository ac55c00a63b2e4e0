"""All that the moderator knows of a circle."""

from dataclasses import dataclass
from datetime import datetime

from moderator.core.assessments import Assessment
from moderator.core.moves import Move
from moderator.core.vocabulary import Depth, Role

MAX_RESIDENTS, MAX_COMPANIONS = 8, 3


@dataclass(frozen=True)
class Theme:
    """A prompt is one question, with any tap replies after bars: "Tea or coffee? | Tea | Coffee"."""

    key: str
    title: str
    # A sentence that opens the circle: "Our subject is food."
    introduction: str
    concrete: tuple[str, ...]
    grounded: tuple[str, ...]
    reflective: tuple[str, ...]
    # For companions: an opinion that claims no life of its own, then a question. There need be none.
    remarks: tuple[str, ...] = ()

    def prompts(self, depth: Depth) -> tuple[str, ...]:
        return {Depth.CONCRETE: self.concrete, Depth.GROUNDED: self.grounded, Depth.REFLECTIVE: self.reflective}[depth]


@dataclass(frozen=True)
class Member:
    """A resident. Keep those who have left, with `present` false."""

    key: str
    name: str
    # Only those marked fit for a group, the most helpful first.
    comfort_topics: tuple[str, ...] = ()
    avoided_topics: tuple[str, ...] = ()
    # Only those approved and fit for a group: a phrase, or the resident's own words.
    memories: tuple[str, ...] = ()
    present: bool = True
    # Topics that are theirs alone. The moderator never offers them, and no model is told of them.
    private_topics: tuple[str, ...] = ()


@dataclass(frozen=True)
class Companion:
    key: str
    name: str
    # Topics that it likes to hear about. It has no biography.
    tastes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Contribution:
    role: Role
    # The key of a member or a companion; empty for the moderator.
    speaker: str
    text: str
    at: datetime
    # For a resident's words.
    assessment: Assessment | None = None
    # For an AI line. One that came from another program has none.
    move: Move | None = None
    # The resident pressed Pass. Such a line needs no text and no assessment.
    passed: bool = False

    @property
    def is_turn(self) -> bool:
        """Whether a resident said something."""
        return self.role is Role.RESIDENT and not self.passed


@dataclass(frozen=True)
class Circle:
    theme: Theme
    members: tuple[Member, ...]
    # In the home's time zone.
    now: datetime
    companions: tuple[Companion, ...] = ()
    # Every line so far, oldest first.
    lines: tuple[Contribution, ...] = ()
    # The planned length. Phases follow the clock, or the prompts if those run out sooner.
    minutes: float = 20
    # When it was last resumed, and how long it has been paused in all: a pause is nobody's silence.
    resumed_at: datetime | None = None
    paused_seconds: float = 0.0
    # Multiplies every wait.
    patience: float = 1.0

    @property
    def present(self) -> tuple[Member, ...]:
        return tuple(member for member in self.members if member.present)

    @property
    def turns(self) -> list[Contribution]:
        return [line for line in self.lines if line.is_turn]

    def member(self, key: str) -> Member | None:
        return next((member for member in self.members if member.key == key), None)

    def name_of(self, key: str) -> str:
        everyone: tuple[Member | Companion, ...] = (*self.members, *self.companions)
        return next((one.name for one in everyone if one.key == key), "")
