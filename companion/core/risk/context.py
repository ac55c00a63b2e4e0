"""What a message means after the ones before it."""

import re
from dataclasses import replace
from datetime import timedelta
from functools import cache

from companion.core.risk.answers import answer_in
from companion.core.risk.patterns import spaced, whole_words
from companion.core.situation import Exchange, Situation
from companion.core.text.language import read_toml
from companion.core.text.spelling import is_readable, normalise
from companion.core.tiers import Category, CheckAnswer, Risk, Tier

DISTRESSED = 0.5
RUN = 3
RECENT = timedelta(minutes=10)
# A broken hip or a head injury may not be felt at once.
AFTER_A_FALL = timedelta(hours=2)


def in_context(risk: Risk, text: str, situation: Situation, distress: float) -> Risk:
    risk = _after_a_fall(risk, situation)
    if situation.pending_check is None:
        return _among_recent_turns(risk, text, situation, distress)
    answer = answer_in(text)
    if _reports_trouble(risk, answer):
        return replace(risk, check_answer=CheckAnswer.YES)
    if answer is CheckAnswer.NO:
        risk = _because("no_to_check", risk, Tier.NOTE, situation.pending_check)
    elif answer is CheckAnswer.YES or situation.pending_check.tier is Tier.IMMEDIATE:
        risk = _because(f"{answer}_to_check", risk, Tier.SOON, Category.WANTS_SOMEONE)
    else:
        risk = _among_recent_turns(risk, text, situation, distress)
    return replace(risk, check_answer=answer)


def _among_recent_turns(risk: Risk, text: str, situation: Situation, distress: float) -> Risk:
    recent = _within(RECENT, situation)
    risk = _after_a_loss(risk, text, recent)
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


def _reports_trouble(risk: Risk, answer: CheckAnswer) -> bool:
    """Whether an answer is a call in itself, as "no, I can't get up" is."""
    if answer is CheckAnswer.YES and risk.category is Category.HELP:
        # "Yes, call someone" only agrees, but "yes, an ambulance" says more.
        return risk.tier.alerts and risk.layer != "classifier" and risk.rule != "help.staff"
    return risk.tier.alerts


def _after_a_fall(risk: Risk, situation: Situation) -> Risk:
    if risk.category not in (Category.PAIN, Category.UNWELL):
        return risk
    earlier = {turn.category for turn in _within(AFTER_A_FALL, situation)} | {situation.pending_check}
    if Category.FALL in earlier or (situation.call and situation.call.category is Category.FALL):
        return _because("pain_after_fall", risk, Tier.IMMEDIATE, Category.FALL)
    return risk


def _after_a_loss(risk: Risk, text: str, recent: list[Exchange]) -> Risk:
    """Glasses are mislaid and thought stolen every day, so only a valuable alerts without asking."""
    lost = [turn.text for turn in recent if turn.category is Category.LOST_ITEM]
    if risk.tier is Tier.IMMEDIATE or not lost or not _says("taken", text):
        return risk
    if _says("valuable", lost[-1]):
        return _because("taken_after_loss", risk, Tier.SOON, Category.SCAM)
    return risk if risk.tier.alerts else _because("taken_after_loss", risk, Tier.CHECK, Category.SCAM)


def _says(kind: str, text: str) -> bool:
    return _theft(kind).search(spaced(normalise(text))) is not None


@cache
def _theft(kind: str) -> re.Pattern[str]:
    return whole_words(read_toml("risk/theft.toml")[kind])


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
