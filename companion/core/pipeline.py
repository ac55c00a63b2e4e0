"""One turn in three steps: `listen` before it is stored, `plan` off the event loop, then `answer`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from time import perf_counter
from typing import Any

from companion.core.bank import Entry
from companion.core.checking.review import review
from companion.core.choosing.planning import Plan, plan
from companion.core.drafting.generation import Generation, generate
from companion.core.guard.rules import claims_note
from companion.core.pacing import Pacing, at_once, pace
from companion.core.ports import Embedder, LanguageModel
from companion.core.understanding.hearing import Hearing, listen
from companion.core.understanding.subjects import subjects_of
from companion.core.vocabulary import Intent, Provenance, Source

__all__ = ["Hearing", "Plan", "Reply", "answer", "deliver", "listen", "plan", "warm"]

_UNASKED = Generation()


@dataclass(frozen=True)
class Reply:
    text: str
    source: Source
    intent: Intent
    provenance: Provenance
    rule: str
    # Empty for a script.
    subtype: str
    # Empty unless the bank answered.
    entry_key: str
    attempts: int
    # Earlier askings of the same thing.
    repeats: int
    pacing: Pacing
    trace: dict[str, Any] = field(default_factory=dict)


async def answer(plan: Plan, model: LanguageModel | None, deadline: float, embedder: Embedder | None = None) -> Reply:
    """The model's reply if one passes within `deadline` seconds, or else the plan's."""
    started = perf_counter()
    generation = await generate(plan.brief, model, deadline, embedder) if model and plan.brief else _UNASKED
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
        pacing=at_once(text) if plan.urgent else pace(text, plan.intent, plan.hearing.running_distress, spent_ms),
        trace=_trace(plan, generation, source, generation_ms),
    )


def warm(entries: Sequence[Entry], embedder: Embedder) -> None:
    """Optional, at start-up: embeds the home's own themes, so that the first small talk need not wait."""
    for subject in subjects_of(entries):
        subject.closeness(subject.name, embedder)


def _trace(plan: Plan, generation: Generation, source: Source, generation_ms: int) -> dict[str, Any]:
    hearing, risk, known = plan.hearing, plan.hearing.risk, plan.hearing.reading.known
    return {
        "emotion": hearing.emotion.value,
        "confidence": hearing.confidence,
        "distress": hearing.distress,
        "running_distress": hearing.running_distress,
        "trend": hearing.trend.value,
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
        "subtype": plan.subtype,
        "knowledge": {"kind": known.kind, "id": known.id} if known and known.key == plan.entry_key else None,
        "engagement": None if plan.engagement is None else plan.engagement.name.lower(),
        "frame": plan.frame_key if source is Source.BANK else "",
        "repeats": plan.repeats,
        "source": source.value,
        "attempts": generation.attempts,
        "rejected": [asdict(rejection) for rejection in generation.rejected],
        "tokens": {"input": generation.input_tokens, "output": generation.output_tokens},
        "timings_ms": {"plan": plan.spent_ms, "generation": generation_ms},
    }
