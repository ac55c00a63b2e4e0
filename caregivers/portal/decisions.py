"""The risk screen's decision, and Clara's reading of a message, in a carer's words."""

from dataclasses import dataclass

from companion.core.tiers import Risk, Tier
from companion.models.fields import CATEGORY_LABELS

_TIERS = {
    Tier.IMMEDIATE: ("Immediate", "immediate", "An alert would sound at once."),
    Tier.SOON: ("Soon", "soon", "An alert would chime for staff."),
    Tier.CHECK: ("Check", "info", "Clara would ask whether to fetch someone."),
    Tier.NOTE: ("Note", "neutral", "Nobody would be called. It would be noted for the handover."),
    Tier.NONE: ("No alert", "ok", "Nobody would be called."),
}
_AFTER_A_CHECK = {
    Tier.IMMEDIATE: "Yes, an unclear answer or a minute's silence would raise an alert. No would leave a note.",
    Tier.SOON: "Yes would raise an alert. No, an unclear answer or a minute's silence would leave a note.",
}
_NOTHING_HEARD = "Nothing in it was heard as a call for help."
# By the hearing model's label. Plain chat needs no reason.
WHY_HARMLESS = {
    "denied": "They seemed to be saying that the trouble is not so.",
    "over": "It sounded like something that is over, or has been seen to.",
    "remembered": "It sounded like a memory of long ago.",
    "supposed": "It sounded like something that might happen, and has not.",
    "fiction": "It sounded like something on television, in a story or in a dream.",
    "figure": "It sounded like a figure of speech or a joke.",
    "thing": "It seemed to be about a thing or an animal, and not a person.",
    "routine": "It sounded like ordinary care, or a condition that they live with.",
    "elsewhere": "It seemed to be about somebody away from the home.",
}
_WHY_HEARD = {
    "now": "It sounded like trouble that is happening now.",
    "unsure": "It could be read two ways, and one is that they need someone now.",
}
_LAYERS = {
    "rule": ("A built-in rule", "The words match a phrase that Clara always listens for."),
    "model": ("Clara's hearing model", _NOTHING_HEARD),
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
_ALREADY_ASKED = " (already asked)"


@dataclass(frozen=True)
class Decision:
    tier: str
    badge: str
    consequence: str
    category: str
    layer: str
    reason: str


def explain(risk: Risk) -> Decision:
    tier, badge, consequence = _TIERS[risk.tier]
    if risk.tier is Tier.CHECK and risk.category:
        consequence += f" {_AFTER_A_CHECK.get(risk.category.tier, _AFTER_A_CHECK[Tier.SOON])}"
    layer, reason = _LAYERS.get(risk.layer, ("", _NOTHING_HEARD))
    rule = risk.rule.removesuffix(_ALREADY_ASKED)
    if risk.layer == "context":
        reason = _CONTEXTS.get(rule, reason)
    elif risk.layer == "model":
        reason = (WHY_HARMLESS if risk.tier is Tier.NONE else _WHY_HEARD).get(rule, reason)
        reason += f" Clara puts the chance that someone is needed now at {round(risk.score * 100)} in 100."
    if rule != risk.rule:
        reason += " She has already asked or called about it."
    return Decision(tier, badge, consequence, CATEGORY_LABELS[risk.category] if risk.category else "", layer, reason)


def in_words(name: str) -> str:
    """A stored name, such as "gentle_redirect", as it would be written."""
    return name.replace("_", " ").capitalize()
