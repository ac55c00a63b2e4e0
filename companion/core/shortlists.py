"""Which entries could answer a message, best group first."""

from collections.abc import Sequence
from dataclasses import dataclass

from companion.core.bank import Entry
from companion.core.follow_ups import last_exchange
from companion.core.intents import Reading
from companion.core.language import read_toml
from companion.core.placeholders import named_in
from companion.core.ports import Embedder
from companion.core.situation import Situation
from companion.core.subjects import subject_of, subjects_of
from companion.core.subtypes import GENERAL
from companion.core.utterance import Utterance, phrase
from companion.core.vocabulary import Intent

_DATA = read_toml("intents/choice.toml")
_PAST = phrase(*_DATA["past"])
_ASKS_FOR = {fact: phrase(*phrases) for fact, phrases in _DATA["asks_for"].items()}
_MOODS = {mood: phrase(*phrases) for mood, phrases in _DATA["moods"].items()}
_STORY_REQUEST = phrase(*_DATA["story_request"])
# A general reply would dodge these questions.
NEEDS_ITS_OWN = frozenset({"are_you_real", "mistaken_identity", "death_question", "unclear", "waiting"})
_ABOUT_SOMETHING = frozenset({GENERAL, "small_talk", "reminiscence", "good_news", "follow_up"})


@dataclass(frozen=True)
class Shortlist:
    entries: Sequence[Entry]
    # Saying one of these twice is better than going on to the next list.
    may_repeat: bool = False


def shortlists(
    said: Utterance, reading: Reading, situation: Situation, entries: Sequence[Entry], embedder: Embedder | None
) -> list[Shortlist]:
    own = [entry for entry in entries if entry.intent == reading.intent]
    if reading.intent is Intent.CALMING_STORY:
        return _stories(said, situation, own, embedder)
    if reading.subtype in NEEDS_ITS_OWN:
        return [Shortlist(_under(own, reading.subtype), may_repeat=True)]
    if reading.intent is Intent.GROUNDING:
        return _bearings(said, reading.subtype, own)
    if reading.intent is Intent.COMPANIONSHIP:
        return _chat(said, reading.subtype, situation, entries, embedder)
    return [Shortlist(_under(own, reading.subtype)), Shortlist(_under(own, GENERAL))]


def _under(entries: Sequence[Entry], subtype: str) -> list[Entry]:
    return [entry for entry in entries if entry.subtype == subtype]


def _stories(said: Utterance, situation: Situation, stories: list[Entry], embedder: Embedder | None) -> list[Shortlist]:
    # Without the asking, so that "tell me a story" is not taken to be about books.
    wish = " ".join(_STORY_REQUEST.sub("", said.point).split())
    theme = subject_of(wish, subjects_of(stories), embedder) if wish else ""
    asked = [story for story in stories if theme and story.theme.casefold() == theme.casefold()]
    mood = next((mood for mood, cue in _MOODS.items() if cue.search(said.plain)), "")
    night = situation.part_of_day == "night"
    return [
        Shortlist(asked, may_repeat=True),
        Shortlist([story for story in stories if mood and story.mood == mood]),
        Shortlist([story for story in stories if story.mood != ("bright" if night else "sleepy")]),
        Shortlist(stories),
    ]


def _bearings(said: Utterance, subtype: str, own: list[Entry]) -> list[Shortlist]:
    """The fact that was asked for comes first, however often it is asked."""
    usual = {"clock": "clock", "time": "weekday", "place": "home", "identity": "name"}.get(subtype)
    asked = [fact for fact, cue in _ASKS_FOR.items() if cue.search(said.plain)]
    facts = [*asked, *filter(None, [usual]), *({"clock": ["part_of_day"], "place": ["room"]}.get(subtype, ()))]
    ordered = [entry for entry in own if entry.subtype == subtype], own
    telling = [
        Shortlist([entry for entry in group if fact in named_in(entry.text)], may_repeat=True)
        for fact in facts
        for group in ordered[: 1 if fact == "name" else 2]
    ]
    return [*telling, Shortlist(_under(own, subtype)), Shortlist(_under(own, GENERAL))]


def _chat(
    said: Utterance, subtype: str, situation: Situation, entries: Sequence[Entry], embedder: Embedder | None
) -> list[Shortlist]:
    own = [entry for entry in entries if entry.intent == Intent.COMPANIONSHIP]
    plain = [entry for entry in own if not entry.theme]
    themed = [entry for entry in own if entry.theme]
    lists = [_under(plain, subtype), _under(plain, GENERAL)]
    if subtype == "bored":
        recent = {turn.subtype for turn in situation.history[-2:]}
        lists.insert(1 if "comfort_topic" in recent else 0, _under(own, "comfort_topic"))
    elif subtype in _ABOUT_SOMETHING:
        theme = subject_of(said.text, subjects_of(themed), embedder)
        about = [entry for entry in themed if theme and entry.theme.casefold() == theme.casefold()]
        past = subtype == "reminiscence" or bool(_PAST.search(said.plain))
        onward = _under(plain, "follow_up") if _on_a_subject(situation, entries) and subtype != GENERAL else []
        lists = [
            [entry for entry in about if past and entry.mood == "past"],
            [entry for entry in about if entry.mood != "past"],
            _under(plain, subtype) if subtype == "good_news" else [],
            onward,
            *lists,
        ]
    return [Shortlist(group) for group in lists]


def _on_a_subject(situation: Situation, entries: Sequence[Entry]) -> bool:
    last = last_exchange(situation)
    return bool(last and last.subtype in ("small_talk", "reminiscence", "follow_up", "comfort_topic"))
