"""Noticing that something has been asked before. Staff see the count; the resident is never told."""

from companion.core.english.utterance import Utterance
from companion.core.ports import Embedder
from companion.core.situation import Exchange, Person, Situation
from companion.core.understanding.intents import Reading
from companion.core.understanding.relations import with_relations

# However it is worded, each of these is one question.
_ONE_QUESTION = frozenset({"clock", "place", "identity", "going_home", "are_you_real"})
# Saying these twice is ordinary talk.
_COURTESIES = frozenset({"yes", "no", "unsure", "thanks", "greeting", "goodbye", "goodnight", "unclear", "follow_up"})
_SAME_MEANING, _SAME_MEANING_AND_KIND, _SAME_WORDS = 0.88, 0.72, 0.7


def count_repeats(said: Utterance, reading: Reading, situation: Situation, embedder: Embedder | None) -> int:
    if reading.subtype in _COURTESIES:
        return 0
    return sum(_same(said, reading, earlier, situation.person, embedder) for earlier in situation.history)


def _same(said: Utterance, reading: Reading, earlier: Exchange, person: Person, embedder: Embedder | None) -> bool:
    same_kind = (earlier.intent, earlier.subtype) == (reading.intent, reading.subtype)
    if same_kind and reading.subtype in _ONE_QUESTION:
        return True
    before = with_relations(earlier.text, person)
    if embedder:
        likeness = float(embedder.embed(said.text) @ embedder.embed(before.text))
        return said.point == before.point or likeness >= (_SAME_MEANING_AND_KIND if same_kind else _SAME_MEANING)
    now, then = set(said.point.split()), set(before.point.split())
    return bool(now) and len(now & then) / len(now | then) >= _SAME_WORDS
