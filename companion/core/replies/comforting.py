"""Offering a comfort topic to someone who is upset, once they have been heard."""

from companion.core.replies.choice import Choice, Chooser
from companion.core.replies.frames import frames
from companion.core.subtypes import GRIEVING, Subtype
from companion.core.text.language import read_toml
from companion.core.text.utterance import phrase, read
from companion.core.understanding.follow_ups import this_conversation
from companion.core.understanding.topics import comfort_topics
from companion.core.vocabulary import Intent

_LOSS = phrase(*read_toml("intents/company.toml")["loss"])
# Grief is fresh for this many turns after it is spoken of, and an offer is not made again for this many.
_FRESH, _BETWEEN_OFFERS = 2, 8


def with_an_offer(choice: Choice, chooser: Chooser) -> Choice:
    return chooser.followed(choice, frames(chooser.entries, Subtype.COMFORT_OFFER)) if _is_time(chooser) else choice


def _is_time(chooser: Chooser) -> bool:
    meaning, situation = chooser.meaning, chooser.situation
    earlier = this_conversation(situation)
    if situation.call or not earlier or earlier[-1].intent is not Intent.EMOTIONAL_VALIDATION:
        return False
    if meaning.subtype == Subtype.ANGRY or not (
        meaning.intent is Intent.EMOTIONAL_VALIDATION or meaning.subtype == Subtype.THANKS
    ):
        return False
    lately = [(turn.subtype, read(turn.text)) for turn in earlier[-_FRESH:]] + [(meaning.subtype, chooser.said)]
    if any(subtype in GRIEVING or _LOSS.search(said.plain) for subtype, said in lately):
        return False
    recent = earlier[-_BETWEEN_OFFERS:]
    offered = any(topic in turn.reply for turn in recent for topic in comfort_topics(situation.person))
    return not offered and not any(turn.restricted for turn in recent)
