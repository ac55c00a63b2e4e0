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
# Nothing is offered for this many turns after a loss is spoken of, because it would brush the grief aside.
_TURNS_OF_FRESH_GRIEF = 2
_TURNS_BETWEEN_OFFERS = 8


def with_an_offer(choice: Choice, chooser: Chooser) -> Choice:
    if not _is_time_to_offer(chooser):
        return choice
    return chooser.with_afterword(choice, frames(chooser.entries, Subtype.COMFORT_OFFER))


def _is_time_to_offer(chooser: Chooser) -> bool:
    """Only after Clara has stayed with the feeling for a turn, and never in anger, in grief or during a call."""
    meaning, situation = chooser.meaning, chooser.situation
    earlier = this_conversation(situation)
    if situation.call or not earlier or earlier[-1].intent is not Intent.EMOTIONAL_VALIDATION:
        return False
    if meaning.subtype == Subtype.ANGRY or not (
        meaning.intent is Intent.EMOTIONAL_VALIDATION or meaning.subtype == Subtype.THANKS
    ):
        return False
    lately = [(turn.subtype, read(turn.text)) for turn in earlier[-_TURNS_OF_FRESH_GRIEF:]] + [
        (meaning.subtype, chooser.said)
    ]
    if any(subtype in GRIEVING or _LOSS.search(said.plain) for subtype, said in lately):
        return False
    recent = earlier[-_TURNS_BETWEEN_OFFERS:]
    offered = any(topic in turn.reply for turn in recent for topic in comfort_topics(situation.person))
    return not offered and not any(turn.restricted for turn in recent)
