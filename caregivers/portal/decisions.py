"""The risk screen's decision, and Clara's reading of a message, in a carer's words."""

from dataclasses import dataclass

from companion.core.tiers import Risk, Tier
from companion.models.fields import CATEGORY_LABELS

_TIERS = {
    Tier.IMMEDIATE: ("Immediate", "immediate", "An alert would sound at once."),
    Tier.SOON: ("Soon", "soon", "An alert would chime for staff."),
    Tier.CHECK: (
        "Check",
        "info",
        "Clara would ask whether to call someone. Yes, or a minute's silence, raises an alert.",
    ),
    Tier.NOTE: ("Note", "neutral", "Nobody would be called. It would be noted for the handover."),
    Tier.NONE: ("No alert", "ok", "Nobody would be called."),
}
_LAYERS = {
    "rule": ("A built-in rule", "The words match a phrase that Clara always listens for."),
    "classifier": ("The classifier", "It is like the calls for help that Clara learned from."),
    "home_phrase": ("This home's trigger phrase", "It holds a phrase that this home added."),
    "context": ("The conversation", "What came before changed its meaning."),
    "intent": ("What it is about", "Staff are told of messages on this subject."),
}
_CONTEXTS = {
    "three_distressed_turns": "It is the third distressed message in ten minutes.",
    "unreadable_run": "It is the third message in a row that Clara could not read.",
    "yes_to_check": "They said yes when Clara asked whether to call someone.",
    "unclear_to_check": "Clara had suspected an emergency, and their answer was not a clear no.",
    "no_to_check": "They said no when Clara asked whether to call someone.",
    "pain_after_fall": "They are in pain or unwell soon after speaking of a fall.",
    "the screen failed": "The screen failed on this message, so Clara asks.",
}
_RIDERS = {
    "(unclear tense)": "It is unclear whether this is happening now.",
    "(already asked)": "Clara has already asked or called about it.",
}


@dataclass(frozen=True)
class Decision:
    tier: str
    badge: str
    consequence: str
    category: str
    layer: str
    reason: str


def explain(risk: Risk) -> Decision:
    layer, reason = _LAYERS.get(risk.layer, ("", "Nothing in it was heard as a call for help."))
    if risk.layer == "context":
        reason = _CONTEXTS.get(risk.rule, reason)
    elif risk.layer == "classifier":
        reason += f" Its concern is {round(risk.score * 100)} out of 100."
    reason = " ".join([reason, *(rider for mark, rider in _RIDERS.items() if mark in risk.rule)])
    return Decision(*_TIERS[risk.tier], CATEGORY_LABELS[risk.category] if risk.category else "", layer, reason)


def in_words(name: str) -> str:
    """A stored name, such as "gentle_redirect" or "fall.on_floor", as it would be written."""
    return name.replace("_", " ").replace(".", ": ").capitalize()
