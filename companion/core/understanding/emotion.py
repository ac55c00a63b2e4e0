"""How the resident seems to feel, now and over the last few turns."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean

from companion.core.ports import Beliefs
from companion.core.situation import Exchange
from companion.core.understanding.hearing import likeliest
from companion.core.vocabulary import Emotion

# Distress is a feeling's weight times its strength. Only a strong one reaches 0.5, which counts as distressed.
_MILD, _STRONG = 0.45, 0.92
_WEIGHTS = {
    Emotion.FEARFUL: 0.95,
    Emotion.ANXIOUS: 0.85,
    Emotion.LONELY: 0.75,
    Emotion.SAD: 0.75,
    Emotion.CONFUSED: 0.65,
}
# A strong feeling counts at even odds, and a mild one only with this much belief.
# Soothing somebody who is content is poor company.
_SURE = 0.75
_UNTROUBLED = (Emotion.NEUTRAL, Emotion.CALM)


class Trend(StrEnum):
    RISING = "rising"
    STEADY = "steady"
    FALLING = "falling"


@dataclass(frozen=True)
class Feeling:
    emotion: Emotion = Emotion.NEUTRAL
    confidence: float = 0.5
    # Displeasure or bad news, which must not get a cheery reply.
    sour: bool = False
    # From 0 to 1.
    distress: float = 0.0
    # Named outright or plain to see, as "I'm terrified" is and "where are my glasses?" is not.
    is_strong: bool = False


def feel(beliefs: Sequence[Beliefs]) -> Feeling:
    """Of a long message, the feeling on which it ends. Without the model, none."""
    if not beliefs:
        return Feeling()
    shares, strong = beliefs[-1]["feels"], beliefs[-1]["strength"]["strong"]
    # A belief that is split between fear and worry still outweighs a smaller one that nothing is wrong.
    troubled = {emotion.value: shares[emotion] for emotion in _WEIGHTS}
    is_troubled = sum(troubled.values()) >= _SURE + (0.5 - _SURE) * strong
    emotion = Emotion(likeliest(troubled if is_troubled else {name: shares[name] for name in _UNTROUBLED}))
    distress = _WEIGHTS.get(emotion, 0.0) * sum(troubled.values()) * (_MILD + (_STRONG - _MILD) * strong)
    sour = beliefs[-1]["tone"]["painful"] >= 0.5
    return Feeling(emotion, round(shares[emotion], 3), sour, round(distress, 3), is_troubled and strong >= 0.5)


def running_distress(distress: float, history: Sequence[Exchange]) -> tuple[float, Trend]:
    """0.4 of this turn and 0.6 of the last five. A first turn stands alone."""
    before = fmean(turn.distress for turn in history[-5:]) if history else distress
    change = distress - before
    trend = Trend.STEADY if abs(change) < 0.15 else Trend.RISING if change > 0 else Trend.FALLING
    return round(0.4 * distress + 0.6 * before, 3), trend
