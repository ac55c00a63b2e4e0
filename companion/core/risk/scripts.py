"""What Clara says about a risk, in fixed words."""

from functools import cache
from typing import Any

from companion.core.risk.status import reply_in, status_is_news, status_said_to
from companion.core.situation import Call, Situation
from companion.core.text.language import read_toml
from companion.core.text.utterance import read
from companion.core.tiers import HELP_BUTTON, SAFEGUARDING, CallStatus, Category, Risk, Tier

_WITH_CRISIS_LINE = (Category.SELF_HARM, Category.DEATH_WISH)


def script(risk: Risk, text: str, situation: Situation) -> str:
    """The whole reply to an alert, to a `check`, or to a no after a check."""
    wording, call = _wording(), situation.call
    if risk.tier is Tier.CHECK:
        return _freshest(wording["check"], situation)
    if risk.tier.alerts and risk.category:
        call = call or Call(risk.category, risk.tier, since=situation.now)
        if translated := reply_in(risk.language, call, situation):
            return translated
        category = Category.HELP if risk.category in SAFEGUARDING else risk.category
        parts = [_freshest(wording["lines"][category], situation)]
    elif call and call.status is not CallStatus.ATTENDED:
        parts = [_freshest(wording["declined_while_calling"], situation)]
    else:
        return _freshest(wording["declined"], situation)
    # Pressing Help again is a way of asking whether anyone is coming.
    if status_is_news(call, situation) or read(text).asks or risk.layer == HELP_BUTTON.layer:
        parts.append(status_said_to(text, call, situation))
    crisis_line = situation.crisis_line.strip().rstrip(".")
    if crisis_line and risk.category in _WITH_CRISIS_LINE and not risk.is_suspicion:
        parts.append(wording["crisis"].format(crisis_line=crisis_line))
    return " ".join(parts)


def _freshest(variants: list[str], situation: Situation) -> str:
    """The variant that has gone longest unsaid."""
    name = situation.person.preferred_name.strip()
    lines = [variant.format(name=f", {name}" if name else "") for variant in variants]

    def last_said(line: str) -> int:
        return max((at for at, turn in enumerate(situation.history) if line in turn.reply), default=-1)

    return min(lines, key=last_said)


@cache
def _wording() -> dict[str, Any]:
    return read_toml("risk/scripts.toml")
