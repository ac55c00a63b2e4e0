"""What Clara would do with some messages. Nothing is stored and nobody is alerted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from django.conf import settings

from companion.core import pipeline
from companion.core.entry import Entry
from companion.core.ports import LanguageModel
from companion.core.replies import planning
from companion.core.situation import Call, Exchange, Situation
from companion.core.tiers import Tier
from companion.core.understanding.analysis import Analysis
from companion.knowledge.situation import HISTORY_TURNS
from companion.runtime import configured
from companion.runtime.threads import run_model

BETWEEN_MESSAGES = timedelta(seconds=20)


@dataclass(frozen=True)
class Rehearsed:
    text: str
    analysis: Analysis
    reply: pipeline.Reply

    def as_json(self) -> dict[str, Any]:
        risk, reply = self.analysis.risk, self.reply
        return {
            "text": self.text,
            "tier": risk.tier.value,
            "category": risk.category.value if risk.category else None,
            "verdict": risk.verdict.value,
            "emotion": self.analysis.emotion.value,
            "intent": reply.intent.value,
            "subtype": reply.subtype,
            "provenance": reply.provenance.value,
            "rule": reply.rule,
            "check_answer": risk.check_answer,
            "reply": reply.text,
            "source": reply.source.value,
            "attempts": reply.attempts,
            "pacing": reply.pacing.as_json(),
            "trace": reply.trace,
        }


async def rehearse(
    messages: Sequence[str], situation: Situation, entries: Sequence[Entry], model: LanguageModel | None
) -> list[Rehearsed]:
    hearing, embedder, done = configured.hearing(), configured.embedder(), []
    for text in messages:
        analysis = await run_model(pipeline.analyse, text, situation, hearing, embedder)
        risk, call = analysis.risk, situation.call
        if risk.tier.alerts and risk.category and (call is None or risk.tier.rank > call.tier.rank):
            situation = replace(situation, call=Call(risk.category, risk.tier, since=situation.now))
        plan = await run_model(planning.plan, text, analysis, situation, entries, embedder)
        done.append(Rehearsed(text, analysis, await pipeline.answer(plan, model, settings.CLARA_LLM_DEADLINE, hearing)))
        situation = _after(done[-1], situation)
    return done


def _after(turn: Rehearsed, situation: Situation) -> Situation:
    risk, reply = turn.analysis.risk, turn.reply
    exchange = Exchange(
        at=situation.now,
        text=turn.text,
        distress=turn.analysis.distress,
        tier=risk.tier,
        category=risk.category,
        reply=reply.text,
        intent=reply.intent,
        subtype=reply.subtype,
        entry_key=reply.entry_key,
        restricted=risk.is_disclosure or any(earlier.restricted for earlier in situation.history),
    )
    return replace(
        situation,
        now=situation.now + BETWEEN_MESSAGES,
        history=(*situation.history, exchange)[-HISTORY_TURNS:],
        pending_check=risk.category if risk.tier == Tier.CHECK else None,
    )
