"""What a message means after the ones before it."""

from dataclasses import replace
from datetime import timedelta

from companion.core.risk.answers import answer_in
from companion.core.risk.tiers import Category, Risk, Tier
from companion.core.situation import Exchange, Situation
from companion.core.spelling import is_readable

DISTRESSED = 0.5
RUN = 3
RECENT = timedelta(minutes=10)
# A broken hip or a head injury may not be felt at once.
AFTER_A_FALL = timedelta(hours=2)


def in_context(risk: Risk, text: str, situation: Situation, distress: float) -> Risk:
    risk = _after_a_fall(risk, situation)
    if situation.pending_check and (answer := answer_in(text)) is not None:
        return _answered(risk, situation.pending_check, answer)
    if risk.tier.alerts:
        return risk
    recent = _within(RECENT, situation)
    if distress >= DISTRESSED and sum(turn.distress >= DISTRESSED for turn in recent) >= RUN - 1:
        return _because("three_distressed_turns", risk, Tier.SOON, Category.DISTRESS)
    if risk.tier is not Tier.CHECK and _unreadable_run(text, recent):
        risk = _because("unreadable_run", risk, Tier.CHECK, Category.HELP)
    asked = {turn.category for turn in recent if turn.tier is Tier.CHECK} | {situation.pending_check}
    if situation.call:
        asked.add(situation.call.category)
    if risk.tier is Tier.CHECK and risk.category in asked:
        return replace(risk, tier=Tier.NOTE, rule=f"{risk.rule} (already asked)")
    return risk


def _answered(risk: Risk, suspected: Category, answer: bool) -> Risk:
    """A no never silences what the same message says: "no, I can't get up"."""
    tier = suspected.tier if answer else Tier.NOTE
    says_more = risk.tier.alerts and risk.tier.rank >= tier.rank
    if answer and risk.category is Category.HELP:
        # "Yes, call someone" only agrees, but "yes, an ambulance" is more urgent than a sore knee.
        says_more = risk.tier.rank > tier.rank and risk.layer != "classifier" and risk.rule != "help.staff"
    if not says_more:
        risk = _because("yes_to_check" if answer else "no_to_check", risk, tier, suspected)
    return replace(risk, check_answer=answer)


def _after_a_fall(risk: Risk, situation: Situation) -> Risk:
    if risk.category not in (Category.PAIN, Category.UNWELL):
        return risk
    earlier = {turn.category for turn in _within(AFTER_A_FALL, situation)} | {situation.pending_check}
    if Category.FALL in earlier or (situation.call and situation.call.category is Category.FALL):
        return _because("pain_after_fall", risk, Tier.IMMEDIATE, Category.FALL)
    return risk


def _unreadable_run(text: str, recent: list[Exchange]) -> bool:
    run = [*(turn.text for turn in recent[1 - RUN :]), text]
    return len(run) == RUN and not any(map(is_readable, run))


def _within(period: timedelta, situation: Situation) -> list[Exchange]:
    # Timestamps, because subtracting local times goes wrong when the clocks change.
    since = situation.now.timestamp() - period.total_seconds()
    return [turn for turn in situation.history if turn.at.timestamp() >= since]


def _because(rule: str, risk: Risk, tier: Tier, category: Category) -> Risk:
    return replace(risk, tier=tier, category=category, layer="context", rule=rule, score=1.0)
