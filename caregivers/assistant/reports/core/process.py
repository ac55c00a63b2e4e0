"""The stages in order. Each call does one, so that its artifact can be stored before the next begins."""

from collections.abc import Callable
from dataclasses import replace

from caregivers.assistant.reports.core import claude, composition, consolidator, digest, executor, planner
from caregivers.assistant.reports.core.artifacts import Critique, Digest, Fault, Outcome, Stage, Verdict, Work
from caregivers.assistant.reports.core.critic import criticise
from caregivers.assistant.reports.core.judge import judge
from caregivers.assistant.reports.core.records import Records
from caregivers.assistant.reports.core.repair import repair
from companion.core.ports import LanguageModel

MOST_LOOPS = 2
# A model plans twice at most; the rules then plan, and may be sent back once.
MODEL_PLANS, MOST_PLANS = 2, 4
CRITIC, JUDGE, MODEL_JUDGE, MODEL = "Critic", "Judge", "Judge (language model)", "Language model"
APPROVED, REJECTED, SET_ASIDE, UNREACHABLE = "approved", "rejected", "set_aside", "unreachable"
Model = LanguageModel | None


def begin(work: Work) -> Work:
    return replace(work, stage=Stage.DONE, outcome=Outcome.NEEDS_CLARIFICATION) if work.charter.questions else work


def advance(work: Work, records: Records, model: Model = None) -> Work:
    if any(critique.verdict == UNREACHABLE for critique in work.critiques):
        model = None
    try:
        return _STAGES[work.stage](work, records, model)
    except claude.Unreachable:
        fault = Fault("model", "It did not answer, so the rules did the rest.")
        return _noting(work, Critique(MODEL, UNREACHABLE, (fault,)))


def _noting(work: Work, critique: Critique) -> Work:
    return replace(work, critiques=(*work.critiques, critique))


def _set_aside(work: Work, what: str) -> Work:
    fault = Fault("model", f"Its {what} could not be verified, so the rule-based one was used.")
    return _noting(work, Critique(MODEL, SET_ASIDE, (fault,)))


def _plan(work: Work, records: Records, model: Model) -> Work:
    last = next((one for one in reversed(work.critiques) if one.by != MODEL), None)
    notes, steps = last.faults if last else (), None
    if model and work.plan_rounds < MODEL_PLANS:
        steps = claude.plan(model, work.charter, notes)
        work = work if steps else _set_aside(work, "plan")
    if not steps:
        edits = notes if last and last.by == CRITIC else ()
        steps = planner.revise(work.plan, edits, work.charter) if work.plan else planner.required(work.charter)
    return replace(work, plan=tuple(steps), plan_rounds=work.plan_rounds + 1, stage=Stage.CRITIC)


def _criticise(work: Work, records: Records, model: Model) -> Work:
    faults = tuple(criticise(work.plan, work.charter))
    work = _noting(work, Critique(CRITIC, REJECTED if faults else APPROVED, faults))
    if not faults:
        return replace(work, stage=Stage.EXECUTE)
    if work.plan_rounds < MOST_PLANS:
        return replace(work, stage=Stage.PLAN)
    gaps = ("No plan passed the critic.", *(fault.note for fault in faults))
    return replace(work, stage=Stage.COMPOSE, outcome=Outcome.PARTIAL, gaps=gaps)


def _execute(work: Work, records: Records, model: Model) -> Work:
    work = replace(executor.execute(work, records), stage=Stage.DIGEST)
    if not model:
        return work
    reworded = claude.reword(model, work, work.drafts[-1])
    if reworded is None:
        return _set_aside(work, f"wording of step {len(work.drafts)}")
    return replace(work, drafts=(*work.drafts[:-1], replace(work.drafts[-1], reworded=reworded)))


def _digest(work: Work, records: Records, model: Model) -> Work:
    folded = digest.absorb(work.digest, work.drafts[-1], len(work.drafts), work.scratchpad)
    stage = Stage.EXECUTE if len(work.drafts) < len(work.plan) else Stage.CONSOLIDATE
    return replace(work, digest=folded, scratchpad=(), stage=stage)


def _consolidate(work: Work, records: Records, model: Model) -> Work:
    return replace(work, sections=consolidator.consolidate(work), stage=Stage.JUDGE)


def _judge(work: Work, records: Records, model: Model) -> Work:
    verdict, faults = judge(work, records)
    by = JUDGE
    if model and verdict is Verdict.PUBLISH:
        if second := claude.judge(model, work):
            work = _noting(work, Critique(JUDGE, verdict))
            by, (verdict, faults) = MODEL_JUDGE, second
        else:
            work = _set_aside(work, "judgement")
    work = _noting(work, Critique(by, verdict, tuple({fault.note: fault for fault in faults}.values())))
    if verdict in (Verdict.PUBLISH, Verdict.INSUFFICIENT):
        return replace(work, stage=Stage.COMPOSE, outcome=Outcome(verdict.value))
    if work.loops >= MOST_LOOPS:
        # What is unsound still comes out; what is missing is listed.
        work = repair(work, faults)
        missing = [f"Unresolved after {MOST_LOOPS} revisions: {fault.note}" for fault in faults]
        return replace(work, stage=Stage.COMPOSE, outcome=Outcome.PARTIAL, gaps=(*work.gaps, *missing))
    if verdict is Verdict.REPAIR:
        return replace(repair(work, faults), loops=work.loops + 1)
    afresh = replace(work, drafts=(), digest=Digest(), sources={}, sections=(), gaps=())
    return replace(afresh, stage=Stage.PLAN, plan_rounds=0, loops=work.loops + 1)


def _compose(work: Work, records: Records, model: Model) -> Work:
    return replace(composition.compose(work), stage=Stage.DONE)


_STAGES: dict[Stage, Callable[[Work, Records, Model], Work]] = {
    Stage.PLAN: _plan,
    Stage.CRITIC: _criticise,
    Stage.EXECUTE: _execute,
    Stage.DIGEST: _digest,
    Stage.CONSOLIDATE: _consolidate,
    Stage.JUDGE: _judge,
    Stage.COMPOSE: _compose,
}
