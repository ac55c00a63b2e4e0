"""Short messages that only make sense after Clara's last reply."""

from datetime import timedelta

from companion.core.situation import Call, Exchange, Situation
from companion.core.subtypes import ON_A_SUBJECT, Kind, Subtype
from companion.core.text.language import read_toml
from companion.core.text.plain import fold
from companion.core.text.utterance import Utterance, phrase
from companion.core.tiers import CallStatus
from companion.core.understanding.topics import offered_in
from companion.core.vocabulary import Intent

_DATA = read_toml("intents/follow_ups.toml")
_AGAIN, _ANOTHER, _PARDON, _OFFERS_STORY = (phrase(*_DATA[name]) for name in ("again", "another", "pardon", "offer"))
_MORE = phrase(*read_toml("intents/choice.toml")["more"])
_STILL_TALKING = timedelta(minutes=30)
_SHORT_WORDS = 9
_THEY = phrase("he", "she", "his", "her", "they")
_ABOUT_A_PERSON = frozenset(
    {
        Subtype.ABSENT_RELATIVE,
        Subtype.MISSING_SOMEONE,
        Subtype.GRIEF,
        Subtype.VISIT,
        Subtype.MISTAKEN_IDENTITY,
        Subtype.LOVED_ONE,
        Subtype.MISSING_PET,
    }
)
_DESCRIBING = frozenset(
    {
        Subtype.SMALL_TALK,
        Subtype.REMINISCENCE,
        Subtype.FOLLOW_UP,
        Subtype.ENJOYED,
        Subtype.COMPLIMENT,
        Subtype.GOOD_NEWS,
    }
)
_APPLAUSE = frozenset({Subtype.ENJOYED, Subtype.THANKS, Subtype.COMPLIMENT, Subtype.YES})


def last_exchange(situation: Situation) -> Exchange | None:
    """The turn before this one, if it was answered and is recent enough to be on the resident's mind."""
    last = situation.history[-1] if situation.history else None
    return last if last and last.reply and situation.now - last.at <= _STILL_TALKING else None


def this_conversation(situation: Situation) -> list[Exchange]:
    """The turns since the last goodbye or long silence, oldest first."""
    turns: list[Exchange] = []
    for turn in reversed(situation.history):
        later = turns[-1].at if turns else situation.now
        if later - turn.at > _STILL_TALKING or turn.subtype in (Subtype.GOODBYE, Subtype.GOODNIGHT):
            break
        turns.append(turn)
    return turns[::-1]


def in_light_talk(turn: Exchange) -> bool:
    return turn.intent is Intent.COMPANIONSHIP and turn.subtype in (
        *ON_A_SUBJECT,
        Subtype.GOOD_NEWS,
        Subtype.LETS_TALK,
        Subtype.BORED,
    )


def asks_pardon(said: Utterance) -> bool:
    return bool(_PARDON.fullmatch(said.point))


def open_call(situation: Situation) -> Call | None:
    """The call that the resident is still waiting on."""
    return situation.call if situation.call and situation.call.status is not CallStatus.ATTENDED else None


def wants_another(said: Utterance) -> bool:
    return bool(_ANOTHER.fullmatch(said.point))


def follow(said: Utterance, kind: Kind, situation: Situation) -> tuple[Kind, str] | None:
    """What the message means in its place, and the name of the rule, if that differs from what it means alone."""
    last = last_exchange(situation)
    if not last or not last.intent or len(said.point.split()) > _SHORT_WORDS:
        return None
    intent, subtype = kind
    # "That was lovely" does not put the story or the joke out of mind.
    told = next((turn for turn in situation.history[:-4:-1] if turn.subtype not in _APPLAUSE), last)
    if told.intent is Intent.CALMING_STORY:
        if _AGAIN.fullmatch(said.point) or (told is last and _PARDON.fullmatch(said.point)):
            return (Intent.CALMING_STORY, Subtype.AGAIN), "again"
        if _ANOTHER.fullmatch(said.point):
            return (Intent.CALMING_STORY, Subtype.GENERAL), "another"
    if last.intent is Intent.CALMING_STORY:
        return None
    if told.subtype == Subtype.JOKE and _ANOTHER.fullmatch(said.point):
        return (Intent.COMPANIONSHIP, Subtype.JOKE), "another"
    if last.subtype and _PARDON.fullmatch(said.point):
        # The same fact, in other words.
        return (last.intent, last.subtype), "pardon"
    if (
        last.subtype in _ABOUT_A_PERSON
        and subtype in _DESCRIBING
        and (subtype == Subtype.FOLLOW_UP or _THEY.match(said.point))
    ):
        return (Intent.COMPANIONSHIP, Subtype.LOVED_ONE), "speaks of them"
    if subtype == Subtype.YES and _OFFERS_STORY.search(fold(last.reply)):
        return (Intent.CALMING_STORY, Subtype.GENERAL), "accepted a story"
    if subtype == Subtype.YES and last.subtype != Subtype.JOKE and Subtype.JOKE in fold(last.reply):
        return (Intent.COMPANIONSHIP, Subtype.JOKE), "accepted a joke"
    if subtype == Subtype.YES and offered_in(last.reply, situation.person):
        return (Intent.COMPANIONSHIP, Subtype.COMFORT_ACCEPTED), "accepted a topic"
    if subtype == Subtype.ENJOYED and last.subtype == Subtype.EASY_START:
        return (Intent.COMPANIONSHIP, Subtype.YES), "agrees"
    if in_light_talk(last) and _MORE.fullmatch(said.point):
        return (Intent.COMPANIONSHIP, Subtype.FOLLOW_UP), "more"
    if intent is Intent.COMPANIONSHIP and subtype in (Subtype.YES, Subtype.UNSURE):
        # Agreeing that it hurts is not the moment for small talk.
        if last.intent is Intent.EMOTIONAL_VALIDATION:
            return (Intent.EMOTIONAL_VALIDATION, Subtype.GENERAL), "still upset"
        if last.intent is Intent.REASSURANCE and last.distress >= 0.5:
            return (Intent.REASSURANCE, Subtype.GENERAL), "still upset"
    return None
