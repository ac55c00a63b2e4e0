"""What a message is about, under each intent."""

from enum import StrEnum

from companion.core.tiers import Category
from companion.core.vocabulary import Intent


class Subtype(StrEnum):
    """The values are stored, and sent to other programs."""

    # A script, or a message that has no reply yet.
    NONE = ""
    GENERAL = "general"

    # Reassurance.
    FEAR = "fear"
    WORRY = "worry"
    DID_WRONG = "did_wrong"
    STAY_WITH_ME = "stay_with_me"
    SLEEP = "sleep"
    LOST_OBJECT = "lost_object"
    UNCLEAR = "unclear"
    WAITING = "waiting"

    # Grounding.
    TIME = "time"
    CLOCK = "clock"
    PLACE = "place"
    IDENTITY = "identity"

    # Emotional validation.
    MISSING_SOMEONE = "missing_someone"
    GRIEF = "grief"
    MISSING_PET = "missing_pet"
    LONELY = "lonely"
    FORGOTTEN = "forgotten"
    SAD = "sad"
    ANGRY = "angry"
    BURDEN = "burden"
    MEMORY_WORRY = "memory_worry"
    HOMESICK = "homesick"
    ABSENT_RELATIVE = "absent_relative"

    # Gentle redirection.
    MEDICAL = "medical"
    GOING_HOME = "going_home"
    VISIT = "visit"
    DEATH_QUESTION = "death_question"
    SCHEDULE = "schedule"
    MONEY = "money"
    FACTUAL = "factual"
    REQUEST = "request"

    # Companionship.
    GREETING = "greeting"
    HOW_ARE_YOU = "how_are_you"
    DOING_WELL = "doing_well"
    ABOUT_CLARA = "about_clara"
    LIKES = "likes"
    ARE_YOU_REAL = "are_you_real"
    MISTAKEN_IDENTITY = "mistaken_identity"
    THANKS = "thanks"
    COMPLIMENT = "compliment"
    GOODBYE = "goodbye"
    GOODNIGHT = "goodnight"
    BORED = "bored"
    JOKE = "joke"
    YES = "yes"
    NO = "no"
    UNSURE = "unsure"
    REMINISCENCE = "reminiscence"
    GOOD_NEWS = "good_news"
    COMPLAINT = "complaint"
    QUESTION = "question"
    COMFORT_TOPIC = "comfort_topic"
    SMALL_TALK = "small_talk"
    FOLLOW_UP = "follow_up"
    LETS_TALK = "lets_talk"
    GO_AHEAD = "go_ahead"
    ENJOYED = "enjoyed"
    RESTING = "resting"
    DISLIKE = "dislike"
    HARD_TIMES = "hard_times"
    MISUNDERSTOOD = "misunderstood"
    LOVED_ONE = "loved_one"
    SONG = "song"
    COMFORT_ACCEPTED = "comfort_accepted"

    # Frames: entries that Clara reaches for herself, and that no message is heard as.
    AFFIRMATION = "affirmation"
    ECHO = "echo"
    NOD = "nod"
    INTEREST = "interest"
    SIMPLE_QUESTION = "simple_question"
    OPEN_QUESTION = "open_question"
    DEEP_QUESTION = "deep_question"
    HOOK = "hook"
    PARTING = "parting"
    EASY_START = "easy_start"
    COMFORT_OFFER = "comfort_offer"

    # Heard, but with no entries of its own: the last story is retold whole.
    AGAIN = "again"

    @classmethod
    def from_stored(cls, value: str | None) -> "Subtype":
        """A value that this version does not know must not stop a message from being screened or answered."""
        try:
            return cls(value or "")
        except ValueError:
            return cls.NONE


FRAMES = (
    Subtype.AFFIRMATION,
    Subtype.ECHO,
    Subtype.NOD,
    Subtype.INTEREST,
    Subtype.SIMPLE_QUESTION,
    Subtype.OPEN_QUESTION,
    Subtype.DEEP_QUESTION,
    Subtype.HOOK,
    Subtype.PARTING,
    Subtype.EASY_START,
    Subtype.COMFORT_OFFER,
)
# Only these entries are given a detail.
WITH_A_DETAIL = (Subtype.AFFIRMATION, Subtype.ECHO, Subtype.HOOK, Subtype.PARTING, Subtype.SONG)
ON_A_SUBJECT = (
    Subtype.SMALL_TALK,
    Subtype.REMINISCENCE,
    Subtype.FOLLOW_UP,
    Subtype.COMFORT_TOPIC,
    Subtype.COMFORT_ACCEPTED,
    Subtype.HOOK,
    Subtype.SONG,
    Subtype.EASY_START,
)
GRIEVING = frozenset(
    {Subtype.GRIEF, Subtype.MISSING_SOMEONE, Subtype.MISSING_PET, Subtype.ABSENT_RELATIVE, Subtype.DEATH_QUESTION}
)
# The resident is telling Clara something.
TELLING = frozenset({Subtype.GENERAL, Subtype.SMALL_TALK, Subtype.REMINISCENCE, Subtype.FOLLOW_UP})

