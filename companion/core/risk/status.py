"""The status line: what may truly be said of a call, and what the resident can do meanwhile."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from companion.core.situation import Call, Situation
from companion.core.text.language import read_toml
from companion.core.text.utterance import phrase, read
from companion.core.tiers import CallStatus, Tier


def status_line(status: CallStatus, carer: str = "", *, urgent: bool = True, bell: bool = True) -> str:
    """`urgent` allows the advice to call out, and `bell` the advice to press the call bell."""
    advice = ""
    if status is CallStatus.CALLING and bell:
        advice = "bell_too"
    elif status is CallStatus.UNREACHED:
        advice = ("bell_or_voice" if urgent else "bell") if bell else ("voice" if urgent else "neither")
    return f"{_state(status, carer)} {_wording()['advice'][advice]}" if advice else _state(status, carer)


def status_said_to(text: str, call: Call, situation: Situation) -> str:
    """The line for a reply to `text`, which may itself be what rules the bell out."""
    bell = bell_is_usable(situation.person.can_use_bell, (text, *(turn.text for turn in situation.history)))
    return status_line(call.status, call.carer, urgent=call.tier is Tier.IMMEDIATE, bell=bell)


def reply_in(language: str, call: Call, situation: Situation) -> str:
    """The whole reply to a call in another language, or nothing if Clara has no words in it."""
    if not (wording := _other_languages().get(language)):
        return ""
    nobody_has_it = call.status in (CallStatus.CALLING, CallStatus.UNREACHED)
    bell = wording["bell"] if nobody_has_it and situation.person.can_use_bell else ""
    return " ".join(filter(None, (wording["heard"], wording.get(call.status), bell)))


def status_is_news(call: Call, situation: Situation) -> bool:
    """False once Clara has told them this. The page goes on showing it, and hearing it in every reply is alarming."""
    state = _state(call.status, call.carer)
    return not any(state in turn.reply for turn in situation.history if not call.since or turn.at >= call.since)


def bell_is_usable(staff_say_so: bool, messages: Iterable[str]) -> bool:
    return staff_say_so and not any(map(_rules_out_the_bell, messages))


@lru_cache(maxsize=4096)
def _rules_out_the_bell(text: str) -> bool:
    words = read(text).plain
    return bool(_bell("names").search(words) and _bell("trouble").search(words))


def _state(status: CallStatus, carer: str) -> str:
    unnamed = status is CallStatus.COMING and not carer.strip()
    line: str = _wording()["status"]["coming_unnamed" if unnamed else status]
    return line.format(carer=carer.strip())


@cache
def _bell(kind: str) -> re.Pattern[str]:
    return phrase(_wording()["bell"][kind])


@cache
def _other_languages() -> dict[str, dict[str, str]]:
    return read_toml("risk/other_languages.toml")


@cache
def _wording() -> dict[str, Any]:
    return read_toml("risk/scripts.toml")
