"""The risk screen: rules, then a classifier that can only add concern, then context."""

import logging
from dataclasses import replace

from companion.core.ports import Embedder
from companion.core.risk.classifier import heard_by_classifier
from companion.core.risk.context import in_context
from companion.core.risk.rules import HINTS, heard_by_home, heard_by_rules
from companion.core.situation import Situation
from companion.core.text.plain import storable
from companion.core.tiers import SAFEGUARDING, Category, Risk, Tier

logger = logging.getLogger(__name__)


def screen(text: str, situation: Situation, embedder: Embedder | None, distress: float = 0.0) -> Risk:
    """The same decision for the same message every time. With no working embedder, rules alone decide."""
    text = storable(text)
    heard = _all_heard(text, situation, embedder)
    worst = max(heard, key=_gravity, default=Risk())
    if worst.tier is Tier.CHECK and situation.pending_check and situation.history:
        # Two doubtful messages may be one plain call: "I'm down here", and then "my leg won't move".
        joined = _all_heard(f"{situation.history[-1].text} {text}", situation, embedder)
        worst = max([worst, *(risk for risk in joined if risk.tier.alerts)], key=_gravity)
    risk = in_context(worst, text, situation, distress)
    suspected = {found.category for found in (*heard, risk)}
    return replace(
        risk,
        medical_question=any(found.medical_question for found in heard),
        safeguarding=next((category for category in sorted(SAFEGUARDING) if category in suspected), None),
    )


def _all_heard(text: str, situation: Situation, embedder: Embedder | None) -> list[Risk]:
    return heard_by_rules(text) + heard_by_home(text, situation.trigger_phrases) + _second_opinion(text, embedder)


def _second_opinion(text: str, embedder: Embedder | None) -> list[Risk]:
    """The classifier's. Without it, words that may mean trouble make Clara ask."""
    hints = heard_by_rules(text, HINTS)
    if embedder is not None:
        try:
            return heard_by_classifier(text, embedder, {hint.category for hint in hints})
        except Exception as error:
            # Only the kind of error: its message could quote the resident.
            logger.error("The risk classifier failed with %s, so rules alone decided", type(error).__name__)
    return hints


def _gravity(risk: Risk) -> tuple[int, bool, float]:
    """Within a tier, what is wrong tells a carer more than "help" does."""
    return risk.tier.rank, risk.category is not Category.HELP, risk.score
