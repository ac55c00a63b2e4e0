"""All that is made of a message before it is stored: the feeling, the risk and what it asks for."""

from dataclasses import dataclass, field

from companion.core.tiers import Risk
from companion.core.understanding.emotion import Trend
from companion.core.understanding.intents import Meaning
from companion.core.vocabulary import Emotion


@dataclass(frozen=True)
class Analysis:
    emotion: Emotion = Emotion.NEUTRAL
    confidence: float = 0.0
    # This turn alone.
    distress: float = 0.0
    running_distress: float = 0.0
    trend: Trend = Trend.STEADY
    risk: Risk = field(default_factory=Risk)
    # Settled here, so that the note that is stored and the reply that mentions it come from one decision.
    meaning: Meaning = field(default_factory=Meaning)
