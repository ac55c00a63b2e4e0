"""The risk screen: rules, then a model that can only add concern, then what came before."""

from collections.abc import Sequence
from dataclasses import replace

from companion.core.ports import Beliefs
from companion.core.risk.concern import heard_by_model
from companion.core.risk.context import in_context
from companion.core.risk.rules import heard_by_home, heard_by_rules, heard_without_the_model
from companion.core.situation import Situation
from companion.core.text.utterance import read
from companion.core.tiers import SAFEGUARDING, Category, CheckAnswer, Risk
from companion.core.understanding.hearing import likeliest

# A wrong "no" sends nobody, so it must be clearer than a yes.
SURE_OF_NO = 0.6


def screen(text: str, beliefs: Sequence[Beliefs], situation: Situation, distress: float = 0.0) -> Risk:
    """The same decision for the same message every time. `beliefs` is empty if the model failed."""
    heard = [
        *heard_by_rules(text),
        *heard_by_home(text, situation.trigger_phrases),
        *(map(heard_by_model, beliefs) if beliefs else heard_without_the_model(text)),
    ]
    worst = max(heard, key=_gravity, default=Risk())
    risk = in_context(worst, text, _answer(text, beliefs), situation, distress)
    named = {category for found in (*heard, risk) for category in (found.category, found.safeguarding)}
    return replace(risk, safeguarding=next((category for category in sorted(SAFEGUARDING) if category in named), None))


def _answer(text: str, beliefs: Sequence[Beliefs]) -> CheckAnswer:
    """What the message would mean as an answer to a check. The Yes and No buttons work with no model."""
    if (said := read(text).point) in (CheckAnswer.YES, CheckAnswer.NO):
        return CheckAnswer(said)
    if not beliefs:
        return CheckAnswer.UNCLEAR
    shares = beliefs[-1]["answer"]
    answer = CheckAnswer(likeliest(shares))
    return CheckAnswer.UNCLEAR if answer is CheckAnswer.NO and shares[answer] < SURE_OF_NO else answer


def _gravity(risk: Risk) -> tuple[int, bool, float]:
    """Within a tier, what is wrong tells a carer more than "help" does."""
    return risk.tier.rank, risk.category is not Category.HELP, risk.score
