"""What is made of one resident's turn. It is for staff alone, and never reaches a resident's device."""

from dataclasses import asdict, dataclass
from typing import Any

from companion.core.tiers import Tier
from companion.core.vocabulary import EngagementLevel
from moderator.core.vocabulary import HookType

SHORT_WORDS = 5
_UNCLEAR, _STRONG, _FULL_WORDS = 0.4, 0.7, 10


@dataclass(frozen=True)
class Engagement:
    emotional_engagement: float = 0.0
    clarity: float = 0.5
    # In words.
    length: int = 0
    has_confusion: bool = False
    has_distress: bool = False

    @property
    def level(self) -> EngagementLevel:
        if self.has_distress or self.has_confusion or self.clarity < _UNCLEAR:
            return EngagementLevel.LOW
        rich = min(self.emotional_engagement, self.clarity) >= _STRONG and self.length >= _FULL_WORDS
        return EngagementLevel.HIGH if rich else EngagementLevel.MEDIUM

    @property
    def short(self) -> bool:
        return self.length < SHORT_WORDS


@dataclass(frozen=True)
class Hook:
    type: HookType
    # A span of the resident's own turn, exactly as it was said.
    content: str
    # The same as a noun phrase said back to them: "baking bread with your mother". Empty if there is no safe one.
    phrase: str = ""
    # What it is about, with nothing personal: "baking". It may be empty.
    topic: str = ""
    # What sort of thing the phrase names: a value of `companion.core.text.details.Sort`.
    sort: str = ""


@dataclass(frozen=True)
class Assessment:
    engagement: Engagement = Engagement()
    hooks: tuple[Hook, ...] = ()
    tier: Tier = Tier.NONE
    # A safeguarding disclosure.
    restricted: bool = False
    # What the turn calls for, if anything: "grief", "homesick", "lost", "question", "are_you_real", "goodbye"...
    concern: str = ""
    # The speaker had an alert open, so what they said may be about it.
    during_a_call: bool = False

    @property
    def at_risk(self) -> bool:
        """Its words are kept from the group."""
        return self.restricted or self.during_a_call or self.tier.rank >= Tier.CHECK.rank

    @property
    def private(self) -> bool:
        """Its words are never quoted, and go to no model."""
        return self.at_risk or self.engagement.has_distress

    def as_json(self) -> dict[str, Any]:
        return {**asdict(self), "hooks": [asdict(hook) for hook in self.hooks]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Assessment":
        read = {
            "engagement": Engagement(**stored.get("engagement", {})),
            "hooks": tuple(Hook(**{**hook, "type": HookType(hook["type"])}) for hook in stored.get("hooks", ())),
            "tier": Tier(stored.get("tier", Tier.NONE)),
        }
        return cls(**{**stored, **read})
