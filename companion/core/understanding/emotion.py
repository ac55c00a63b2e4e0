"""How the resident seems to feel, now and over the last few turns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean

from companion.core.situation import Exchange
from companion.core.subtypes import Subtype
from companion.core.text.language import read_toml
from companion.core.text.utterance import Utterance, phrase
from companion.core.vocabulary import Emotion

_DATA = read_toml("intents/emotions.toml")
_STRONG, _MILD, _IMPLIED = 0.85, 0.55, 0.5
_WEIGHTS = {
    Emotion.FEARFUL: 0.95,
    Emotion.ANXIOUS: 0.85,
    Emotion.LONELY: 0.75,
    Emotion.SAD: 0.75,
    Emotion.CONFUSED: 0.65,
    Emotion.CALM: 0.0,
}
_CUES = [
    (emotion, confidence, phrase(*_DATA[emotion][strength]))
    for strength, confidence in (("strong", _STRONG), ("mild", _MILD))
    for emotion in _WEIGHTS
]
_NEGATOR, _FALSE_NEGATOR, _INTENSIFIER, _DISTANT, _OTHERS, _IDIOM, _SOUR = (
    phrase(*_DATA[name])
    for name in ("negators", "false_negators", "intensifiers", "distant", "others", "idioms", "sour")
)
_OWN_DENIAL = phrase(*_DATA["own_denials"])
_REACH_WORDS = 4
_IMPLIED_BY = {
    Subtype.FEAR: Emotion.FEARFUL,
    **dict.fromkeys(
        (Subtype.WORRY, Subtype.DID_WRONG, Subtype.STAY_WITH_ME, Subtype.LOST_OBJECT, Subtype.MEMORY_WORRY),
        Emotion.ANXIOUS,
    ),
    **dict.fromkeys((Subtype.LONELY, Subtype.FORGOTTEN), Emotion.LONELY),
    **dict.fromkeys(
        (Subtype.MISSING_SOMEONE, Subtype.GRIEF, Subtype.MISSING_PET, Subtype.SAD, Subtype.BURDEN, Subtype.HOMESICK),
        Emotion.SAD,
    ),
    **dict.fromkeys((Subtype.PLACE, Subtype.IDENTITY), Emotion.CONFUSED),
}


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
    # A feeling that was named only to say that it is not felt.
    denies: Emotion | None = None

    @property
    def distress(self) -> float:
        return round(_WEIGHTS.get(self.emotion, 0.0) * self.confidence, 3)


def feel(said: Utterance) -> Feeling:
    """The strongest feeling that the words name. Any distress outweighs calm."""
    clauses = [_IDIOM.sub("_", clause) for clause in said.clauses]
    sour = any(not _denied(clause[: cue.start()]) for clause in clauses for cue in _SOUR.finditer(clause))
    found = [cue for clause in clauses for cue in _cues(clause) if not (sour and cue[0] is Emotion.CALM)]
    denies = next((emotion for emotion, confidence in found if not confidence), None)
    found = [cue for cue in found if cue[1]]
    if not found:
        return Feeling(sour=sour, denies=denies)
    emotion, confidence = max(found, key=lambda cue: (cue[0] is not Emotion.CALM, cue[1], _WEIGHTS[cue[0]]))
    return Feeling(emotion, confidence, sour, denies)


def implied(feeling: Feeling, subtype: Subtype) -> Feeling:
    """Where no word names a feeling, what the message is about may still show one."""
    if feeling.distress or subtype not in _IMPLIED_BY:
        return feeling
    return Feeling(_IMPLIED_BY[subtype], _IMPLIED, feeling.sour)


def running_distress(distress: float, history: Sequence[Exchange]) -> tuple[float, Trend]:
    """0.4 of this turn and 0.6 of the last five. A first turn stands alone."""
    before = fmean(turn.distress for turn in history[-5:]) if history else distress
    change = distress - before
    trend = Trend.STEADY if abs(change) < 0.15 else Trend.RISING if change > 0 else Trend.FALLING
    return round(0.4 * distress + 0.6 * before, 3), trend


def _cues(clause: str) -> Iterator[tuple[Emotion, float]]:
    """Each feeling named, with a confidence that is zero if the resident denies it."""
    distant = _DISTANT.search(clause) and " now" not in clause
    for emotion, confidence, pattern in _CUES:
        for cue in pattern.finditer(clause):
            before = clause[: cue.start()]
            near = _reach(before)
            if (distant and "miss" not in cue[0]) or (_OTHERS.search(near) and "me" not in cue[0].split()):
                continue
            if cue[0].startswith("i ") or not _denied(before):
                yield emotion, round(confidence + (0.1 if _INTENSIFIER.search(near) else 0.0), 2)
            elif cue[0] in _DATA["denied"]:
                yield Emotion(_DATA["denied"][cue[0]]), _MILD
            elif emotion is not Emotion.CALM and confidence == _STRONG and _OWN_DENIAL.search(before):
                yield emotion, 0.0


def _reach(before: str) -> str:
    """The few words that govern a cue. A new "I" or an "and" starts afresh."""
    near = before.split()[-_REACH_WORDS:]
    fresh = [index for index, word in enumerate(near) if word in ("i", "and", "just", "only")]
    return " ".join(near[fresh[-1] :] if fresh else near)


def _denied(before: str) -> bool:
    return bool(_NEGATOR.search(_reach(_FALSE_NEGATOR.sub("_", before[-80:]))))
