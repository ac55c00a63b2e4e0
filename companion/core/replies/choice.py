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
from companion.core.understanding.engagement import demand, engagement, is_confused
from companion.core.understanding.intents import Meaning
from companion.core.understanding.topics import least_used
from companion.core.vocabulary import EngagementLevel, Intent

# An entry is not said again within this many turns, unless nothing else will do.
_TURNS_BEFORE_REUSE = 10
# Closeness in meaning below this counts as this. Otherwise the same few bland entries would always win.
_LEAST_CLOSENESS = 0.55
# The rest are added to closeness, or taken from it.
# Chance decides among entries that fit about equally well, but a clearly closer one still wins.
_MOST_CHANCE = 0.2
# The entry holds a sentence that Clara has said in the last three turns.
_REPEATED_SENTENCE_PENALTY = 0.4
# The entry asks a question, and so did Clara's last reply.
_SECOND_QUESTION_PENALTY = 0.4
# At low engagement, for each word of the entry, and for each level that its question is above theirs.
_WORD_PENALTY = 0.025
_HARD_QUESTION_PENALTY = 0.6
# At medium engagement, for a question that needs high engagement.
_REFLECTIVE_QUESTION_PENALTY = 0.1
# At high engagement, for each level that the entry's question is above the simplest.
_RICH_QUESTION_BONUS = 0.1
# A sentence of this many characters or fewer, such as "I am here", may be repeated freely.
_STOCK_PHRASE_CHARACTERS = 20


@dataclass(frozen=True)
class Choice:
    entry: Entry
    text: str
    # The facts that filled the entry's placeholders. A model's reply may state them too.
    facts: tuple[str, ...] = ()
    # The key of a second entry, a frame, that was joined on before or after this one.
    frame_key: str = ""
    # The words that were joined on after the entry. They may follow a model's reply too.
    afterword: str = ""


