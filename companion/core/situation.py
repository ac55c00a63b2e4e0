"""Everything that Clara knows when a message arrives."""

from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar

from companion.core.subtypes import Subtype
from companion.core.tiers import CallStatus, Category, Tier
from companion.core.vocabulary import Intent


@dataclass(frozen=True)
class KeyPerson:
    name: str
    relation: str
    living: bool = True


@dataclass(frozen=True)
class Vouched:
    """Words that staff have approved for Clara to say."""

    kind: ClassVar[str]
    id: int
    text: str

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.id}"


@dataclass(frozen=True)
class Answer(Vouched):
    kind = "answer"
    wordings: tuple[str, ...]
    expires_at: datetime | None = None

    def holds_at(self, now: datetime) -> bool:
        return self.expires_at is None or self.expires_at > now


@dataclass(frozen=True)
class Memory(Vouched):
    kind = "memory"
    title: str


@dataclass(frozen=True)
class Person:
    """A resident, as far as staff have approved. Any field may be empty."""

    preferred_name: str = ""
    endearment: str = ""
    room: str = ""
    # Whether the day, time of day, home and room may be told when asked.
    orientation: bool = True
    poor_sight: bool = False
    poor_hearing: bool = False
    can_use_bell: bool = True
    key_people: tuple[KeyPerson, ...] = ()
    avoided_topics: tuple[str, ...] = ()
    comfort_topics: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    # Newest first.
    answers: tuple[Answer, ...] = ()
    memories: tuple[Memory, ...] = ()


@dataclass(frozen=True)
class Exchange:
    """An earlier message and Clara's reply to it, which is empty if there was none."""

    at: datetime
    text: str
    distress: float = 0.0
    tier: Tier = Tier.NONE
    category: Category | None = None
    reply: str = ""
    intent: Intent | None = None
    subtype: Subtype = Subtype.NONE
    entry_key: str = ""
    # A safeguarding disclosure: it counts as context, but its words go to no model.
    restricted: bool = False


@dataclass(frozen=True)
class Call:
    """The resident's most urgent open alert."""

    category: Category
    tier: Tier
    status: CallStatus = CallStatus.CALLING
    carer: str = ""
    # When it last began to sound. What Clara said before then was about another call.
    since: datetime | None = None


@dataclass(frozen=True)
class TriggerPhrase:
    phrase: str
    category: Category


@dataclass(frozen=True)
class Situation:
    # In the home's time zone.
    now: datetime
    person: Person = Person()
    home_name: str = ""
    crisis_line: str = ""
    trigger_phrases: tuple[TriggerPhrase, ...] = ()
    # Oldest first, at most twenty, without the message in hand.
    history: tuple[Exchange, ...] = ()
    call: Call | None = None
    # The category suspected, while Clara waits for a yes or no.
    pending_check: Category | None = None

    @property
    def part_of_day(self) -> str:
        hour = self.now.hour
        if 5 <= hour < 12:
            return "morning"
        if 12 <= hour < 17:
            return "afternoon"
        return "evening" if 17 <= hour < 21 else "night"
