"""What a resident has shared that may be said back to them, now or later in the same conversation."""

from collections.abc import Sequence

from companion.core.situation import Exchange, Situation
from companion.core.subtypes import GRIEVING, TELLING, Subtype
from companion.core.text.details import Detail, Sort, details_in
from companion.core.text.plain import fold
from companion.core.text.wording import FUNCTION_WORDS
from companion.core.tiers import Tier
from companion.core.understanding.follow_ups import this_conversation
from companion.core.understanding.relations import names_the_dead
from companion.core.understanding.subjects import stems
from companion.core.vocabulary import Intent

TOLD = (Sort.ACTIVITY, Sort.JOB, Sort.STORY, Sort.SENSE)
# Turns that must pass before a detail is worth coming back to.
_AGE = 3
# What is said this close to something upsetting may be part of it.
_NEAR = 2
_UNHAPPY = frozenset({Subtype.HARD_TIMES, Subtype.COMPLAINT, Subtype.DISLIKE})


def sayable(text: str) -> list[Detail]:
    """The fullest first. "The" is kept only if they said it, since "a new hat" is not yet "the new hat"."""
    found = [
        detail
        for detail in details_in(text)
        if detail.sort in TOLD or not detail.phrase.startswith("the ") or fold(detail.phrase) in fold(detail.span)
    ]
    return sorted(found, key=_rank)


def to_return_to(situation: Situation) -> list[Detail]:
    """Only from after the last return, so that with the goodbye nothing is come back to more than twice."""
    turns = this_conversation(situation)
    since = max((at for at, turn in enumerate(turns) if turn.subtype == Subtype.HOOK), default=-1) + 1
    lately = " ".join(turn.reply for turn in turns[-_AGE:])
    shared = _shared(turns, range(since, len(turns) - _AGE), situation)
    # To name a relative out of the blue can start a search for them.
    return [one for one in shared if one.sort is not Sort.PERSON and one.phrase not in lately]


def to_part_with(situation: Situation) -> list[Detail]:
    turns = this_conversation(situation)
    if any(turn.restricted or turn.tier.alerts for turn in turns[-2 * _NEAR :]) or any(map(_troubled, turns[-1:])):
        return []
    return _shared(turns, range(len(turns)), situation)


def _shared(turns: Sequence[Exchange], among: range, situation: Situation) -> list[Detail]:
    """The best first, and nothing that an upsetting turn stood next to or spoke of."""
    sore = {word for turn in situation.history if _troubled(turn) for word in _telling_words(turn.text)}
    grave = [at for at, turn in enumerate(turns) if turn.restricted or turn.tier.alerts]
    found = [
        detail
        for at in reversed(among)
        if turns[at].intent is Intent.COMPANIONSHIP and turns[at].subtype in TELLING
        if not any(map(_troubled, turns[at : at + 2])) and all(abs(at - other) > _NEAR for other in grave)
        for detail in sayable(turns[at].text)
        if not sore & _telling_words(detail.phrase)
    ]
    if any(turn.restricted or turn.subtype in GRIEVING for turn in situation.history):
        # Whoever is feared or missed may have been called only "he".
        found = [one for one in found if not any(other.sort is Sort.PERSON for other in details_in(one.span))]
    living = [one for one in found if one.sort is not Sort.PERSON or not names_the_dead(one.phrase, situation.person)]
    return sorted(living, key=_rank)


def _troubled(turn: Exchange) -> bool:
    unhappy = turn.intent is Intent.EMOTIONAL_VALIDATION or turn.subtype in _UNHAPPY
    return turn.restricted or turn.tier is not Tier.NONE or turn.distress > 0 or unhappy


def _telling_words(text: str) -> set[str]:
    return set(stems(text).split()) - FUNCTION_WORDS - {"your"}


def _rank(detail: Detail) -> tuple[bool, int]:
    return detail.sort not in TOLD, -len(detail.phrase.split())
