"""Which entries keep light talk going, and on its subject."""

from itertools import takewhile

from companion.core.entry import Entry
from companion.core.ports import Embedder
from companion.core.situation import Exchange, Situation
from companion.core.subtypes import ON_A_SUBJECT, TELLING, Subtype
from companion.core.text.language import read_toml
from companion.core.text.utterance import Utterance, phrase, read
from companion.core.understanding.follow_ups import in_light_talk, last_exchange
from companion.core.understanding.subjects import subject_of, subjects_of

_DATA = read_toml("intents/choice.toml")
_PAST, _PAST_TENSE, _AFRESH, _MORE = (phrase(*_DATA[name]) for name in ("past", "past_tense", "afresh", "more"))
_REFERS_BACK, _WHICH = phrase(*_DATA["refers_back"]), phrase(*_DATA["which"])
# The messages whose subject Clara takes up. Good news is left out, because "What do you like for lunch?" is no answer
# to "I had a lovely lunch".
_ABOUT_SOMETHING = TELLING | {Subtype.YES}
# How close a message must be to a subject for Clara to turn to it. Naming the subject counts for 0.5 of this.
# The more a message follows on from the talk so far, the clearer a change of subject must be.
_WHEN_STARTING_AFRESH = 0.6
_WHEN_NAMED = 0.65
_WHEN_GOING_ON = 0.9
_WHEN_ANSWERING = 1.1
_FRAGMENT_WORDS = 2


def looks_back(said: Utterance) -> bool:
    return bool(_PAST.search(said.plain) or _PAST_TENSE.search(said.plain))


def openings(
    said: Utterance, subtype: Subtype, situation: Situation, own: list[Entry], embedder: Embedder | None
) -> list[list[Entry]]:
    """Groups of companionship entries to try before the subtype's own, best first."""
    if subtype in (Subtype.BORED, Subtype.LETS_TALK):
        offered = any(turn.subtype == Subtype.COMFORT_TOPIC for turn in situation.history[-2:])
        return [] if offered else [[entry for entry in own if entry.subtype == Subtype.COMFORT_TOPIC]]
    if subtype not in _ABOUT_SOMETHING:
        return []
    talk = [entry for entry in own if entry.theme and entry.subtype in ON_A_SUBJECT]
    run = _light_talk_so_far(situation)
    onward = [entry for entry in own if entry.subtype == Subtype.FOLLOW_UP and not entry.theme] if run else []
    in_hand = _subject_in_hand(run, talk, embedder)
    theme = "" if subtype == Subtype.YES else _subject(said, run, bool(in_hand), talk, embedder)
    if theme and theme != in_hand:
        past = bool(_PAST.search(said.plain)) or (subtype == Subtype.REMINISCENCE and looks_back(said))
        return [_about(talk, theme, past), _without_do_you_like(_about(talk, theme, False)) if past else [], onward]
    if _AFRESH.match(said.point) and not theme:
        return []
    more = _without_do_you_like(_about(talk, in_hand, False))
    if subtype != Subtype.YES:
        more = [entry for entry in more if not _WHICH.search(entry.text.casefold())]
    if _MORE.fullmatch(said.point):
        return [more, [entry for entry in own if entry.subtype == Subtype.LETS_TALK]]
    if subtype != Subtype.YES and run and "?" in run[0].reply:
        # Clara has just asked a question, and the resident's answer may have covered any other on this subject.
        more = [entry for entry in more if "?" not in entry.text]
    # Listening and adding something take turns, so that Clara neither lectures nor only nods.
    just_added = bool(run) and run[0].subtype != Subtype.EASY_START and any(one.key == run[0].entry_key for one in talk)
    return [onward, more] if just_added else [more, onward]


def _light_talk_so_far(situation: Situation) -> list[Exchange]:
    """The latest unbroken turns of light talk, newest first."""
    return list(takewhile(in_light_talk, reversed(situation.history))) if last_exchange(situation) else []


def _subject(said: Utterance, run: list[Exchange], in_hand: bool, talk: list[Entry], embedder: Embedder | None) -> str:
    """The subject that the message turns to, or "" if it stays with the talk so far.

    After "I was a teacher", "the little ones" is more about teaching, and not a remark on children.
    """
    subjects, fragment = subjects_of(talk), len(said.point.split()) <= _FRAGMENT_WORDS
    if not run:
        return (
            subject_of(said.text, subjects, embedder, _WHEN_NAMED)
            if fragment
            else subject_of(said.text, subjects, embedder)
        )
    if _AFRESH.match(said.point):
        return subject_of(said.text, subjects, embedder, _WHEN_STARTING_AFRESH)
    if _REFERS_BACK.match(said.point):
        return ""
    if run[0].subtype in (Subtype.LETS_TALK, Subtype.BORED):
        return subject_of(said.text, subjects, embedder, _WHEN_NAMED)
    answering = in_hand and "?" in run[0].reply
    if answering and not embedder:
        return ""
    return subject_of(said.text, subjects, embedder, _WHEN_ANSWERING if answering else _WHEN_GOING_ON)


def _subject_in_hand(run: list[Exchange], talk: list[Entry], embedder: Embedder | None) -> str:
    """What the last three turns of light talk were about, or ""."""
    themes = {entry.key: entry.theme for entry in talk}
    for turn in run[:3]:
        if turn.entry_key in themes:
            return themes[turn.entry_key]
        if turn.subtype in (Subtype.COMFORT_TOPIC, Subtype.COMFORT_ACCEPTED, Subtype.HOOK):
            return subject_of(turn.reply, subjects_of(talk), embedder, _WHEN_NAMED)
        if turn.subtype in (Subtype.GOOD_NEWS, Subtype.SONG):
            break
        # In this turn Clara only said their words back or asked about them, so the subject is in their message.
        said = read(turn.text)
        own = _AFRESH.match(said.point) or said.point.startswith("we ")
        theme = subject_of(said.text, subjects_of(talk), embedder, _WHEN_NAMED) if own else ""
        if theme or _AFRESH.match(said.point):
            return theme
    return ""


def _without_do_you_like(entries: list[Entry]) -> list[Entry]:
    """Drops "Do you like…?" lines, because the resident has just said that they like it."""
    return [entry for entry in entries if "Do you like" not in entry.text]


def _about(talk: list[Entry], theme: str, past: bool) -> list[Entry]:
    return [
        entry
        for entry in talk
        if entry.theme.casefold() == theme.casefold()
        and (entry.mood == "past") == past
        and entry.subtype != Subtype.EASY_START
    ]
