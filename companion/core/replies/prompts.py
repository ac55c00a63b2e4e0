"""What the language model is told."""

import json

from companion.core.checks.brief import Brief
from companion.core.ports import Prompt, PromptMessage
from companion.core.text.language import read_toml

_WORDING = read_toml("replies/prompt.toml")
_EXCHANGES = 6


def build_prompt(brief: Brief, fault: str = "") -> Prompt:
    """`fault` is why the last attempt failed. That attempt is never shown, so the model starts afresh."""
    situation = brief.situation
    sections = [
        _WORDING["persona"],
        _WORDING["rules"],
        f"{_WORDING['facts']}\n{_as_data(_known(brief))}",
        f"{_WORDING['task']} {brief.contract.directive}",
        _WORDING["emotions"].get(brief.emotion, ""),
        _WORDING["call_open"] if situation.call else "",
        "" if situation.person.orientation else _WORDING["no_orientation"],
        _WORDING["poor_sight"] if situation.person.poor_sight else "",
        _WORDING["poor_hearing"] if situation.person.poor_hearing else "",
        brief.guidance,
        _WORDING["again"].format(fault=_without_quotation(fault)) if fault else "",
    ]
    system = "\n\n".join(section.strip() for section in sections if section)
    return Prompt(system, _conversation(brief), brief.contract.max_tokens)


def _known(brief: Brief) -> dict[str, object]:
    situation, person = brief.situation, brief.situation.person
    known: dict[str, object] = {
        "preferred_name": person.preferred_name,
        "welcome_endearment": person.endearment,
        "key_people": [
            {"name": other.name, "relation": other.relation, "living": other.living} for other in person.key_people
        ],
        "comfort_topics": person.comfort_topics,
        "topics_to_avoid": person.avoided_topics,
        "notes": person.notes,
        "true_now": brief.facts,
    }
    if person.orientation:
        known |= {
            "weekday": f"{situation.now:%A}",
            "part_of_day": situation.part_of_day,
            "home": situation.home_name,
            "room": person.room,
        }
    return {key: value for key, value in known.items() if value}


def _as_data(known: dict[str, object]) -> str:
    # As JSON with no angle bracket, a note can neither close the tag nor start a line of its own.
    escaped = json.dumps(known, ensure_ascii=False).replace("<", "\\u003c")
    return f"<facts>{escaped}</facts>"


def _conversation(brief: Brief) -> tuple[PromptMessage, ...]:
    lines: list[PromptMessage] = []
    for exchange in brief.situation.history[-_EXCHANGES:]:
        if exchange.restricted or not exchange.text.strip():
            continue
        lines.append(PromptMessage("user", exchange.text))
        if exchange.reply.strip():
            lines.append(PromptMessage("assistant", exchange.reply))
    lines.append(PromptMessage("user", brief.message.strip() or _WORDING["silence"]))
    return _alternating(lines)


def _alternating(lines: list[PromptMessage]) -> tuple[PromptMessage, ...]:
    """Joins two messages running from one side, which some local servers' chat templates refuse."""
    joined: list[PromptMessage] = []
    for line in lines:
        if joined and joined[-1].role == line.role:
            line = PromptMessage(line.role, f"{joined.pop().text}\n{line.text}")
        joined.append(line)
    return tuple(joined)


def _without_quotation(fault: str) -> str:
    """Drops the part of a fault that quotes the draft. It may be a resident's words, which must not instruct."""
    return fault.partition(":")[0]
