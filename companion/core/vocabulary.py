"""The words in which Clara describes a turn. Their values are stored and sent to other programs."""

from enum import StrEnum


class Emotion(StrEnum):
    ANXIOUS = "anxious"
    CONFUSED = "confused"
    FEARFUL = "fearful"
    LONELY = "lonely"
    SAD = "sad"
    CALM = "calm"
    NEUTRAL = "neutral"


class Intent(StrEnum):
    REASSURANCE = "reassurance"
    GROUNDING = "grounding"
    CALMING_STORY = "calming_story"
    EMOTIONAL_VALIDATION = "emotional_validation"
    GENTLE_REDIRECT = "gentle_redirect"
    COMPANIONSHIP = "companionship"
    MEMORY_RECALL = "memory_recall"


class Provenance(StrEnum):
    PATTERN_MATCH = "pattern_match"
    EMOTION_INFERRED = "emotion_inferred"
    MEANING_MATCH = "meaning_match"
    DEFAULT = "default"


class EngagementLevel(StrEnum):
    """How much a resident is taking part, alone with Clara or in a circle, and so how much may be asked of them."""

    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"

    @property
    def rank(self) -> int:
        return list(EngagementLevel).index(self)


class Source(StrEnum):
    SCRIPT = "script"
    BANK = "bank"
    MODEL = "model"
