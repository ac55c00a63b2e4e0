"""Choosing a reply from the bank: the same choice in the same situation, and a different one the next time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b

from companion.core.avoided import Avoided
from companion.core.bank import Entry, claims_note, last_resorts
from companion.core.brief import Brief
from companion.core.intents import Reading
from companion.core.placeholders import fill, known_facts, named_in
from companion.core.ports import Embedder
from companion.core.review import review
from companion.core.shortlists import Shortlist, shortlists
from companion.core.situation import Situation
from companion.core.subtypes import GENERAL
from companion.core.text import storable
from companion.core.utterance import Utterance
from companion.core.vocabulary import Intent

_FRESH_AFTER = 10
# Chance decides among entries that fit about equally well; a clearly closer one still wins.
_CHANCE = 0.2
# Below this, closeness only favours the same few bland entries.
_RELATED = 0.45
# The cost of echoing a sentence just said, or of one question after another.
_TIRESOME = 0.4
_STOCK_PHRASE = 20


@dataclass(frozen=True)
class Choice:
    entry: Entry
    text: str
    # What the placeholders said, which a model may say too.
    facts: tuple[str, ...] = ()


def choose(
    said: Utterance, reading: Reading, brief: Brief, entries: Sequence[Entry], embedder: Embedder | None, noted: bool
) -> Choice:
    """The first candidate that is true here and passes review. `noted` is whether staff are being left a note."""
    situation = brief.situation
    avoided = Avoided(situation.person.avoided_topics, embedder)
    facts = known_facts(situation) | ({"topic": reading.about} if reading.about else _comfort_topic(situation))
    lists = shortlists(said, reading, situation, entries, embedder)
    for entry in _candidates(lists, said, situation, embedder):
        text = fill(entry.text, _sparing(facts, entry, situation))
        if not text or (claims_note(text) and not noted) or avoided.touches(entry, text):
            continue
        told = tuple(facts[name] for name in sorted(named_in(entry.text) - {"name"}))
        if not review(text, replace(brief, subtype=entry.subtype, facts=(*brief.facts, *told))):
            return Choice(entry, storable(text), told)
    return last_resort(reading, avoided)


def retell(situation: Situation, entries: Sequence[Entry]) -> Choice | None:
    """The last story, word for word, unless it has been withdrawn since."""
    for turn in reversed(situation.history):
        if turn.intent is Intent.CALMING_STORY and turn.reply and turn.subtype:
            if turn.entry_key and all(entry.key != turn.entry_key for entry in (*entries, *last_resorts())):
                return None
            return Choice(Entry(turn.entry_key, turn.intent, GENERAL, turn.reply), turn.reply)
    return None


def last_resort(reading: Reading, avoided: Avoided | None = None) -> Choice:
    own = [entry for entry in last_resorts() if entry.intent is reading.intent]
    fitting = [entry for entry in own if entry.subtype == reading.subtype]
    fitting = fitting or [entry for entry in own if entry.subtype == GENERAL]
    entry = next((entry for entry in fitting if not (avoided and avoided.touches(entry, entry.text))), fitting[-1])
    return Choice(entry, entry.text)


def _candidates(
    lists: Sequence[Shortlist], said: Utterance, situation: Situation, embedder: Embedder | None
) -> Iterator[Entry]:
    """Unheard entries before those heard long ago; one from the last ten turns only when nothing else will do."""
    age = {turn.entry_key: len(situation.history) - at for at, turn in enumerate(situation.history)}
    lately = " ".join(turn.reply for turn in situation.history[-3:])
    just_asked = bool(situation.history) and "?" in situation.history[-1].reply

    def fit(entry: Entry) -> float:
        seed = f"{entry.key}|{said.text}|{len(situation.history)}|{situation.now.date()}"
        chance = int.from_bytes(blake2b(seed.encode(errors="replace"), digest_size=2).digest()) / 0xFFFF
        closeness = float(embedder.embed(said.text) @ embedder.embed(entry.text)) if embedder else 0.0
        echoes = any(sentence in lately for sentence in entry.text.split(". ") if len(sentence) > _STOCK_PHRASE)
        presses = "?" in entry.text and just_asked
        return max(closeness, _RELATED) + _CHANCE * chance - _TIRESOME * (echoes + presses)

    too_recent: list[Entry] = []
    for shortlist in lists:
        yield from sorted((entry for entry in shortlist.entries if entry.key not in age), key=fit, reverse=True)
        for entry in sorted((entry for entry in shortlist.entries if entry.key in age), key=lambda e: -age[e.key]):
            if shortlist.may_repeat or age[entry.key] > _FRESH_AFTER:
                yield entry
            else:
                too_recent.append(entry)
    yield from sorted(too_recent, key=lambda entry: -age[entry.key])


def _comfort_topic(situation: Situation) -> dict[str, str]:
    """The comfort topic that has come up least."""
    replies = " ".join(turn.reply for turn in situation.history)
    topic = min(situation.person.comfort_topics, key=replies.count, default="")
    return {"topic": topic} if topic else {}


def _sparing(facts: dict[str, str], entry: Entry, situation: Situation) -> dict[str, str]:
    """A name in every reply sounds like a salesman."""
    name = facts.get("name", "")
    just_used = bool(situation.history) and name in situation.history[-1].reply
    # An endearment will do to address someone, but it is not who they are.
    keep = situation.person.preferred_name.strip() if entry.subtype == "identity" else not just_used
    return facts if keep else {key: value for key, value in facts.items() if key != "name"}
