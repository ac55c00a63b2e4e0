"""All that is made of a message before it is stored: the feeling, the risk and what it asks for."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from companion.core.english.utterance import read
from companion.core.knowing.recall import recalled
from companion.core.ports import Embedder
from companion.core.risk.screen import screen
from companion.core.risk.tiers import Category, Risk, Tier
from companion.core.situation import Situation
from companion.core.subtypes import note_for
from companion.core.understanding.emotion import Feeling, Trend, feel, implied, running_distress
from companion.core.understanding.intents import Reading, understand
from companion.core.vocabulary import Emotion, Intent, Provenance

logger = logging.getLogger(__name__)
Result = TypeVar("Result")

# If the screen itself breaks, Clara asks whether to call someone.
_UNSCREENED = Risk(Tier.CHECK, Category.HELP, layer="context", rule="the screen failed")


@dataclass(frozen=True)
class Hearing:
    emotion: Emotion = Emotion.NEUTRAL
    confidence: float = 0.0
    # This turn alone.
    distress: float = 0.0
    running_distress: float = 0.0
    trend: Trend = Trend.STEADY
    risk: Risk = field(default_factory=Risk)
    # Settled here, so that the note that is stored and the reply that mentions it come from one decision.
    reading: Reading = field(default_factory=Reading)


def listen(text: str, situation: Situation, embedder: Embedder | None) -> Hearing:
    """Never raises, and no other stage's failure stops the screen."""
    named = surviving("emotion", lambda _: feel(read(text)), None) or Feeling()
    reading = surviving("intent", lambda model: understand(text, named, situation, model), embedder) or Reading()
    feeling = implied(named, reading.subtype)
    risk = surviving("screen", lambda model: screen(text, situation, model, feeling.distress), embedder) or _UNSCREENED
    reading = _informed(text, _overridden(reading, risk), risk, situation, embedder)
    running, trend = running_distress(feeling.distress, situation.history)
    return Hearing(
        feeling.emotion, feeling.confidence, feeling.distress, running, trend, _noted(risk, reading), reading
    )


def surviving(stage: str, work: Callable[[Embedder | None], Result], embedder: Embedder | None) -> Result | None:
    """The result with the embedding model, or failing that without it, or failing that None."""
    for model in (embedder, None) if embedder else (None,):
        try:
            return work(model)
        except Exception as error:
            # Only the type: an exception's message could hold a resident's words.
            logger.error("The %s stage failed with %s", stage, type(error).__name__)
    return None


def _overridden(reading: Reading, risk: Risk) -> Reading:
    if risk.tier.alerts:
        return Reading(provenance=Provenance.PATTERN_MATCH, rule=f"safety: {risk.category}")
    if risk.medical_question and reading.subtype not in ("medical", "death_question", "schedule"):
        return Reading(Intent.GENTLE_REDIRECT, "medical", Provenance.PATTERN_MATCH, "safety: medical question")
    return reading


def _informed(text: str, reading: Reading, risk: Risk, situation: Situation, embedder: Embedder | None) -> Reading:
    """What staff approved comes after the screen, and never in place of a script."""
    if risk.needs_script:
        return reading
    return surviving("knowledge", lambda model: recalled(text, reading, situation, model), embedder) or reading


def _noted(risk: Risk, reading: Reading) -> Risk:
    category = note_for(reading.intent, reading.subtype)
    # Staff have answered it already; but they should hear of each medical question.
    if reading.known and category is Category.QUESTION and reading.subtype != "medical":
        return risk
    if not category or risk.tier.rank > Tier.NOTE.rank or category is risk.category:
        return risk
    # A note of something more serious, such as a check that was talked past, is kept.
    if risk.is_suspicion:
        return risk
    return replace(risk, tier=Tier.NOTE, category=category, layer="intent", rule=reading.subtype)
