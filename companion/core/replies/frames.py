"""Bank entries that hold a resident's own words, or that join on to another reply."""

from collections.abc import Sequence

from companion.core.entry import Entry
from companion.core.replies.placeholders import without_name
from companion.core.situation import Situation
from companion.core.subtypes import Subtype
from companion.core.text.details import Detail, Sort

_KINDS = {Sort.ACTIVITY: "doing", Sort.JOB: "job", Sort.SENSE: "sense", Sort.PERSON: "person", Sort.STORY: "story"}


def kind_of(detail: Detail) -> str:
    """The mood of the frames that are written for this sort of detail."""
    return _KINDS.get(detail.sort, "thing")


def frames(entries: Sequence[Entry], subtype: Subtype, *moods: str) -> list[Entry]:
    """The entries of this subtype that are written for one of the moods, or for any mood."""
    return [entry for entry in entries if entry.subtype == subtype and entry.mood in (*moods, "")]


def last_heard(frame: Entry, situation: Situation) -> int:
    """Where in the history the frame was last said, or -1.

    Only the key of a reply's main entry is stored, so a frame is recognised by its words.
    """
    fixed = [piece.partition("{")[0] for piece in without_name(frame.text).split("}")]
    heard = (at for at, turn in enumerate(situation.history) if all(part.strip(" .?") in turn.reply for part in fixed))
    return max(heard, default=-1)
