"""Which entries could answer a message, best group first."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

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
_SOBER = frozenset({"dislike", "hard_times", "misunderstood"})
ON_A_SUBJECT = ("small_talk", "reminiscence", "follow_up", "comfort_topic")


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
        return _chat(said, reading.subtype, situation, own, embedder)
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
    # The year can come as a shock, so it is never volunteered.
    own = [entry for entry in own if "date" in asked or "date" not in named_in(entry.text)]
    ordered = _under(own, subtype), own
    telling = [
        Shortlist([entry for entry in group if fact in named_in(entry.text)], may_repeat=True)
        for fact in facts
        for group in ordered[: 1 if fact == "name" else 2]
    ]
    return [*telling, Shortlist(_under(own, subtype)), Shortlist(_under(own, GENERAL))]


def _chat(
    said: Utterance, subtype: str, situation: Situation, own: list[Entry], embedder: Embedder | None
) -> list[Shortlist]:
    plain = [entry for entry in own if not entry.theme]
    lists = [_under(plain, subtype), _under(plain, GENERAL)]
    if subtype in ("bored", "lets_talk"):
        offered = any(turn.subtype == "comfort_topic" for turn in situation.history[-2:])
        lists.insert(1 if offered else 0, _under(own, "comfort_topic"))
    elif subtype in _ABOUT_SOMETHING:
        lists = [*_on_the_subject(said, subtype, situation, own, embedder), *lists]
    elif subtype in _SOBER:
        lists[1:] = [_under(plain, "complaint")]
    return [Shortlist(group) for group in lists]


def _on_the_subject(
    said: Utterance, subtype: str, situation: Situation, own: list[Entry], embedder: Embedder | None
) -> list[list[Entry]]:
    themed = [entry for entry in own if entry.theme]
    run = list(takewhile(lambda turn: turn.subtype in (*ON_A_SUBJECT, "yes"), reversed(situation.history)))
    by_key = {entry.key: entry for entry in themed}
    current = next((by_key[turn.entry_key] for turn in run[:3] if turn.entry_key in by_key), None)
    continuing = bool(run and last_exchange(situation))
    onward = [entry for entry in own if entry.subtype == "follow_up" and not entry.theme] if continuing else []
    past = subtype == "reminiscence" or bool(_PAST.search(said.plain))
    theme = "" if continuing and subtype == "follow_up" else subject_of(said.text, subjects_of(themed), embedder)
    if theme and subtype == "good_news":
        # "What do you like for lunch?" is no answer to "I had a lovely lunch".
        return [
            [entry for entry in own if entry.subtype == subtype and entry.theme in ("", theme)],
            _about(themed, theme, past),
        ]
    if theme:
        return [*([_about(themed, theme, True)] if past else []), _about(themed, theme, False), onward]
    if not (continuing and current) or subtype == "good_news":
        return [onward if subtype in ("small_talk", "follow_up") else []]
    # Listening and adding something take turns, so that Clara neither lectures nor only nods.
    more = _about(themed, current.theme, False)
    return [onward, more] if run[0].entry_key == current.key else [more, onward]


def _about(themed: list[Entry], theme: str, past: bool) -> list[Entry]:
    return [entry for entry in themed if entry.theme.casefold() == theme.casefold() and (entry.mood == "past") == past]
