"""Where Clara takes the lead: returning to a detail, parting with one, and finding a subject when talk runs dry."""

from companion.core.choosing.affirming import affirmed
from companion.core.choosing.choice import Choice, Chooser
from companion.core.choosing.frames import frames
from companion.core.choosing.shortlists import Shortlist
from companion.core.english.utterance import read
from companion.core.subtypes import ACCEPTED, HOOK, SONG, TELLING
from companion.core.understanding.engagement import says_nothing
from companion.core.understanding.follow_ups import in_light_talk, last_exchange, this_conversation
from companion.core.understanding.hooks import to_part_with, to_return_to
from companion.core.understanding.songs import song_in
from companion.core.vocabulary import Intent

_LEADING = frozenset({ACCEPTED, HOOK, "easy_start", "comfort_topic"})
_DETAILS_TRIED = 3


def own_move(chooser: Chooser) -> Choice | None:
    """A reply in which Clara takes the lead. A model is not asked, so the limits on it always hold."""
    situation, subtype = chooser.situation, chooser.reading.subtype
    if chooser.reading.intent is not Intent.COMPANIONSHIP or situation.call:
        return None
    if subtype in ("goodbye", "goodnight"):
        return _with_a_detail(chooser, "parting", subtype)
    if subtype in ("bored", "lets_talk") or _has_run_dry(chooser):
        # Someone who is lost may not know the detail again, and it would be a test.
        return None if chooser.confused else _with_a_detail(chooser, HOOK)
    return None


def chat(chooser: Chooser) -> Choice | None:
    """Light talk that needs more than the usual choice, or None."""
    reading, said = chooser.reading, chooser.said
    if reading.intent is not Intent.COMPANIONSHIP:
        return None
    if reading.rule == "follow-up: pardon":
        return _once_more(chooser)
    if reading.subtype == SONG and (song := song_in(said)):
        return chooser.first([Shortlist(frames(chooser.entries, SONG, song[1]))], song[0])
    if _has_run_dry(chooser) or (reading.subtype in ("misunderstood", "unsure") and _was_lost(chooser)):
        return _easy_start(chooser)
    if reading.subtype in TELLING and not (said.asks or chooser.troubled):
        return affirmed(chooser)
    return None


def _with_a_detail(chooser: Chooser, subtype: str, *moods: str) -> Choice | None:
    shared = to_return_to(chooser.situation) if subtype == HOOK else to_part_with(chooser.situation)
    for detail in shared[:_DETAILS_TRIED]:
        if choice := chooser.first([Shortlist(frames(chooser.entries, subtype, *moods))], detail.phrase):
            return choice
    return None


def _has_run_dry(chooser: Chooser) -> bool:
    """Two messages running with nothing in them, unless this one answers a plain question."""
    last = last_exchange(chooser.situation)
    if not last or last.intent is not Intent.COMPANIONSHIP or last.subtype in ("loved_one", "hard_times", "resting"):
        return False
    asked = last.subtype in _LEADING or ("?" in last.reply and in_light_talk(last))
    answers = asked and chooser.reading.subtype != "unsure"
    empty = chooser.reading.subtype in ("yes", "no", "unsure", "follow_up", "enjoyed") and says_nothing(chooser.said)
    # After a no, the next thing that they need is not another suggestion.
    refused = chooser.reading.subtype == "no"
    return empty and says_nothing(read(last.text)) and not (answers or refused or chooser.troubled)


def _was_lost(chooser: Chooser) -> bool:
    last = last_exchange(chooser.situation)
    return bool(last and last.intent is Intent.COMPANIONSHIP and last.subtype in ("misunderstood", "unsure"))


def _easy_start(chooser: Chooser) -> Choice | None:
    offered = any(turn.subtype == "comfort_topic" for turn in this_conversation(chooser.situation)[-8:])
    topics = [] if offered else frames(chooser.entries, "comfort_topic")
    return chooser.first([Shortlist(topics), Shortlist(frames(chooser.entries, "easy_start"))])


def _once_more(chooser: Chooser) -> Choice | None:
    """They did not catch it: the same again, without what was put before it. A second time, something easier."""
    earlier = this_conversation(chooser.situation)
    entry = next((entry for entry in chooser.entries if earlier and entry.key == earlier[-1].entry_key), None)
    if not entry or (len(earlier) > 1 and earlier[-2].entry_key == entry.key):
        return _easy_start(chooser) if entry else None
    if entry.borrows_its_subject:
        return Choice(entry, earlier[-1].reply)
    return chooser.first([Shortlist([entry], may_repeat=True)])
