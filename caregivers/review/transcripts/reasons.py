"""Why Clara said something, in plain words, from the turn's stored trace."""

from typing import Any

from caregivers.portal.decisions import WHY_HARMLESS
from companion.core.subtypes import Subtype
from companion.models import Turn
from companion.models.fields import alert_categories, categories

_NEEDS = {
    "reassurance": "needing reassurance",
    "grounding": "wanting to know where, when or who they are",
    "calming_story": "wanting a story",
    "emotional_validation": "needing a feeling to be heard",
    "gentle_redirect": "asking for something that she cannot answer or do",
    "companionship": "wanting company",
    "memory_recall": "asking about their own life",
}
_GROUNDS = {
    "pattern_match": "She went by their wording.",
    "emotion_inferred": "She went by how they sounded.",
    "meaning_match": "She went by its likeness in meaning to examples that she knows.",
    "default": "Nothing pointed to a particular need.",
}
_RISKS = {
    "immediate": "She called staff at once",
    "soon": "She asked staff to come soon",
    "check": "She was unsure, and asked whether to call someone",
    "note": "She called nobody, and left a note for the handover",
}
# Whatever none of these decided, a trained model did.
_BY_MEANING = "She went by the meaning of their words."
_LAYERS = {
    "button": "They pressed the Help button.",
    "rule": "Their words matched a safety rule.",
    "home_phrase": "Their words matched one of this home's own phrases.",
    "context": "This followed from what was said just before.",
    "intent": "Staff are told of messages on this subject.",
}
_SOURCES = {
    "script": "The words are a fixed safety script. No language model was used.",
    "bank": "The words come from the bank of prepared replies.",
    "model": "A language model wrote the words, and they passed Clara's checks.",
}
_KNOWLEDGE = {
    "answer": "The words come from an answer that staff approved.",
    "memory": "The words come from a memory that staff approved.",
}
_TRENDS = {"rising": "Their distress had been rising.", "falling": "Their distress had been easing."}


def reasons_for(reply: Turn) -> list[str]:
    """Says only what the trace holds, so an old or foreign trace gives fewer lines and no wrong ones."""
    trace = reply.trace
    lines = [
        _feeling(trace),
        _risk(trace.get("risk") or {}),
        "" if reply.source == "script" else _need(reply),
        _repeats(reply.repeats),
        f"The aim was: {_spaced(trace['strategy'])}." if trace.get("strategy") else "",
        *(_rejection(rejected) for rejected in trace.get("rejected") or ()),
        _source(reply),
    ]
    return [line for line in lines if line] or ["No reasons were recorded for this reply."]


def _feeling(trace: dict[str, Any]) -> str:
    emotion = trace.get("emotion")
    if not emotion:
        return ""
    heard = "She heard no particular feeling." if emotion == "neutral" else f"They sounded {emotion}."
    return f"{heard} {_TRENDS.get(trace.get('trend', ''), '')}".strip()


def _risk(risk: dict[str, Any]) -> str:
    if not risk:
        return ""
    if risk.get("tier") not in _RISKS:
        return f"She heard no sign of danger. {WHY_HARMLESS.get(risk.get('rule', ''), '')}".strip()
    # What she only suspected is not a finding, so it is not named.
    suspected = risk["tier"] in ("check", "note") and risk.get("category") in dict(alert_categories())
    label = "" if suspected else dict(categories()).get(risk.get("category") or "")
    about = f" ({label.lower()})" if label else ""
    grounds = _LAYERS.get(risk["layer"], _BY_MEANING) if risk.get("layer") else ""
    return f"{_RISKS[risk['tier']]}{about}. {grounds}".strip()


def _need(reply: Turn) -> str:
    if reply.intent not in _NEEDS:
        return ""
    about = f" ({_spaced(reply.subtype)})" if reply.subtype not in ("", Subtype.GENERAL) else ""
    grounds = _GROUNDS.get(reply.trace.get("provenance", ""), "")
    return f"She understood them as {_NEEDS[reply.intent]}{about}. {grounds}".strip()


def _repeats(count: int) -> str:
    times = {1: "once", 2: "twice"}.get(count, f"{count} times")
    return f"They had said much the same {times} before. Clara never points that out." if count else ""


def _rejection(rejected: dict[str, str]) -> str:
    if rejected.get("text"):
        return f"A draft was held back, and never shown to them: “{rejected['text']}” Reason: {rejected['reason']}."
    return f"One try came to nothing: {rejected['reason']}."


def _source(reply: Turn) -> str:
    known = reply.trace.get("knowledge") or {}
    if known and reply.source != "model":
        return _KNOWLEDGE.get(known["kind"], "The words come from what staff approved for this resident.")
    return _SOURCES.get(reply.source, "")


def _spaced(name: str) -> str:
    return name.replace("_", " ")
