"""What a message is about, under each intent."""

from companion.core.risk.tiers import Category
from companion.core.vocabulary import Intent

GENERAL = "general"
HOOK, SONG, ACCEPTED = "hook", "song", "comfort_accepted"
# Entries that Clara reaches for herself, and that no message is heard as.
FRAMES = (
    *("affirmation", "echo", "nod", "interest", "simple_question", "open_question", "deep_question"),
    *(HOOK, "parting", "easy_start", "comfort_offer"),
)
# Only these entries are given a detail.
WITH_A_DETAIL = ("affirmation", "echo", HOOK, "parting", SONG)
ON_A_SUBJECT = ("small_talk", "reminiscence", "follow_up", "comfort_topic", ACCEPTED, HOOK, SONG, "easy_start")
GRIEVING = frozenset({"grief", "missing_someone", "missing_pet", "absent_relative", "death_question"})
# The resident is telling Clara something.
TELLING = frozenset({GENERAL, "small_talk", "reminiscence", "follow_up"})

SUBTYPES: dict[Intent, tuple[str, ...]] = {
    Intent.REASSURANCE: (
        GENERAL,
        *("fear", "worry", "did_wrong", "stay_with_me", "sleep", "lost_object", "unclear", "waiting"),
    ),
    Intent.GROUNDING: (GENERAL, "time", "clock", "place", "identity"),
    Intent.CALMING_STORY: (GENERAL,),
    Intent.EMOTIONAL_VALIDATION: (
        GENERAL,
        *("missing_someone", "grief", "missing_pet", "lonely", "forgotten", "sad", "angry", "burden"),
        *("memory_worry", "homesick", "absent_relative"),
    ),
    Intent.GENTLE_REDIRECT: (
        GENERAL,
        *("medical", "going_home", "visit", "death_question", "schedule", "money", "factual", "request"),
    ),
    Intent.COMPANIONSHIP: (
        GENERAL,
        *("greeting", "how_are_you", "doing_well", "about_clara", "likes", "are_you_real", "mistaken_identity"),
        *("thanks", "compliment", "goodbye", "goodnight", "bored", "joke", "yes", "no", "unsure", "reminiscence"),
        *("good_news", "complaint", "question", "comfort_topic", "small_talk", "follow_up"),
        *("lets_talk", "go_ahead", "enjoyed", "resting", "dislike", "hard_times", "misunderstood", "loved_one"),
        *(SONG, ACCEPTED, *FRAMES),
    ),
    Intent.MEMORY_RECALL: (GENERAL,),
}

# Heard, but with no entries of its own: the last story is retold whole.
AGAIN = "again"

# The fact that lets a reply, from the bank or a model, mention the note.
NOTED = "What they have just said has been noted for the staff."

_NOTES = {
    "lost_object": Category.LOST_ITEM,
    "grief": Category.GRIEF,
    "homesick": Category.HOMESICK,
    "going_home": Category.HOMESICK,
    **dict.fromkeys(("medical", "visit", "death_question", "schedule", "money"), Category.QUESTION),
}


def note_for(intent: Intent, subtype: str) -> Category | None:
    """The note that a message of this kind leaves on the handover."""
    if (intent, subtype) == (Intent.GENTLE_REDIRECT, GENERAL):
        return Category.QUESTION
    return _NOTES.get(subtype)
