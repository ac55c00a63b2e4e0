"""The gate before any work: a plan must be atomic, executable, free of overlap, on the request and within budget."""

from collections.abc import Iterator, Sequence

from caregivers.assistant.reports.core import planner
from caregivers.assistant.reports.core.artifacts import Charter, Fault, Kind, Step
from caregivers.assistant.reports.core.digest import BUDGET, LEAST_A_STEP
from caregivers.assistant.reports.core.phrases import WORDS, holds, listed

MOST_STEPS = BUDGET // LEAST_A_STEP
_WORDS = WORDS["critic"]
_SECOND_ACTION = [
    f"{joint} {verb}" for joint in ("and", "then") for verb in listed(f"{_WORDS['verbs']}, {_WORDS['vague']}")
]


def criticise(plan: Sequence[Step], charter: Charter) -> list[Fault]:
    """Edit notes. None means approval."""
    faults = [
        Fault(rule, f"Step {place}: {note}", str(place))
        for place, step in enumerate(plan, 1)
        for rule, note in _faults_of(step, plan[: place - 1], charter)
    ]
    for step in dict.fromkeys(planner.required(charter)):
        if not any(planner.overlap(step, other) for other in plan):
            faults.append(Fault("coverage", f"Add a step: {step.purpose.lower()}."))
    if list(plan) != planner.in_order(plan):
        faults.append(Fault("order", f"Put {', '.join(planner.CLOSING)} last: they build on the other steps."))
    return faults


def _faults_of(step: Step, earlier: Sequence[Step], charter: Charter) -> Iterator[tuple[str, str]]:
    if not holds(step.artifact, _WORDS["artifacts"]):
        vague = holds(step.purpose, _WORDS["vague"])
        yield "vague" if vague else "artifact", "name what it will produce, such as a list or a paragraph."
    if holds(step.purpose.split("“")[0], _SECOND_ACTION):
        yield "atomic", "it does two things. Split it."
    if step.retrieval not in planner.allowed(charter):
        yield "executable", "its retrieval is not one that this kind of report may use."
    elif _strays(step, charter):
        yield "aligned", "it gathers evidence on something that was not asked about."
    if len(step.intent.split()) < 5:
        yield "intent", "say what it is looking for, and why."
    if not step.stop.strip():
        yield "stop", "say when it is finished."
    if same := [place for place, other in enumerate(earlier, 1) if planner.overlap(step, other)]:
        yield "overlap", f"it reads the same records as step {same[0]}. Keep one."
    if len(earlier) >= MOST_STEPS:
        yield "budget", f"the digest has room for {MOST_STEPS} steps."


def _strays(step: Step, charter: Charter) -> bool:
    """A free request must not drift into a general summary."""
    asked = {(wanted.retrieval, wanted.topic) for wanted in planner.required(charter)}
    if (step.retrieval, step.topic) in asked or (step.retrieval, step.topic) == ("guidance", ""):
        return False
    if charter.kind is not Kind.FREE:
        return step.retrieval != "words" or step.topic not in planner.TOPICS
    return step.topic not in charter.topics or step.retrieval not in ("notes", "words")
