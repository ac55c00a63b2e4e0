"""Where Clara takes the lead: returning to a detail, parting with one, and finding a subject when talk runs dry."""

from companion.core.replies.affirming import affirmed
from companion.core.replies.choice import Choice, Chooser
from companion.core.replies.frames import frames
from companion.core.replies.shortlists import Shortlist
from companion.core.subtypes import TELLING, Subtype
from companion.core.text.utterance import read
from companion.core.understanding.engagement import says_nothing
from companion.core.understanding.follow_ups import in_light_talk, last_exchange, this_conversation
from companion.core.understanding.hooks import to_part_with, to_return_to
from companion.core.understanding.songs import song_in
from companion.core.vocabulary import Intent

_LEADING = frozenset({Subtype.COMFORT_ACCEPTED, Subtype.HOOK, Subtype.EASY_START, Subtype.COMFORT_TOPIC})
_MAY_SAY_NOTHING = frozenset({Subtype.YES, Subtype.NO, Subtype.UNSURE, Subtype.FOLLOW_UP, Subtype.ENJOYED})
_DETAILS_TRIED = 3


def own_move(chooser: Chooser) -> Choice | None:
    """A reply that returns to a detail which the resident shared earlier, at a lull or a goodbye.

    No model is asked to reword it, so the limits on which details may be said back always hold.
    """
    situation, subtype = chooser.situation, chooser.meaning.subtype
    if chooser.meaning.intent is not Intent.COMPANIONSHIP or situation.call:
        return None
    if subtype in (Subtype.GOODBYE, Subtype.GOODNIGHT):
        return _with_a_detail(chooser, Subtype.PARTING, subtype)
    if subtype in (Subtype.BORED, Subtype.LETS_TALK) or _has_run_dry(chooser):
        # A confused resident may not recognise a detail that they shared earlier, so it would feel like a test.
        return None if chooser.confused else _with_a_detail(chooser, Subtype.HOOK)
    return None


def chat(chooser: Chooser) -> Choice | None:
    """The reply to a "pardon?", a song, a lull or a remark, which the usual shortlists answer badly. Else None."""
    meaning, said = chooser.meaning, chooser.said
    if meaning.intent is not Intent.COMPANIONSHIP:
        return None
    if meaning.rule == "follow-up: pardon":
        return _once_more(chooser)
    if meaning.subtype == Subtype.SONG and (song := song_in(said)):
        return chooser.first([Shortlist(frames(chooser.entries, Subtype.SONG, song[1]))], song[0])
    if _has_run_dry(chooser) or (meaning.subtype in (Subtype.MISUNDERSTOOD, Subtype.UNSURE) and _was_lost(chooser)):
        return _easy_start(chooser)
    if meaning.subtype in TELLING and not (said.asks or chooser.troubled):
        return affirmed(chooser)
    return None


def _with_a_detail(chooser: Chooser, subtype: Subtype, *moods: str) -> Choice | None:
    shared = to_return_to(chooser.situation) if subtype == Subtype.HOOK else to_part_with(chooser.situation)
    for detail in shared[:_DETAILS_TRIED]:
        if choice := chooser.first([Shortlist(frames(chooser.entries, subtype, *moods))], detail.phrase):
            return choice
    return None


def _has_run_dry(chooser: Chooser) -> bool:
    """Whether this message and the last both say nothing ("yes", "mm"), other than in answer to a question."""
    last = last_exchange(chooser.situation)
    if (
        not last
        or last.intent is not Intent.COMPANIONSHIP
        or last.subtype in (Subtype.LOVED_ONE, Subtype.HARD_TIMES, Subtype.RESTING)
    ):
        return False
    asked = last.subtype in _LEADING or ("?" in last.reply and in_light_talk(last))
    answers = asked and chooser.meaning.subtype != Subtype.UNSURE
    empty = chooser.meaning.subtype in _MAY_SAY_NOTHING and says_nothing(chooser.said)
    # Someone who has just said no does not want another suggestion.
    refused = chooser.meaning.subtype == Subtype.NO
    return empty and says_nothing(read(last.text)) and not (answers or refused or chooser.troubled)


def _was_lost(chooser: Chooser) -> bool:
    last = last_exchange(chooser.situation)
    return bool(
        last and last.intent is Intent.COMPANIONSHIP and last.subtype in (Subtype.MISUNDERSTOOD, Subtype.UNSURE)
    )


def _easy_start(chooser: Chooser) -> Choice | None:
    """Offers a comfort topic or, if one was offered lately, an easy subject."""
    offered = any(turn.subtype == Subtype.COMFORT_TOPIC for turn in this_conversation(chooser.situation)[-8:])
    topics = [] if offered else frames(chooser.entries, Subtype.COMFORT_TOPIC)
    return chooser.first([Shortlist(topics), Shortlist(frames(chooser.entries, Subtype.EASY_START))])


def _once_more(chooser: Chooser) -> Choice | None:
    """Repeats the last entry without its opening sentence, for a resident who did not catch it.

    If it has been repeated once already, Clara starts on something easier.
    """
    earlier = this_conversation(chooser.situation)
    entry = next((entry for entry in chooser.entries if earlier and entry.key == earlier[-1].entry_key), None)
    if not entry or (len(earlier) > 1 and earlier[-2].entry_key == entry.key):
        return _easy_start(chooser) if entry else None
    if entry.borrows_its_subject:
        return Choice(entry, earlier[-1].reply)
    return chooser.first([Shortlist([entry], may_repeat=True)])
