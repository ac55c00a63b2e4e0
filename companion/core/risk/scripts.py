"""What Clara says about a risk: fixed words, and a status line that is true."""

from functools import cache
from typing import Any

from companion.core.language import read_toml
from companion.core.risk.tiers import SAFEGUARDING, CallStatus, Category, Risk, Tier
from companion.core.situation import Situation

_WITH_CRISIS_LINE = (Category.SELF_HARM, Category.DEATH_WISH)


def script(risk: Risk, situation: Situation) -> str:
    """The whole reply to an alert, to a `check`, or to a no after a check."""
    wording, call = _wording(), situation.call
    status = status_line(call.status, call.carer) if call else status_line(CallStatus.CALLING)
    if risk.tier is Tier.CHECK:
        return _freshest(wording["check"], situation)
    if risk.tier.alerts:
        category = Category.HELP if risk.category in SAFEGUARDING else risk.category
        parts = [_freshest(wording["lines"].get(category, wording["lines"][Category.HELP]), situation), status]
    elif call and call.status is not CallStatus.ATTENDED:
        parts = [_freshest(wording["declined_while_calling"], situation), status]
    else:
        parts = [_freshest(wording["declined"], situation)]
    if risk.category in _WITH_CRISIS_LINE and (crisis_line := situation.crisis_line.strip().rstrip(".")):
        parts.append(wording["crisis"].format(crisis_line=crisis_line))
    return " ".join(parts)


def status_line(status: CallStatus, carer: str = "") -> str:
    unnamed = status == CallStatus.COMING and not carer.strip()
    line: str = _wording()["status"]["coming_unnamed" if unnamed else status]
    return line.format(carer=carer.strip())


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
