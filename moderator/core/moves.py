"""What the moderator decides. Only the speaker, text, addressee and tap replies may reach a resident's device."""

from dataclasses import asdict, dataclass
from typing import Any

from companion.core.vocabulary import EngagementLevel
from moderator.core.vocabulary import Phase, Role, Strategy


@dataclass(frozen=True)
class FacilitatorRequest:
    """The facilitator's wish. It is acted on at once, unless a `safety` move must come first: then ask again."""

    # The key of a member or a companion.
    call_on: str = ""
    rebalance: bool = False
    close: bool = False
    # The moderator itself must speak now: no waiting, and no companion in its place.
    speak: bool = False


@dataclass(frozen=True)
class Reasoning:
    # Of the last resident turn; medium if there has been none.
    engagement_level: EngagementLevel = EngagementLevel.MEDIUM
    rebalancing_applied: bool = False
    # Lines since a resident last spoke.
    participant_turns_since_last_speak: int = 0
    # One plain sentence for the facilitator. It quotes nobody.
    explanation: str = ""


@dataclass(frozen=True)
class Move:
    # RESIDENT means that the floor is theirs: say nothing, and decide again after `wait_seconds`.
    role: Role
    strategy: Strategy
    phase: Phase
    reasoning: Reasoning = Reasoning()
    # The companion's key, if one speaks.
    speaker: str = ""
    # Whose turn it is: the key of a member or a companion, or empty for everyone.
    addressee: str = ""
    text: str = ""
    tap_replies: tuple[str, ...] = ()
    wait_seconds: float = 0.0
    # The question that the line ends with, so that it is not asked again.
    question: str = ""
    # Each hook that the line comes back to, as (member's key, phrase).
    hooks_used: tuple[tuple[str, str], ...] = ()
    # The comfort topic offered to the addressee, so that staff can say whether it helped.
    comfort_topic: str = ""
    # What the question is about, so that a "yes" can be followed up.
    topic: str = ""

    @property
    def waits(self) -> bool:
        return self.role is Role.RESIDENT

    @property
    def ends(self) -> bool:
        return self.strategy is Strategy.CLOSING

    def as_json(self) -> dict[str, Any]:
        return {**asdict(self), "tap_replies": [*self.tap_replies], "hooks_used": [[*use] for use in self.hooks_used]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Move":
        reasoning = stored["reasoning"]
        read = {
            "role": Role(stored["role"]),
            "strategy": Strategy(stored["strategy"]),
            "phase": Phase(stored["phase"]),
            "reasoning": Reasoning(**{**reasoning, "engagement_level": EngagementLevel(reasoning["engagement_level"])}),
            "tap_replies": tuple(stored["tap_replies"]),
            "hooks_used": tuple(map(tuple, stored["hooks_used"])),
        }
        return cls(**{**stored, **read})
