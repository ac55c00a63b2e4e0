"""Which entries could answer a message, best group first."""

from collections.abc import Sequence
from dataclasses import dataclass

from companion.core.entry import Entry
from companion.core.ports import Embedder
from companion.core.replies.placeholders import named_in
from companion.core.replies.small_talk import ON_A_SUBJECT, openings
from companion.core.situation import Situation
from companion.core.subtypes import Subtype
from companion.core.text.language import read_toml
from companion.core.text.utterance import Utterance, phrase
from companion.core.understanding.intents import Meaning
from companion.core.understanding.subjects import starter_subjects, subject_of, subjects_of
from companion.core.vocabulary import Intent

_DATA = read_toml("intents/choice.toml")
_ASKS_FOR = {fact: phrase(*phrases) for fact, phrases in _DATA["asks_for"].items()}
_MOODS = {mood: phrase(*phrases) for mood, phrases in _DATA["moods"].items()}
_STORY_REQUEST = phrase(*_DATA["story_request"])
# These never fall back on a general reply, which would dodge the question.
NEEDS_ITS_OWN = frozenset(
    {Subtype.ARE_YOU_REAL, Subtype.MISTAKEN_IDENTITY, Subtype.DEATH_QUESTION, Subtype.UNCLEAR, Subtype.WAITING}
)
# The placeholder that answers each kind of grounding question, and those to fall back on.
_USUAL_FACT = {Subtype.CLOCK: "clock", Subtype.TIME: "weekday", Subtype.PLACE: "home", Subtype.IDENTITY: "name"}
_SECOND_FACTS = {Subtype.CLOCK: ["part_of_day"], Subtype.PLACE: ["room"]}
_SOBER = frozenset({Subtype.DISLIKE, Subtype.HARD_TIMES, Subtype.MISUNDERSTOOD})


@dataclass(frozen=True)
class Shortlist:
    entries: Sequence[Entry]
    # Saying one of these twice is better than going on to the next list.
    may_repeat: bool = False


def shortlists(
    said: Utterance, meaning: Meaning, situation: Situation, entries: Sequence[Entry], embedder: Embedder | None
) -> list[Shortlist]:
    own = [entry for entry in entries if entry.intent == meaning.intent]
    if meaning.intent is Intent.CALMING_STORY:
        return _stories(said, situation, own, embedder)
    if meaning.subtype in NEEDS_ITS_OWN:
        return [Shortlist(_under(own, meaning.subtype), may_repeat=True)]
    if meaning.intent is Intent.GROUNDING:
        return _grounding_facts(said, meaning.subtype, own)
    first = openings(said, meaning.subtype, situation, own, embedder) if meaning.intent is Intent.COMPANIONSHIP else []
    particular = _particular(said, meaning.subtype, own, embedder)
    last = _under(own, Subtype.COMPLAINT if meaning.subtype in _SOBER else Subtype.GENERAL)
    return [Shortlist(group) for group in (*first, particular, _under(own, meaning.subtype), last)]


def _under(entries: Sequence[Entry], subtype: Subtype) -> list[Entry]:
    return [entry for entry in entries if entry.subtype == subtype and not entry.theme]


def _particular(said: Utterance, subtype: Subtype, own: list[Entry], embedder: Embedder | None) -> list[Entry]:
    """Entries written for the very matter that the message names, such as a fear of the dark."""
    themed = [entry for entry in own if entry.theme and entry.subtype == subtype and subtype not in ON_A_SUBJECT]
    # Any fear is close in meaning to a fear of the dark, so a starter subject must be named in the message. A home's
    # own theme has no keywords, so closeness in meaning is enough for it.
    themes = {
        subject.name.casefold()
        for subject in subjects_of(themed)
        if subject.is_named_in(said.text)
        or (subject.name not in starter_subjects() and subject.is_meant(said.text, embedder))
    }
    return [entry for entry in themed if entry.theme.casefold() in themes]


def _stories(said: Utterance, situation: Situation, stories: list[Entry], embedder: Embedder | None) -> list[Shortlist]:
    # The words of the request are taken out, so that "tell me a story" is not taken to be about books.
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


def _grounding_facts(said: Utterance, subtype: Subtype, own: list[Entry]) -> list[Shortlist]:
    """Entries that state the fact which was asked for come first, and may be repeated as often as it is asked."""
    usual = _USUAL_FACT.get(subtype)
    asked = [fact for fact, cue in _ASKS_FOR.items() if cue.search(said.plain)]
    facts = [*asked, *filter(None, [usual]), *_SECOND_FACTS.get(subtype, ())]
    # The year can come as a shock, so it is never volunteered.
    own = [entry for entry in own if "date" in asked or "date" not in named_in(entry.text)]
    ordered = _under(own, subtype), own
    telling = [
        Shortlist([entry for entry in group if fact in named_in(entry.text)], may_repeat=True)
        for fact in facts
        for group in ordered[: 1 if fact == "name" else 2]
    ]
    return [*telling, Shortlist(_under(own, subtype)), Shortlist(_under(own, Subtype.GENERAL))]
