"""A first impression of a message, cheap enough to take before it waits for anything."""

from companion.core.risk.classifier import trained
from companion.core.risk.network import softmax
from companion.core.risk.passages import tidy
from companion.core.risk.rules import heard_by_rules
from companion.core.tiers import Risk, Tier

# Characters. On longer text the rules are no longer quick.
GLANCE = 600


def plain_emergency(text: str) -> Risk | None:
    """What a rule is certain of. None is never a reason to leave a message unscreened."""
    heard = heard_by_rules(text) if len(text) <= GLANCE else []
    return next((risk for risk in heard if risk.tier is Tier.IMMEDIATE), None)


def concern_at_a_glance(text: str) -> float:
    """From 0 to 1, by the wording alone. It decides which message is screened first, and nothing else."""
    harmless = softmax(trained().by_wording(tidy(text[-GLANCE:])))[-1]
    return 1 - float(harmless)