class Chooser:
    """Chooses among the bank's entries for one message."""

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
        """The best entry from the usual shortlists or, if none of them can be said, a built-in reply."""
        return self.first(self.shortlists) or last_resort(self.meaning, self._avoided)

    def first(self, lists: Sequence[Shortlist], detail: str = "") -> Choice | None:
        """The best entry whose placeholders can be filled and whose words then pass review."""
        for entry in self._candidates(lists):
            text = self._filled(entry, detail)
            # The detail is left out of the facts, because it is the resident's own words and may not be true.
            told = (
                tuple(self._facts[name] for name in sorted(named_in(entry.text) - {"name", "detail"})) if text else ()
            )
            if text and self._passes(choice := Choice(entry, storable(text), told)):
                return choice
        return None

    def first_with_lead(self, leads: Sequence[Entry], detail: str, lists: Sequence[Shortlist]) -> Choice | None:
        """As `first`, but opened by one of `leads` with `detail` filled in. None if no lead can be joined on."""
        if choice := self.first(lists) if leads else None:
            for frame, lead in self._joinable(leads, detail, choice):
                if self._passes(joined := replace(choice, text=f"{lead} {choice.text}", frame_key=frame.key)):
                    return joined
        return None

    def with_afterword(self, choice: Choice, afterwords: Sequence[Entry]) -> Choice:
        """The choice with one of `afterwords` joined on, or unchanged if no such pair passes review."""
        for frame, after in self._joinable(afterwords, "", choice):
            joined = replace(choice, text=f"{choice.text} {after}", frame_key=frame.key, afterword=after)
            if self._passes(joined):
                return joined
        return choice

    def closeness(self, entry: Entry) -> float:
        """How close the entry is in meaning to the message. Without the embedding model all entries are alike."""
        if not self._embedder or entry.subtype in FRAMES:
            return _LEAST_CLOSENESS
        return float(self._embedder.embed(self.said.text) @ self._embedder.embed(entry.text))

    @cached_property
    def _facts(self) -> dict[str, str]:
        topic = self.meaning.about or least_used(self.situation)
        return known_facts(self.situation) | ({"topic": topic} if topic else {})

    def _filled(self, entry: Entry, detail: str, named: bool = True) -> str | None:
        """The entry's finished words, or None if they need an unknown fact, are untrue or touch an avoided topic."""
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
        """The frames that can be joined to the choice, with their words, starting with the one heard longest ago.

        A frame that shares two pairs of words with the choice is left out, because the reply would repeat itself.
        """
        pairs = set(pairwise(words(choice.text)))
        for frame in sorted(frames, key=lambda one: (last_heard(one, self.situation), self._chance(one))):
            text = self._filled(frame, detail, named=False)
            if text and len(pairs.intersection(pairwise(words(frame.text)))) < 2:
                yield frame, text

    def _candidates(self, lists: Sequence[Shortlist]) -> Iterator[Entry]:
        """The entries in the order to try them.

        Within each shortlist, entries that the resident has not heard come before those heard long ago. Entries that
        were heard lately come after every shortlist.
        """
        history = self.situation.history
        age = {turn.entry_key: len(history) - at for at, turn in enumerate(history)}
        too_recent: list[Entry] = []
        for shortlist in lists:
            unheard = (entry for entry in shortlist.entries if entry.key not in age)
            yield from sorted(unheard, key=self._score, reverse=True)
            for entry in sorted((entry for entry in shortlist.entries if entry.key in age), key=lambda e: -age[e.key]):
                if shortlist.may_repeat or age[entry.key] > _TURNS_BEFORE_REUSE:
                    yield entry
                else:
                    too_recent.append(entry)
        yield from sorted(too_recent, key=lambda entry: -age[entry.key])

    def _score(self, entry: Entry) -> float:
        score = max(self.closeness(entry), _LEAST_CLOSENESS)
        score += _MOST_CHANCE * self._chance(entry)
        if self._repeats_a_recent_sentence(entry):
            score -= _REPEATED_SENTENCE_PENALTY
        if self._asks_a_second_question(entry):
            score -= _SECOND_QUESTION_PENALTY
        return score + self._suits_engagement(entry)

    def _repeats_a_recent_sentence(self, entry: Entry) -> bool:
        lately = " ".join(turn.reply for turn in self.situation.history[-3:])
        sentences = entry.text.split(". ")
        return any(sentence in lately for sentence in sentences if len(sentence) > _STOCK_PHRASE_CHARACTERS)

    def _asks_a_second_question(self, entry: Entry) -> bool:
        history = self.situation.history
        return "?" in entry.text and bool(history) and "?" in history[-1].reply

    def _suits_engagement(self, entry: Entry) -> float:
        """Negative if the entry asks more than the resident can give just now, and positive if it draws them out."""
        if entry.intent is Intent.CALMING_STORY or not self.situation.history:
            return 0.0
        needed = demand(entry.text) or EngagementLevel.LOW
        if self.level is EngagementLevel.LOW:
            return -(_WORD_PENALTY * len(entry.text.split()) + _HARD_QUESTION_PENALTY * needed.rank)
        if self.level is EngagementLevel.HIGH:
            return _RICH_QUESTION_BONUS * needed.rank
        return -_REFLECTIVE_QUESTION_PENALTY if needed is EngagementLevel.HIGH else 0.0

    def _chance(self, entry: Entry) -> float:
        """A number from 0 to 1 that looks random, but is the same whenever the situation is the same."""
        seed = f"{entry.key}|{self.said.text}|{len(self.situation.history)}|{self.situation.now.date()}"
        return int.from_bytes(blake2b(seed.encode(errors="replace"), digest_size=2).digest()) / 0xFFFF


def retell(situation: Situation, entries: Sequence[Entry]) -> Choice | None:
    """The last story that Clara told, word for word, unless staff have withdrawn it since."""
    for turn in reversed(situation.history):
        if turn.intent is Intent.CALMING_STORY and turn.reply and turn.subtype:
            if turn.entry_key and all(entry.key != turn.entry_key for entry in (*entries, *last_resorts())):
                return None
            return Choice(Entry(turn.entry_key, turn.intent, Subtype.GENERAL, turn.reply), turn.reply)
    return None


def last_resort(meaning: Meaning, avoided: Avoided | None = None) -> Choice:
    """A built-in reply, for when the home's bank has nothing that can be said."""
    own = [entry for entry in last_resorts() if entry.intent is meaning.intent]
    fitting = [entry for entry in own if entry.subtype == meaning.subtype]
    fitting = fitting or [entry for entry in own if entry.subtype == Subtype.GENERAL]
    entry = next((entry for entry in fitting if not (avoided and avoided.touches(entry, entry.text))), fitting[-1])
    return Choice(entry, entry.text)


def _may_name(name: str, entry: Entry, situation: Situation) -> bool:
    """Whether to use the resident's name. A name in every reply sounds like a salesman, so it is spaced out."""
    if entry.subtype == Subtype.IDENTITY:
        # An endearment will do to address someone, but it is not who they are.
        return bool(situation.person.preferred_name.strip())
    return not any(name in turn.reply for turn in situation.history[-2:])
