"""A move that has been chosen but not yet worded."""

from dataclasses import dataclass

from moderator.core.assessments import Hook
from moderator.core.state import Contribution
from moderator.core.vocabulary import Depth, Strategy


@dataclass(frozen=True)
class MovePlan:
    strategy: Strategy
    explanation: str
    # Whom it invites. With nobody, the line asks nothing.
    to: str = ""
    # The resident's line that it answers first.
    after: Contribution | None = None
    depth: Depth = Depth.GROUNDED
    # An earlier hook of the person invited.
    hook: Hook | None = None
    # The companion who says it.
    speaker: str = ""
