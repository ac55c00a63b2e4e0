"""Noticing that something has been asked before. Staff see the count; the resident is never told."""

from companion.core.ports import Embedder
from companion.core.situation import Exchange, Person, Situation
from companion.core.subtypes import Subtype
from companion.core.text.utterance import Utterance
from companion.core.understanding.intents import Meaning
from companion.core.understanding.relations import with_relations

# However it is worded, each of these is one question.
_ONE_QUESTION = frozenset({Subtype.CLOCK, Subtype.PLACE, Subtype.IDENTITY, Subtype.GOING_HOME, Subtype.ARE_YOU_REAL})
# Saying these twice is ordinary talk.
_COURTESIES = frozenset(
    {
        Subtype.YES,
        Subtype.NO,
        Subtype.UNSURE,
        Subtype.THANKS,
        Subtype.GREETING,
        Subtype.GOODBYE,
        Subtype.GOODNIGHT,
        Subtype.UNCLEAR,
        Subtype.FOLLOW_UP,
    }
)
_SAME_MEANING, _SAME_MEANING_AND_KIND, _SAME_WORDS = 0.88, 0.72, 0.7


def count_repeats(said: Utterance, meaning: Meaning, situation: Situation, embedder: Embedder | None) -> int:
    if meaning.subtype in _COURTESIES:
        return 0
    return sum(_same(said, meaning, earlier, situation.person, embedder) for earlier in situation.history)


def _same(said: Utterance, meaning: Meaning, earlier: Exchange, person: Person, embedder: Embedder | None) -> bool:
    same_kind = (earlier.intent, earlier.subtype) == (meaning.intent, meaning.subtype)
    if same_kind and meaning.subtype in _ONE_QUESTION:
        return True
    before = with_relations(earlier.text, person)
    if embedder:
        likeness = float(embedder.embed(said.text) @ embedder.embed(before.text))
        return said.point == before.point or likeness >= (_SAME_MEANING_AND_KIND if same_kind else _SAME_MEANING)
    now, then = set(said.point.split()), set(before.point.split())
    return bool(now) and len(now & then) / len(now | then) >= _SAME_WORDS
