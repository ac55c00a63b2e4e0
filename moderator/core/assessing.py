"""Scoring a resident's turn and finding its hooks, with no language model."""

from itertools import pairwise

from companion.core.text.details import details_in
from companion.core.text.language import read_toml
from companion.core.text.plain import words
from companion.core.text.spelling import is_readable
from companion.core.text.utterance import Utterance, phrase, read
from companion.core.understanding.analysis import Analysis
from companion.core.vocabulary import Emotion, Provenance
from moderator.core.assessments import SHORT_WORDS, Assessment, Engagement, Hook
from moderator.core.hooks import hooks_from
from moderator.core.state import Circle
from moderator.core.vocabulary import HookType

_DATA = read_toml("data/en/signs.toml", beside=__file__)
_CONCERNS = {subtype: concern for concern, subtypes in _DATA.pop("concerns").items() for subtype in subtypes.split()}
_SIGNS = {name: phrase(*patterns) for name, patterns in _DATA.items()}
_DISTRESSED = 0.3
# Being puzzled is confusion. Only strong bewilderment is distress as well.
_BEWILDERED = 0.6
_LITTLE_SAID = 10


def assess(text: str, analysis: Analysis, circle: Circle, speaker: str, during_a_call: bool = False) -> Assessment:
    """`analysis` is from `pipeline.analyse`; `circle` is as it was before this turn by member `speaker`."""
    said, risk = read(text), analysis.risk
    length = len(words(text))
    answer = _plain_answer(text, said, circle, speaker)
    concern, chose = answer or _concern(said, analysis), bool(answer)
    threshold = _BEWILDERED if analysis.emotion is Emotion.CONFUSED else _DISTRESSED
    distress = risk.tier.alerts or concern in ("grief", "absent", "homesick", "agitated")
    distress = distress or (analysis.distress >= threshold and not chose and concern != "dislike")
    screened = Assessment(Engagement(has_distress=distress), (), risk.tier, risk.is_disclosure, "", during_a_call)
    hooks: tuple[Hook, ...] = ()
    if not screened.private and concern not in ("hard_times", "lost", "staff_question", "goodbye"):
        hooks = hooks_from(details_in(text), length, _SIGNS["strong_feeling"])
    unsure = _has("unsure", said) and length < _LITTLE_SAID and not hooks
    confusion = analysis.emotion is Emotion.CONFUSED or concern == "lost" or unsure or _has("confusion", said)
    clarity = 0.8 if chose else _clarity(text, said, bool(hooks))
    engagement = Engagement(_warmth(said, hooks, length), clarity, length, confusion and not chose, distress)
    return Assessment(engagement, hooks, risk.tier, screened.restricted, concern, during_a_call)


def _has(sign: str, said: Utterance) -> bool:
    return bool(_SIGNS[sign].search(said.plain))


def _plain_answer(text: str, said: Utterance, circle: Circle, speaker: str) -> str:
    """What a few words mean, given the question that they answer."""
    asked = (line.move for line in reversed(circle.lines) if line.move and line.move.addressee in (speaker, ""))
    move = next(asked, None)
    if not move or not move.tap_replies:
        return ""
    if move.topic and (sign := next((sign for sign in ("agreed", "declined", "quiet") if _has(sign, said)), "")):
        return sign
    chosen = words(text)
    return "choice" if chosen not in (["yes"], ["no"]) and chosen in map(words, move.tap_replies) else ""


def _concern(said: Utterance, analysis: Analysis) -> str:
    if _has("agitation", said):
        return "agitated"
    if _has("loss", said):
        return "grief"
    if _has("lost", said):
        return "lost"
    if _has("passing", said):
        return "pass"
    if _has("distaste", said) and not analysis.distress:
        return "dislike"
    meaning = analysis.meaning
    concern = _CONCERNS.get(meaning.subtype, "")
    # Heard without the question that it answers, a remark can look like a request or a goodbye.
    guessed = meaning.provenance is not Provenance.PATTERN_MATCH and not said.asks
    if guessed and concern in ("staff_question", "question", "are_you_real", "lost"):
        return ""
    if guessed and concern == "goodbye" and not _has("leaving", said):
        return ""
    return concern or ("question" if said.text.endswith("?") and len(said.clauses) == 1 else "")


def _clarity(text: str, said: Utterance, has_detail: bool) -> float:
    spoken = said.plain.split()
    if not spoken or not is_readable(text):
        return 0.1
    stumbles = len(_SIGNS["hesitation"].findall(said.plain)) + text.count("...") + text.count("…")
    stumbles += sum(one == other for one, other in pairwise(spoken))
    fullness = 0.9 if len(spoken) >= SHORT_WORDS else 0.6 if has_detail or len(spoken) > 2 else 0.35
    return round(max(0.1, fullness - 1.5 * stumbles / len(spoken)), 2)


def _warmth(said: Utterance, hooks: tuple[Hook, ...], length: int) -> float:
    delight = min(2, len(_SIGNS["delight"].findall(said.plain)))
    kinds = len({hook.type for hook in hooks} - {HookType.STRONG_EMOTION})
    score = 0.2 + 0.25 * delight + 0.2 * min(2, kinds) + 0.1 * _has("past", said) + 0.1 * (length >= _LITTLE_SAID)
    return round(min(1.0, score), 2)
