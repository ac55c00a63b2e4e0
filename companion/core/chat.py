"""Which entries keep light talk going, and on its subject."""

from itertools import takewhile

from companion.core.bank import Entry
from companion.core.follow_ups import last_exchange
from companion.core.language import read_toml
from companion.core.ports import Embedder
from companion.core.situation import Exchange, Situation
from companion.core.subjects import subject_of, subjects_of
from companion.core.subtypes import GENERAL
from companion.core.utterance import Utterance, phrase

_PAST = phrase(*read_toml("intents/choice.toml")["past"])
ON_A_SUBJECT = ("small_talk", "reminiscence", "follow_up", "comfort_topic")
# Not good news: "What do you like for lunch?" is no answer to "I had a lovely lunch".
_ABOUT_SOMETHING = frozenset({GENERAL, "small_talk", "reminiscence", "follow_up", "yes"})
# A subject in hand is left only for one that is named, or is very close in meaning.
_CHANGE_OF_SUBJECT = 0.65
_FRAGMENT_WORDS = 4


def openings(
    said: Utterance, subtype: str, situation: Situation, own: list[Entry], embedder: Embedder | None
) -> list[list[Entry]]:
    """Groups of companionship entries to try before the subtype's own, best first."""
    if subtype in ("bored", "lets_talk"):
        offered = any(turn.subtype == "comfort_topic" for turn in situation.history[-2:])
        return [] if offered else [[entry for entry in own if entry.subtype == "comfort_topic"]]
    if subtype not in _ABOUT_SOMETHING:
        return []
    talk = [entry for entry in own if entry.theme and entry.subtype in ON_A_SUBJECT]
    run = _run(situation)
    onward = [entry for entry in own if entry.subtype == "follow_up" and not entry.theme] if run else []
    if theme := _new_subject(said, subtype, bool(run), talk, embedder):
        past = subtype == "reminiscence" or bool(_PAST.search(said.plain))
        return [_about(talk, theme, past), _about(talk, theme, False), onward]
    if subtype == "reminiscence":
        return []
    in_hand = _about(talk, _subject_in_hand(run, talk, embedder), False)
    # They have just shown that they do.
    more = [entry for entry in in_hand if "Do you like" not in entry.text]
    # Listening and adding something take turns, so that Clara neither lectures nor only nods.
    just_added = bool(run) and any(entry.key == run[0].entry_key for entry in talk)
    return [onward, more] if just_added else [more, onward]


def _run(situation: Situation) -> list[Exchange]:
    """The latest unbroken turns of light talk, newest first."""
    turns = reversed(situation.history) if last_exchange(situation) else iter(())
    return list(takewhile(lambda turn: turn.subtype in (*ON_A_SUBJECT, "good_news"), turns))


def _new_subject(said: Utterance, subtype: str, talking: bool, talk: list[Entry], embedder: Embedder | None) -> str:
    fragment = len(said.point.split()) <= _FRAGMENT_WORDS
    if subtype == "yes" or (talking and subtype == "follow_up"):
        return ""
    if subtype == "follow_up" or (talking and fragment):
        return subject_of(said.text, subjects_of(talk), embedder, _CHANGE_OF_SUBJECT)
    return subject_of(said.text, subjects_of(talk), embedder)


def _subject_in_hand(run: list[Exchange], talk: list[Entry], embedder: Embedder | None) -> str:
    themes = {entry.key: entry.theme for entry in talk}
    for turn in run[:3]:
        if turn.entry_key in themes:
            return themes[turn.entry_key]
        if turn.subtype == "comfort_topic":
            return subject_of(turn.reply, subjects_of(talk), embedder, _CHANGE_OF_SUBJECT)
    return ""


def _about(talk: list[Entry], theme: str, past: bool) -> list[Entry]:
    return [entry for entry in talk if entry.theme.casefold() == theme.casefold() and (entry.mood == "past") == past]
