"""Choosing a reply from the bank: the same choice in the same situation, and a different one the next time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from itertools import pairwise

from companion.core.checks.brief import Brief
from companion.core.checks.review import review
from companion.core.checks.rules import claims_note
from companion.core.entry import Entry
from companion.core.ports import Embedder
from companion.core.replies.avoided import Avoided
from companion.core.replies.bank import last_resorts
from companion.core.replies.frames import last_heard
from companion.core.replies.placeholders import fill, known_facts, named_in
from companion.core.replies.shortlists import Shortlist, shortlists
from companion.core.situation import Situation
from companion.core.subtypes import FRAMES, Subtype
from companion.core.text.plain import storable, words
from companion.core.text.utterance import Utterance
from companion.core.tiers import Tier
from companion.core.understanding.analysis import Analysis
from companion.core.understanding.engagement import Level, demand, engagement, is_confused
from companion.core.understanding.intents import Meaning
from companion.core.understanding.topics import least_used
from companion.core.vocabulary import Intent

_FRESH_AFTER = 10
# Chance decides among entries that fit about equally well; a clearly closer one still wins.
_CHANCE = 0.2
# Below this, closeness only favours the same few bland entries.
_RELATED = 0.55
# The cost of echoing a sentence just said, of one question after another, or of one that asks too much.
_TIRESOME = 0.4
_STOCK_PHRASE = 20
# At low engagement, the cost of each word.
_WORDY = 0.025


@dataclass(frozen=True)
class Choice:
    entry: Entry
    text: str
    # What the placeholders said, which a model may say too.
    facts: tuple[str, ...] = ()
    # The key of an entry that was put before or after it.
    frame_key: str = ""
    # What was put after it, which may follow a model's reply too.
    afterword: str = ""


class Chooser:
    """The bank, for one message."""

    def __init__(
        self, said: Utterance, analysis: Analysis, brief: Brief, entries: Sequence[Entry], embedder: Embedder | None
    ) -> None:
        self.said, self.brief, self.entries, self._embedder = said, brief, entries, embedder
        self.meaning, self.situation = analysis.meaning, brief.situation
        self.troubled = analysis.distress > 0 or analysis.risk.tier is not Tier.NONE
        self.confused = is_confused(said, self.meaning, self.situation)
        self.level = engagement(said, self.meaning, analysis.distress, self.situation)
        self._noted = analysis.risk.tier is Tier.NOTE
        self._avoided = Avoided(self.situation.person.avoided_topics, embedder)

    @cached_property
    def shortlists(self) -> list[Shortlist]:
        return shortlists(self.said, self.meaning, self.situation, self.entries, self._embedder)

    def usual(self) -> Choice:
        return self.first(self.shortlists) or last_resort(self.meaning, self._avoided)

    def first(self, lists: Sequence[Shortlist], detail: str = "") -> Choice | None:
        """The first candidate that is true here and passes review."""
        for entry in self._candidates(lists):
            text = self._filled(entry, detail)
            # A resident's own words are not among the facts: they vouch for nothing.
            told = (
                tuple(self._facts[name] for name in sorted(named_in(entry.text) - {"name", "detail"})) if text else ()
            )
            if text and self._passes(choice := Choice(entry, storable(text), told)):
                return choice
        return None

    def led(self, leads: Sequence[Entry], detail: str, lists: Sequence[Shortlist]) -> Choice | None:
        """A choice, after one of the leads with the detail in it."""
        if choice := self.first(lists) if leads else None:
            for frame, lead in self._joinable(leads, detail, choice):
                if self._passes(joined := replace(choice, text=f"{lead} {choice.text}", frame_key=frame.key)):
                    return joined
        return None

    def followed(self, choice: Choice, afterwords: Sequence[Entry]) -> Choice:
        for frame, after in self._joinable(afterwords, "", choice):
            joined = replace(choice, text=f"{choice.text} {after}", frame_key=frame.key, afterword=after)
            if self._passes(joined):
                return joined
        return choice

    def closeness(self, entry: Entry) -> float:
        """To the message, in meaning. Without the embedding model all are alike."""
        if not self._embedder or entry.subtype in FRAMES:
            return _RELATED
        return float(self._embedder.embed(self.said.text) @ self._embedder.embed(entry.text))

    @cached_property
    def _facts(self) -> dict[str, str]:
        topic = self.meaning.about or least_used(self.situation)
        return known_facts(self.situation) | ({"topic": topic} if topic else {})

    def _filled(self, entry: Entry, detail: str, named: bool = True) -> str | None:
        facts = self._facts | ({"detail": detail} if detail else {})
        if not (named and _may_name(facts.get("name", ""), entry, self.situation)):
            facts.pop("name", None)
        text = fill(entry.text, facts)
        if not text or (claims_note(text) and not self._noted) or self._avoided.touches(entry, text):
            return None
        return text

    def _passes(self, choice: Choice) -> bool:
        facts = (*self.brief.facts, *choice.facts)
        return not review(choice.text, replace(self.brief, subtype=choice.entry.subtype, facts=facts))

    def _joinable(self, frames: Sequence[Entry], detail: str, choice: Choice) -> Iterator[tuple[Entry, str]]:
        """The least heard first, and none that shares a turn of phrase with the reply."""
        pairs = set(pairwise(words(choice.text)))
        for frame in sorted(frames, key=lambda one: (last_heard(one, self.situation), self._chance(one))):
            text = self._filled(frame, detail, named=False)
            if text and len(pairs.intersection(pairwise(words(frame.text)))) < 2:
                yield frame, text

    def _candidates(self, lists: Sequence[Shortlist]) -> Iterator[Entry]:
        """Unheard entries before those heard long ago; one from the last ten turns only when nothing else will do."""
        history = self.situation.history
        age = {turn.entry_key: len(history) - at for at, turn in enumerate(history)}
        too_recent: list[Entry] = []
        for shortlist in lists:
            unheard = (entry for entry in shortlist.entries if entry.key not in age)
            yield from sorted(unheard, key=self._fit, reverse=True)
            for entry in sorted((entry for entry in shortlist.entries if entry.key in age), key=lambda e: -age[e.key]):
                if shortlist.may_repeat or age[entry.key] > _FRESH_AFTER:
                    yield entry
                else:
                    too_recent.append(entry)
        yield from sorted(too_recent, key=lambda entry: -age[entry.key])

    def _fit(self, entry: Entry) -> float:
        history = self.situation.history
        lately = " ".join(turn.reply for turn in history[-3:])
        echoes = any(sentence in lately for sentence in entry.text.split(". ") if len(sentence) > _STOCK_PHRASE)
        presses = "?" in entry.text and bool(history) and "?" in history[-1].reply
        cost = _TIRESOME * (echoes + presses) + self._effort(entry)
        return max(self.closeness(entry), _RELATED) + _CHANCE * self._chance(entry) - cost

    def _effort(self, entry: Entry) -> float:
        """The cost of asking more than they can give, or less than they would enjoy."""
        if entry.intent is Intent.CALMING_STORY or not self.situation.history:
            return 0.0
        asked = demand(entry.text)
        if self.level is Level.LOW:
            return _WORDY * len(entry.text.split()) + 1.5 * _TIRESOME * (asked or 0)
        if self.level is Level.HIGH:
            return -_CHANCE / 2 * (asked or 0)
        return _CHANCE / 2 * (asked is Level.HIGH)

    def _chance(self, entry: Entry) -> float:
        seed = f"{entry.key}|{self.said.text}|{len(self.situation.history)}|{self.situation.now.date()}"
        return int.from_bytes(blake2b(seed.encode(errors="replace"), digest_size=2).digest()) / 0xFFFF


def retell(situation: Situation, entries: Sequence[Entry]) -> Choice | None:
    """The last story, word for word, unless it has been withdrawn since."""
    for turn in reversed(situation.history):
        if turn.intent is Intent.CALMING_STORY and turn.reply and turn.subtype:
            if turn.entry_key and all(entry.key != turn.entry_key for entry in (*entries, *last_resorts())):
                return None
            return Choice(Entry(turn.entry_key, turn.intent, Subtype.GENERAL, turn.reply), turn.reply)
    return None


def last_resort(meaning: Meaning, avoided: Avoided | None = None) -> Choice:
    own = [entry for entry in last_resorts() if entry.intent is meaning.intent]
    fitting = [entry for entry in own if entry.subtype == meaning.subtype]
    fitting = fitting or [entry for entry in own if entry.subtype == Subtype.GENERAL]
    entry = next((entry for entry in fitting if not (avoided and avoided.touches(entry, entry.text))), fitting[-1])
    return Choice(entry, entry.text)


def _may_name(name: str, entry: Entry, situation: Situation) -> bool:
    """A name in every reply sounds like a salesman."""
    if entry.subtype == Subtype.IDENTITY:
        # An endearment will do to address someone, but it is not who they are.
        return bool(situation.person.preferred_name.strip())
    return not any(name in turn.reply for turn in situation.history[-2:])
