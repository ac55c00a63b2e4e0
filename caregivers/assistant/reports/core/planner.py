"""Planning: one step for each section, and the edits that the critic asks for."""

from collections.abc import Sequence

from caregivers.assistant.reports.core.artifacts import Charter, Fault, Kind, Step
from caregivers.assistant.reports.core.phrases import KINDS, STEPS, SUBJECT, TOPICS, listed

# These build on every other step, so they come last, in this order.
CLOSING = ("other_alerts", "conflicts", "coverage")


def step_for(retrieval: str, charter: Charter, topic: str = "") -> Step:
    row = STEPS[retrieval]
    topic = topic if "{on}" in row["purpose"] else ""
    on = f" about {topic_label(topic, charter)}" if topic else ""
    parts = {name: row[name].replace("{on}", on) for name in ("purpose", "artifact", "intent", "stop")}
    return Step(retrieval=retrieval, topic=topic, **parts)


def topic_label(topic: str, charter: Charter) -> str:
    return f"“{charter.subject}”" if topic == SUBJECT else TOPICS[topic].label


def required(charter: Charter) -> list[Step]:
    """What the charter calls for. Two topics may call for the same step; the critic finds that."""
    wanted = [(name, key) for key in charter.topics for name in TOPICS[key].retrievals if charter.kind is Kind.FREE]
    if charter.subject and not charter.topics:
        wanted += [("notes", SUBJECT), ("words", SUBJECT)] if charter.kind is Kind.FREE else []
    if not charter.people and charter.wants_guidance:
        return [step_for("guidance", charter)]
    wanted += [("guidance", "")] * charter.wants_guidance
    wanted += [(name, "") for name in listed(KINDS[charter.kind]["steps"])]
    return in_order([step_for(name, charter, topic) for name, topic in wanted])


def allowed(charter: Charter) -> tuple[str, ...]:
    kind = KINDS[charter.kind]
    return listed(f"{kind['steps']}, {kind.get('may_add', '')}") if charter.people else ("guidance", *CLOSING)


def overlap(one: Step, other: Step) -> bool:
    return one.retrieval == other.retrieval and (one.topic == other.topic or not (one.topic and other.topic))


def in_order(steps: Sequence[Step]) -> list[Step]:
    return sorted(steps, key=lambda step: CLOSING.index(step.retrieval) if step.retrieval in CLOSING else -1)


def revise(plan: Sequence[Step], faults: Sequence[Fault], charter: Charter) -> list[Step]:
    """Drops the steps that were faulted, and adds whatever the charter then lacks."""
    faulted = {fault.at for fault in faults}
    kept = [step for place, step in enumerate(plan, 1) if str(place) not in faulted]
    for step in required(charter):
        if not any(overlap(step, other) for other in kept):
            kept.append(step)
    return in_order(kept)
