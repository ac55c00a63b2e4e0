"""The words in which the moderator describes a circle. Their values are stored and sent to other programs."""

from enum import StrEnum


class Role(StrEnum):
    RESIDENT = "resident"
    COMPANION = "companion"
    MODERATOR = "moderator"


class Phase(StrEnum):
    OPENING = "opening"
    EXPLORATION = "exploration"
    DEEPENING = "deepening"
    SYNTHESIS = "synthesis"
    CLOSING = "closing"


class Depth(StrEnum):
    CONCRETE = "concrete"
    GROUNDED = "grounded"
    REFLECTIVE = "reflective"


class HookType(StrEnum):
    """In the order that the closing prefers them."""

    PERSONAL_STORY = "personal_story"
    SENSORY_DETAIL = "sensory_detail"
    NAMED_PERSON = "named_person"
    STRONG_EMOTION = "strong_emotion"


class Strategy(StrEnum):
    OPENING = "opening"
    AFFIRM = "affirm"
    SIMPLIFY = "simplify"
    COMFORT_PIVOT = "comfort_pivot"
    REBALANCE = "active_turn_rebalancing"
    BRIDGE = "bridge"
    MEMORY_HOOK = "memory_hook"
    INVITE = "invite"
    COMPANION = "companion"
    SYNTHESIS = "synthesis"
    CLOSING = "closing"
    SAFETY = "safety"
    WAIT = "wait"
