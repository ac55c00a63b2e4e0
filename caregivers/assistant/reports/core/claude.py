"""A language model's part in planning, drafting and judging. None means that the rules must do it."""

import asyncio
import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from caregivers.assistant.reports.core import digest, planner, rewording
from caregivers.assistant.reports.core.artifacts import Charter, Claim, Draft, Fault, Kind, Step, Verdict, Work
from caregivers.assistant.reports.core.phrases import PROMPTS, STEPS
from companion.core.ports import LanguageModel, ModelError, Prompt, PromptMessage
from companion.core.text.plain import storable

T = TypeVar("T")
DEADLINE_SECONDS = 40
_MOST_TO_REWORD, _MOST_TO_JUDGE = 30, 150
_FENCE = re.compile(r"\A```(?:json)?|```\Z")


class Unreachable(Exception):
    """The service did not answer. It is not asked again for this report."""


@dataclass(frozen=True)
class _Plan:
    steps: list[Step]


@dataclass(frozen=True)
class _Wording:
    sentences: list[rewording.Sentence]


@dataclass(frozen=True)
class _Objection:
    note: str
    key: str = ""


@dataclass(frozen=True)
class _Judgement:
    verdict: Verdict
    faults: tuple[_Objection, ...] = ()


def plan(model: LanguageModel, charter: Charter, notes: Sequence[Fault]) -> list[Step] | None:
    material = {
        "charter": _brief(charter),
        "retrievals": {name: STEPS[name]["purpose"].replace("{on}", "") for name in planner.allowed(charter)},
        "needed": [{"retrieval": step.retrieval, "topic": step.topic} for step in planner.required(charter)],
        "edit_notes": [fault.note for fault in notes],
    }
    answer = _ask(model, "plan", material, _Plan)
    if not answer or not 0 < len(answer.steps) <= 100:
        return None
    return [Step(**{name: _short(text) for name, text in asdict(step).items()}) for step in answer.steps]


def reword(model: LanguageModel, work: Work, draft: Draft) -> tuple[Claim, ...] | None:
    facts = [claim for claim in draft.claims if not claim.inferred]
    # Timelines and open alerts are read at a glance, and keep their fixed form.
    if not 0 < len(facts) <= _MOST_TO_REWORD or draft.step.retrieval in ("timeline", "open_alerts", "guidance"):
        return ()
    material = {
        "charter": _brief(work.charter),
        "written_so_far": digest.render(work.digest),
        "facts": [{"key": fact.key, "group": rewording.group_of(fact), "text": fact.text} for fact in facts],
    }
    answer = _ask(model, "draft", material, _Wording)
    verified = rewording.verified(answer.sentences, facts) if answer else None
    return (*verified, *(claim for claim in draft.claims if claim.inferred)) if verified else None


def judge(model: LanguageModel, work: Work) -> tuple[Verdict, list[Fault]] | None:
    claims = {claim.key: claim for claim in work.claims[:_MOST_TO_JUDGE]}
    report = [
        {"key": key, "heading": claim.heading, "text": claim.text, "quotes": [one.quote for one in claim.evidence[:4]]}
        for key, claim in claims.items()
    ]
    answer = _ask(model, "judge", {"charter": _brief(work.charter), "report": report}, _Judgement)
    if not answer or answer.verdict is Verdict.PUBLISH:
        return (Verdict.PUBLISH, []) if answer else None
    faults = [Fault("model", _short(one.note), one.key if one.key in claims else "") for one in answer.faults[:10]]
    # It may send back its own sentences, but not strike out a record, nor refuse a routine report.
    if answer.verdict is Verdict.REPAIR:
        faults = [fault for fault in faults if fault.at and claims[fault.at].by_model]
    elif answer.verdict is Verdict.INSUFFICIENT and work.charter.kind is not Kind.FREE:
        return None
    else:
        faults = [replace(fault, at="") for fault in faults]
    return (answer.verdict, faults) if faults else None


def _brief(charter: Charter) -> dict[str, Any]:
    names = ("kind", "goal", "audience", "who", "period", "constraints")
    brief = {name: getattr(charter, name) for name in names}
    # A request is for staff's eyes ("leave out the arrears"), and a model could repeat it to the family.
    return brief if charter.kind is Kind.FAMILY else {"request": charter.request.text, **brief}


def _short(text: str) -> str:
    return " ".join(storable(text).split())[:240]


def _ask(model: LanguageModel, task: str, material: dict[str, Any], shape: type[T]) -> T | None:
    line = PromptMessage("user", json.dumps(material, ensure_ascii=False))
    prompt = Prompt(f"{PROMPTS['all']}\n\n{PROMPTS[task]}", (line,), max_tokens=4000)
    try:
        draft = asyncio.run(asyncio.wait_for(model.write(prompt), DEADLINE_SECONDS))
        return TypeAdapter(shape).validate_json(_FENCE.sub("", draft.text.strip())) if draft.finished else None
    except (ModelError, TimeoutError) as error:
        raise Unreachable from error
    except ValidationError:
        return None