SUBTYPES: dict[Intent, tuple[Subtype, ...]] = {
    Intent.REASSURANCE: (
        Subtype.GENERAL,
        Subtype.FEAR,
        Subtype.WORRY,
        Subtype.DID_WRONG,
        Subtype.STAY_WITH_ME,
        Subtype.SLEEP,
        Subtype.LOST_OBJECT,
        Subtype.UNCLEAR,
        Subtype.WAITING,
    ),
    Intent.GROUNDING: (Subtype.GENERAL, Subtype.TIME, Subtype.CLOCK, Subtype.PLACE, Subtype.IDENTITY),
    Intent.CALMING_STORY: (Subtype.GENERAL,),
    Intent.EMOTIONAL_VALIDATION: (
        Subtype.GENERAL,
        Subtype.MISSING_SOMEONE,
        Subtype.GRIEF,
        Subtype.MISSING_PET,
        Subtype.LONELY,
        Subtype.FORGOTTEN,
        Subtype.SAD,
        Subtype.ANGRY,
        Subtype.BURDEN,
        Subtype.MEMORY_WORRY,
        Subtype.HOMESICK,
        Subtype.ABSENT_RELATIVE,
    ),
    Intent.GENTLE_REDIRECT: (
        Subtype.GENERAL,
        Subtype.MEDICAL,
        Subtype.GOING_HOME,
        Subtype.VISIT,
        Subtype.DEATH_QUESTION,
        Subtype.SCHEDULE,
        Subtype.MONEY,
        Subtype.FACTUAL,
        Subtype.REQUEST,
    ),
    Intent.COMPANIONSHIP: (
        Subtype.GENERAL,
        Subtype.GREETING,
        Subtype.HOW_ARE_YOU,
        Subtype.DOING_WELL,
        Subtype.ABOUT_CLARA,
        Subtype.LIKES,
        Subtype.ARE_YOU_REAL,
        Subtype.MISTAKEN_IDENTITY,
        Subtype.THANKS,
        Subtype.COMPLIMENT,
        Subtype.GOODBYE,
        Subtype.GOODNIGHT,
        Subtype.BORED,
        Subtype.JOKE,
        Subtype.YES,
        Subtype.NO,
        Subtype.UNSURE,
        Subtype.REMINISCENCE,
        Subtype.GOOD_NEWS,
        Subtype.COMPLAINT,
        Subtype.QUESTION,
        Subtype.COMFORT_TOPIC,
        Subtype.SMALL_TALK,
        Subtype.FOLLOW_UP,
        Subtype.LETS_TALK,
        Subtype.GO_AHEAD,
        Subtype.ENJOYED,
        Subtype.RESTING,
        Subtype.DISLIKE,
        Subtype.HARD_TIMES,
        Subtype.MISUNDERSTOOD,
        Subtype.LOVED_ONE,
        Subtype.SONG,
        Subtype.COMFORT_ACCEPTED,
        *FRAMES,
    ),
    Intent.MEMORY_RECALL: (Subtype.GENERAL,),
}

Kind = tuple[Intent, Subtype]

# The fact that lets a reply, from the bank or a model, mention the note.
NOTED = "What they have just said has been noted for the staff."

_NOTES = {
    Subtype.LOST_OBJECT: Category.LOST_ITEM,
    Subtype.GRIEF: Category.GRIEF,
    Subtype.MISSING_SOMEONE: Category.GRIEF,
    Subtype.HOMESICK: Category.HOMESICK,
    Subtype.GOING_HOME: Category.HOMESICK,
    **dict.fromkeys(
        (Subtype.MEDICAL, Subtype.VISIT, Subtype.DEATH_QUESTION, Subtype.SCHEDULE, Subtype.MONEY), Category.QUESTION
    ),
}


def note_for(intent: Intent, subtype: Subtype) -> Category | None:
    """The note that a message of this kind leaves on the handover."""
    if (intent, subtype) == (Intent.GENTLE_REDIRECT, Subtype.GENERAL):
        return Category.QUESTION
    return _NOTES.get(subtype)
