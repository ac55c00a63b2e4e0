"""What a language model adds. Each step has a deadline, and leaves things as they were if it fails."""

import asyncio
import json
import logging
import re
from dataclasses import replace
from typing import Any

from companion.core.ports import Embedder, HearingModel, LanguageModel, Prompt, PromptMessage
from companion.core.replies.generation import Generation, generate
from companion.core.text.language import read_toml
from companion.core.text.phrasing import clauses
from companion.core.text.plain import sentences
from companion.core.text.wording import read
from moderator.core.assessments import Assessment, Hook
from moderator.core.checking import Checker, brief_for
from moderator.core.hooks import HOOKS_A_TURN, preferred
from moderator.core.moves import Move
from moderator.core.state import Circle
from moderator.core.vocabulary import HookType, Strategy
from moderator.core.voice import Voice, plain

logger = logging.getLogger(__name__)

_WORDING = read_toml("data/en/model.toml", beside=__file__)
_INFLATED = re.compile(_WORDING["inflated"], re.IGNORECASE)
# These must be said exactly, or answer words that go to no model.
_AS_WRITTEN = (Strategy.WAIT, Strategy.SAFETY, Strategy.COMFORT_PIVOT, Strategy.OPENING)
_MAX_CHARACTERS, _MAX_SPAN, _MAX_TOKENS = 2000, 200, 400


async def improve(
    circle: Circle,
    move: Move,
    model: LanguageModel,
    deadline: float,
    embedder: Embedder | None = None,
    hearing: HearingModel | None = None,
) -> Generation:
    """Better words for the same move. If the result has no `text`, say `move.text`. Raises only cancellation."""
    last = circle.lines[-1] if circle.lines else None
    if move.strategy in _AS_WRITTEN or (last and last.assessment and last.assessment.private):
        return Generation()
    checker, voice = Checker(circle, embedder), Voice(circle)
    heard = last.text[:_MAX_CHARACTERS] if last and last.assessment and checker.allows(last.text) else ""
    brief = brief_for(circle, move.strategy, (move.text,))
    guidance = _WORDING["companion"] if move.speaker else ""
    brief = replace(brief, situation=replace(brief.situation, history=()), message=heard, guidance=guidance)
    result = await generate(brief, model, deadline, hearing)
    if result.text and (fault := _strays(result.text, move, voice, checker)):
        return replace(result.rejecting(result.text, fault), text=None)
    return result


def _strays(text: str, move: Move, voice: Voice, checker: Checker) -> str | None:
    if not plain(text).endswith(plain(move.question)) if move.question else "?" in text:
        return "changes the question"
    names = (voice.name(member.key) for member in voice.circle.members)
    if any(plain(name) in plain(move.text) and plain(name) not in plain(text) for name in names):
        return "leaves out a name"
    if any(not read(phrase).stems <= read(text).stems for _, phrase in move.hooks_used):
        return "leaves out a detail"
    if _INFLATED.search(text):
        return "gushes, or sounds like therapy"
    if not all(checker.allows(sentence) for sentence in sentences(text) if sentence not in move.text):
        return "touches a topic that a member avoids"
    return None


async def reassess(text: str, assessment: Assessment, model: LanguageModel, deadline: float) -> Assessment:
    """The model's scores and hooks. It can add a worry but never clear one, and a hook must be the resident's words."""
    if assessment.private or assessment.concern == "choice":
        return assessment
    prompt = Prompt(_WORDING["assess"], (PromptMessage("user", json.dumps(text[:_MAX_CHARACTERS])),), _MAX_TOKENS)
    try:
        async with asyncio.timeout(deadline):
            draft = await model.write(prompt)
        found = json.loads(draft.text[draft.text.index("{") : draft.text.rindex("}") + 1])
        return _merged(text, assessment, found) if draft.finished else assessment
    except Exception as error:
        # Only the type: an exception's message could hold a resident's words.
        logger.warning("Scoring a turn with the model failed with %s", type(error).__name__)
        return assessment


def _merged(text: str, assessment: Assessment, found: dict[str, Any]) -> Assessment:
    before = assessment.engagement
    engagement = replace(
        before,
        emotional_engagement=_score(found["emotional_engagement"]),
        clarity=_score(found["clarity"]),
        has_confusion=before.has_confusion or found.get("confusion") is True,
        has_distress=found.get("distress") is True,
    )
    if engagement.has_distress or assessment.concern == "hard_times":
        return replace(assessment, engagement=engagement, hooks=())
    hooks = list(assessment.hooks)
    for row in found.get("hooks", ())[:HOOKS_A_TURN]:
        span = row["quote"].strip()
        new = span in text and not any(span in hook.content or hook.content in span for hook in hooks)
        if new and 0 < len(span) <= _MAX_SPAN and row["type"] in list(HookType):
            hooks.append(_hook(HookType(row["type"]), span, row.get("thing"), text))
    return replace(assessment, engagement=engagement, hooks=tuple(preferred(hooks)[:HOOKS_A_TURN]))


def _hook(kind: HookType, span: str, thing: object, text: str) -> Hook:
    """The model may vouch for a noun that Clara's lists lack, if it was plainly stated."""
    named = isinstance(thing, str) and re.fullmatch(r"[a-z]{3,20}(?: [a-z]{3,20})?", thing) and thing in span
    stated = named and any(f" {thing} " in plain(clause.span) for clause in clauses(text))
    return Hook(kind, span, f"the {thing}", sort="thing") if stated else Hook(kind, span)


def _score(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise ValueError("not a score")
    return float(value)
