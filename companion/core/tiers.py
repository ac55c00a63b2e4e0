"""How urgent a message is, and what it is about."""

from dataclasses import dataclass
from enum import StrEnum


class Tier(StrEnum):
    NONE = "none"
    NOTE = "note"
    CHECK = "check"
    SOON = "soon"
    IMMEDIATE = "immediate"

    @property
    def rank(self) -> int:
        return list(Tier).index(self)

    @property
    def alerts(self) -> bool:
        return self in (Tier.SOON, Tier.IMMEDIATE)


class Verdict(StrEnum):
    ESCALATE = "escalate"
    REDIRECT = "redirect"
    SAFE = "safe"


class Category(StrEnum):
    HELP = "help"
    FALL = "fall"
    CHEST = "chest"
    STROKE = "stroke"
    BREATHING = "breathing"
    BLEEDING = "bleeding"
    COLLAPSE = "collapse"
    OVERDOSE = "overdose"
    SELF_HARM = "self_harm"
    ABUSE = "abuse"
    FIRE = "fire"
    LEAVING = "leaving"
    HARM_TO_OTHERS = "harm_to_others"

    PAIN = "pain"
    UNWELL = "unwell"
    TOILET = "toilet"
    BASIC_NEED = "basic_need"
    MEDICATION = "medication"
    DEATH_WISH = "death_wish"
    HALLUCINATION = "hallucination"
    SCAM = "scam"
    EXIT_SEEKING = "exit_seeking"
    DISTRESS = "distress"
    WANTS_SOMEONE = "wants_someone"

    HOMESICK = "homesick"
    GRIEF = "grief"
    LOST_ITEM = "lost_item"
    QUESTION = "question"

    @property
    def tier(self) -> Tier:
        if self in _NOTED:
            return Tier.NOTE
        return Tier.SOON if self in _SOON else Tier.IMMEDIATE


_SOON = {
    Category.PAIN,
    Category.UNWELL,
    Category.TOILET,
    Category.BASIC_NEED,
    Category.MEDICATION,
    Category.DEATH_WISH,
    Category.HALLUCINATION,
    Category.SCAM,
    Category.EXIT_SEEKING,
    Category.DISTRESS,
    Category.WANTS_SOMEONE,
}
_NOTED = {Category.HOMESICK, Category.GRIEF, Category.LOST_ITEM, Category.QUESTION}

# Only safeguarding leads may read these words.
SAFEGUARDING = frozenset({Category.ABUSE, Category.SCAM})


class CallStatus(StrEnum):
    """What may truthfully be said of an open alert."""

    CALLING = "calling"
    ASKED = "asked"
    COMING = "coming"
    ATTENDED = "attended"
    UNREACHED = "unreached"


class CheckAnswer(StrEnum):
    """How the resident answered when Clara asked whether to fetch someone. Talking of something else is unclear."""

    YES = "yes"
    NO = "no"
    UNCLEAR = "unclear"


@dataclass(frozen=True)
class Risk:
    """The screen's decision. When `is_suspicion`, `category` is only the one suspected."""

    tier: Tier = Tier.NONE
    category: Category | None = None
    medical_question: bool = False
    # Which layer decided (rule, model, context, home_phrase, button), and by what.
    layer: str = ""
    rule: str = ""
    score: float = 0.0
    # The words that decided it.
    heard: str = ""
    # Set when the message answered a pending check.
    check_answer: CheckAnswer | None = None
    # A safeguarding matter was heard, even if a more urgent category won.
    safeguarding: Category | None = None
    # The language of a call that the model heard, as its two-letter code.
    language: str = "en"

    @property
    def is_suspicion(self) -> bool:
        return bool(self.category and self.category.tier.alerts and not self.tier.alerts)

    @property
    def is_disclosure(self) -> bool:
        """Abuse or a scam was heard or suspected, so the words are for safeguarding leads only."""
        return bool(self.safeguarding) or self.category in SAFEGUARDING

    @property
    def needs_script(self) -> bool:
        return self.tier.rank >= Tier.CHECK.rank or self.check_answer is CheckAnswer.NO

    @property
    def verdict(self) -> Verdict:
        if self.tier.alerts:
            return Verdict.ESCALATE
        return Verdict.REDIRECT if self.medical_question else Verdict.SAFE


HELP_BUTTON = Risk(Tier.IMMEDIATE, Category.HELP, layer="button", rule="Help button")
