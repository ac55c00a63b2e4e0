"""What Clara would do with some messages. Nothing is stored and nobody is alerted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from django.conf import settings

from companion import configured
from companion.core import pipeline
from companion.core.bank import Entry
from companion.core.ports import LanguageModel
from companion.core.risk.tiers import Tier
from companion.core.situation import Call, Exchange, Situation
from companion.queries.situation import HISTORY_TURNS
from companion.workers import in_thought

BETWEEN_MESSAGES = timedelta(seconds=20)


@dataclass(frozen=True)
class Rehearsed:
    text: str
    hearing: pipeline.Hearing
    reply: pipeline.Reply

    def as_json(self) -> dict[str, Any]:
        risk, reply = self.hearing.risk, self.reply
        return {
            "text": self.text,
            "tier": risk.tier.value,
            "category": risk.category.value if risk.category else None,
            "verdict": risk.verdict.value,
            "emotion": self.hearing.emotion.value,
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
    embedder, done = configured.embedder(), []
    for text in messages:
        hearing = await in_thought(pipeline.listen, text, situation, embedder)
        risk, call = hearing.risk, situation.call
        if risk.tier.alerts and risk.category and (call is None or risk.tier.rank > call.tier.rank):
            situation = replace(situation, call=Call(risk.category, risk.tier, since=situation.now))
        plan = await in_thought(pipeline.plan, text, hearing, situation, entries, embedder)
        done.append(Rehearsed(text, hearing, await pipeline.answer(plan, model, settings.CLARA_LLM_DEADLINE, embedder)))
        situation = _after(done[-1], situation)
    return done


def _after(turn: Rehearsed, situation: Situation) -> Situation:
    risk, reply = turn.hearing.risk, turn.reply
    exchange = Exchange(
        at=situation.now,
        text=turn.text,
        distress=turn.hearing.distress,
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
