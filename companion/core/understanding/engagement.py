"""How much a resident is taking part, and how much a reply may ask of them. It is never spoken of."""

from companion.core.situation import Situation
from companion.core.subtypes import Subtype
from companion.core.text.language import read_toml
from companion.core.text.utterance import Utterance, phrase, read
from companion.core.understanding.follow_ups import asks_pardon, this_conversation
from companion.core.understanding.intents import Meaning
from companion.core.vocabulary import EngagementLevel, Intent

_DATA = read_toml("intents/company.toml")
_EMPTY, _OPEN, _REFLECTIVE = (phrase(*_DATA[name]) for name in ("empty", "open_question", "reflective_question"))
_SHORT_WORDS, _FULL_WORDS = 5, 10
# Confusion is allowed for until this many more messages have been said.
_LINGERS = 2


def engagement(said: Utterance, meaning: Meaning, distress: float, situation: Situation) -> EngagementLevel:
    """One short answer is an ordinary answer. Two running, or any confusion, call for simpler talk."""
    earlier = this_conversation(situation)
    length = len(said.plain.split())
    brief = length < _SHORT_WORDS and bool(earlier) and len(earlier[-1].text.split()) < _SHORT_WORDS
    if brief or is_confused(said, meaning, situation):
        return EngagementLevel.LOW
    return EngagementLevel.HIGH if length >= _FULL_WORDS and not distress else EngagementLevel.MEDIUM


def is_confused(said: Utterance, meaning: Meaning, situation: Situation) -> bool:
    earlier = [(read(turn.text), turn.intent, turn.subtype) for turn in this_conversation(situation)[-_LINGERS:]]
    return any(
        asks_pardon(words)
        or subtype in (Subtype.UNCLEAR, Subtype.MISUNDERSTOOD, Subtype.MEMORY_WORRY)
        or (intent is Intent.GROUNDING and subtype not in (Subtype.TIME, Subtype.CLOCK))
        for words, intent, subtype in (*earlier, (said, meaning.intent, meaning.subtype))
    )


def says_nothing(said: Utterance) -> bool:
    """ "Yes", "mm", "I don't know"."""
    return bool(said.plain) and not _EMPTY.sub("", said.plain).strip()


def demand(reply: str) -> EngagementLevel | None:
    """The engagement that its question or invitation needs, or None if it has neither."""
    folded = reply.casefold()
    if _REFLECTIVE.search(folded):
        return EngagementLevel.HIGH
    if _OPEN.search(folded):
        return EngagementLevel.MEDIUM
    return EngagementLevel.LOW if "?" in reply else None
