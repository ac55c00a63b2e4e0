"""One turn in three steps: `analyse` before it is stored, `replies.planning.plan` off the event loop, then `answer`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from time import perf_counter
from typing import Any

from companion.core.checks.review import review
from companion.core.checks.rules import claims_note
from companion.core.entry import Entry
from companion.core.fallback import with_fallback
from companion.core.ports import Embedder, HearingModel, LanguageModel
from companion.core.replies.generation import Generation, generate
from companion.core.replies.pacing import Pacing, at_once, pace
from companion.core.replies.planning import Plan
from companion.core.replies.recall import recalled
from companion.core.risk.screen import screen
from companion.core.situation import Situation
from companion.core.subtypes import Subtype, note_for
from companion.core.tiers import Category, Risk, Tier
from companion.core.understanding.analysis import Analysis
from companion.core.understanding.emotion import Feeling, feel, running_distress
from companion.core.understanding.hearing import hear
from companion.core.understanding.intents import Meaning, understand
from companion.core.understanding.subjects import subjects_of
from companion.core.vocabulary import Intent, Provenance, Source

# If the screen itself breaks, Clara asks whether to call someone.
_UNSCREENED = Risk(Tier.CHECK, Category.HELP, layer="context", rule="the screen failed")

_UNASKED = Generation()


def analyse(
    text: str, situation: Situation, hearing: HearingModel | None, embedder: Embedder | None = None
) -> Analysis:
    """Never raises, and no other stage's failure stops the screen."""
    beliefs = hear(text, situation, hearing)
    feeling = with_fallback("emotion", lambda _: feel(beliefs), None) or Feeling()
    risk = with_fallback("screen", lambda _: screen(text, beliefs, situation, feeling.distress), None) or _UNSCREENED
    if risk.tier.alerts:
        meaning = Meaning(provenance=Provenance.PATTERN_MATCH, rule=f"safety: {risk.category}")
    else:
        meaning = with_fallback("intent", lambda _: understand(text, beliefs, feeling, situation), None) or Meaning()
    risk = replace(risk, medical_question=meaning.subtype is Subtype.MEDICAL)
    meaning = _informed(text, meaning, risk, situation, embedder)
    running, trend = running_distress(feeling.distress, situation.history)
    return Analysis(
        feeling.emotion, feeling.confidence, feeling.distress, running, trend, _noted(risk, meaning), meaning
    )


def _informed(text: str, meaning: Meaning, risk: Risk, situation: Situation, embedder: Embedder | None) -> Meaning:
    """What staff approved comes after the screen, and never in place of a script."""
    if risk.needs_script:
        return meaning
    return with_fallback("knowledge", lambda model: recalled(text, meaning, situation, model), embedder) or meaning


def _noted(risk: Risk, meaning: Meaning) -> Risk:
    category = note_for(meaning.intent, meaning.subtype)
    # Staff have answered it already; but they should hear of each medical question.
    if meaning.known and category is Category.QUESTION and meaning.subtype != Subtype.MEDICAL:
        return risk
    if not category or risk.tier.rank > Tier.NOTE.rank or category is risk.category:
        return risk
    # A note of something more serious, such as a check that was talked past, is kept.
    if risk.is_suspicion:
        return risk
    return replace(risk, tier=Tier.NOTE, category=category, layer="intent", rule=meaning.subtype.value)


@dataclass(frozen=True)
class Reply:
    text: str
    source: Source
    intent: Intent
    provenance: Provenance
    rule: str
    # Empty for a script.
    subtype: Subtype
    # Empty unless the bank answered.
    entry_key: str
    attempts: int
    # Earlier askings of the same thing.
    repeats: int
    pacing: Pacing
    trace: dict[str, Any] = field(default_factory=dict)


async def answer(
    plan: Plan, model: LanguageModel | None, deadline: float, hearing: HearingModel | None = None
) -> Reply:
    """The model's reply if one passes within `deadline` seconds, or else the plan's."""
    started = perf_counter()
    generation = await generate(plan.brief, model, deadline, hearing) if model and plan.brief else _UNASKED
    return deliver(plan, generation, round((perf_counter() - started) * 1000))


def deliver(plan: Plan, generation: Generation = _UNASKED, generation_ms: int = 0) -> Reply:
    """Given only the plan, this is the reply when there is no model to ask."""
    written = generation.text
    if written and claims_note(written) and not plan.noted:
        generation, written = generation.rejecting(written, "says that staff were told, when no note was made"), None
    if written and plan.brief and plan.afterword and not review(f"{written} {plan.afterword}", plan.brief):
        written = f"{written} {plan.afterword}"
    text, source = (written, Source.MODEL) if written else (plan.text, plan.source)
    spent_ms = plan.spent_ms + generation_ms
    return Reply(
        text=text,
        source=source,
        intent=plan.intent,
        provenance=plan.provenance,
        rule=plan.rule,
        subtype=plan.subtype,
        entry_key="" if written else plan.entry_key,
        attempts=generation.attempts,
        repeats=plan.repeats,
        pacing=at_once(text) if plan.urgent else pace(text, plan.intent, plan.analysis.running_distress, spent_ms),
        trace=_trace(plan, generation, source, generation_ms),
    )


def warm(entries: Sequence[Entry], embedder: Embedder) -> None:
    """Optional, at start-up: embeds the home's own themes, so that the first small talk need not wait."""
    for subject in subjects_of(entries):
        subject.closeness(subject.name, embedder)


def _trace(plan: Plan, generation: Generation, source: Source, generation_ms: int) -> dict[str, Any]:
    analysis, risk, known = plan.analysis, plan.analysis.risk, plan.analysis.meaning.known
    return {
        "emotion": analysis.emotion.value,
        "confidence": analysis.confidence,
        "distress": analysis.distress,
        "running_distress": analysis.running_distress,
        "trend": analysis.trend.value,
        "verdict": risk.verdict.value,
        "risk": {
            "tier": risk.tier.value,
            "category": risk.category.value if risk.category else None,
            "layer": risk.layer,
            "rule": risk.rule,
            "score": round(float(risk.score), 3),
        },
        "intent": plan.intent.value,
        "provenance": plan.provenance.value,
        "rule": plan.rule,
        "subtype": plan.subtype.value,
        "knowledge": {"kind": known.kind, "id": known.id} if known and known.key == plan.entry_key else None,
        "engagement": None if plan.engagement is None else plan.engagement.value,
        "frame": plan.frame_key if source is Source.BANK else "",
        "repeats": plan.repeats,
        "source": source.value,
        "attempts": generation.attempts,
        "rejected": [asdict(rejection) for rejection in generation.rejected],
        "tokens": {"input": generation.input_tokens, "output": generation.output_tokens},
        "timings_ms": {"plan": plan.spent_ms, "generation": generation_ms},
    }
