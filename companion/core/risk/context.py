"""What a message means after the ones before it."""

from dataclasses import replace
from datetime import timedelta

from companion.core.situation import Exchange, Situation
from companion.core.text.spelling import is_readable
from companion.core.tiers import Category, CheckAnswer, Risk, Tier

DISTRESSED = 0.5
RUN = 3
RECENT = timedelta(minutes=10)
# A broken hip or a head injury may not be felt at once.
AFTER_A_FALL = timedelta(hours=2)


def in_context(risk: Risk, text: str, answer: CheckAnswer, situation: Situation, distress: float) -> Risk:
    """`answer` is what the message means if a check is waiting."""
    risk = _after_a_fall(risk, situation)
    if situation.pending_check is None:
        return _among_recent_turns(risk, text, situation, distress)
    # An answer may be a call in itself, as "no, I can't get up" is. "Yes, get somebody" only agrees.
    if risk.tier.alerts and risk.category is not Category.WANTS_SOMEONE:
        return replace(risk, check_answer=CheckAnswer.YES)
    if risk.tier.alerts:
        answer = CheckAnswer.YES
    if answer is CheckAnswer.NO:
        risk = _because("no_to_check", risk, Tier.NOTE, situation.pending_check)
    elif answer is CheckAnswer.YES or situation.pending_check.tier is Tier.IMMEDIATE:
        risk = _because(f"{answer}_to_check", risk, Tier.SOON, Category.WANTS_SOMEONE)
    else:
        risk = _among_recent_turns(risk, text, situation, distress)
    return replace(risk, check_answer=answer)


def _among_recent_turns(risk: Risk, text: str, situation: Situation, distress: float) -> Risk:
    recent = _within(RECENT, situation)
    if risk.tier.alerts:
        return risk
    if distress >= DISTRESSED and sum(turn.distress >= DISTRESSED for turn in recent) >= RUN - 1:
        return _because("three_distressed_turns", risk, Tier.SOON, Category.DISTRESS)
    if risk.tier is not Tier.CHECK and _unreadable_run(text, recent):
        risk = _because("unreadable_run", risk, Tier.CHECK, Category.HELP)
    asked = _already_asked(situation) | {situation.pending_check}
    if situation.call:
        asked.add(situation.call.category)
    if risk.tier is Tier.CHECK and risk.category in asked:
        return replace(risk, tier=Tier.NOTE, rule=f"{risk.rule} (already asked)")
    return risk


def _after_a_fall(risk: Risk, situation: Situation) -> Risk:
    if risk.category not in (Category.PAIN, Category.UNWELL) or not risk.tier.alerts:
        return risk
    earlier = {turn.category for turn in _within(AFTER_A_FALL, situation)} | {situation.pending_check}
    if Category.FALL in earlier or (situation.call and situation.call.category is Category.FALL):
        return _because("pain_after_fall", risk, Tier.IMMEDIATE, Category.FALL)
    return risk


def _already_asked(situation: Situation) -> set[Category | None]:
    """A check that was talked past is stored as a note. So is a repeat, which must not put off asking again."""
    until: dict[Category | None, float] = {}
    for turn in situation.history:
        at = turn.at.timestamp()
        if turn.tier is Tier.CHECK or (turn.tier is Tier.NOTE and at > until.get(turn.category, 0)):
            until[turn.category] = at + RECENT.total_seconds()
    return {category for category, end in until.items() if end >= situation.now.timestamp()}


def _unreadable_run(text: str, recent: list[Exchange]) -> bool:
    run = [*(turn.text for turn in recent[1 - RUN :]), text]
    return len(run) == RUN and not any(map(is_readable, run))


def _within(period: timedelta, situation: Situation) -> list[Exchange]:
    # Timestamps, because subtracting local times goes wrong when the clocks change.
    since = situation.now.timestamp() - period.total_seconds()
    return [turn for turn in situation.history if turn.at.timestamp() >= since]


def _because(rule: str, risk: Risk, tier: Tier, category: Category) -> Risk:
    return replace(risk, tier=tier, category=category, layer="context", rule=rule, score=1.0)
