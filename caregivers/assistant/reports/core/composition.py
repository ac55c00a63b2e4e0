"""What the reader gets. The scratchpad and the digest are no part of it."""

from dataclasses import replace
from itertools import groupby
from typing import Any

from caregivers.assistant.reports.core import consolidator
from caregivers.assistant.reports.core.artifacts import Claim, Kind, Outcome, Stage, Work
from caregivers.assistant.reports.core.phrases import TOPICS
from caregivers.assistant.reports.core.wording import Clock, joined

_DOING = {
    Stage.PLAN: "Planning",
    Stage.CRITIC: "Checking the plan",
    Stage.CONSOLIDATE: "Putting it together",
    Stage.JUDGE: "Checking every sentence",
    Stage.COMPOSE: "Finishing",
    Stage.DONE: "Finished",
}


def compose(work: Work) -> Work:
    gaps, charter = consolidator.gaps_of(work), work.charter
    if work.outcome is not Outcome.INSUFFICIENT:
        return replace(work, gaps=tuple(gaps))
    matter = joined((TOPICS[key].label for key in charter.topics), "or") or (charter.subject and f"“{charter.subject}”")
    if not charter.people:
        first = [] if charter.wants_guidance else ["There are no residents for this report to cover."]
    elif matter and charter.kind is Kind.FREE:
        first = [f"Nothing about {matter} was found for {charter.who} in {charter.period}."]
    else:
        first = [f"The records for {charter.who} in {charter.period} hold too little for this report."]
    # Nothing is offered in its place: a general summary would pass for an answer.
    gaps = [gap for gap in gaps if not gap.startswith("Staff wrote no note")]
    return replace(work, sections=(), gaps=(*first, *gaps))


def progress(work: Work) -> tuple[int, str]:
    """How far along, out of 100, and what is being done."""
    if work.stage in _DOING:
        return {Stage.PLAN: 4, Stage.CRITIC: 8, Stage.DONE: 100}.get(work.stage, 92), _DOING[work.stage]
    place = len(work.drafts) + (work.stage is Stage.EXECUTE)
    return 10 + 80 * place // len(work.plan), f"Step {place} of {len(work.plan)}: {work.plan[place - 1].purpose}"


def as_json(work: Work) -> dict[str, Any]:
    done = work.stage is Stage.DONE
    cited = [work.sources[source] for source in source_numbers(work)] if done else []
    return {
        "outcome": work.outcome.value if work.outcome and done else None,
        "questions": [question.text for question in work.charter.questions],
        "plan": [
            {"purpose": step.purpose, "artifact": step.artifact, "retrieval": step.intent, "stop": step.stop}
            for step in work.plan
        ],
        "sections": [
            {"heading": section.heading, "claims": [_claim(claim) for claim in section.claims]}
            for section in (work.sections if done else ())
        ],
        "gaps": list(work.gaps) if done else [],
        "title": work.charter.title,
        "kind": work.charter.kind.value,
        "start": work.charter.start.isoformat(),
        "end": work.charter.end.isoformat(),
        "assumptions": list(work.charter.assumptions),
        "queries": {one.id: {"title": one.label, "method": one.method, "text": one.text} for one in cited if one.text},
    }


def as_text(work: Work) -> str:
    lines, numbers = [work.charter.title, period_of(work)], source_numbers(work)
    lines += [f"Question: {question.text}" for question in work.charter.questions]
    lines += {Outcome.PARTIAL: ["This report is incomplete."], Outcome.INSUFFICIENT: ["Not enough evidence."]}.get(
        work.outcome or Outcome.PUBLISH, []
    )
    for section in work.sections:
        lines += ["", section.heading.upper()]
        lines += [" ".join(_line(claim, numbers) for claim in claims) for claims in paragraphs(section.claims)]
    sources = [f"[{number}] {source}: {work.sources[source].label}" for source, number in numbers.items()]
    if work.charter.kind is Kind.FAMILY:
        lines += ["", "--- For staff only from here on. Do not send it. ---"]
    for heading, items in (("GAPS", work.gaps), ("ASSUMPTIONS", work.charter.assumptions), ("SOURCES", sources)):
        lines += ["", heading, *items] if items else []
    # A note must not be able to steer the terminal.
    return "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in "\n".join(lines))


def period_of(work: Work) -> str:
    zone = Clock(work.charter.zone, work.charter.start, work.charter.end).zone
    start, end = (moment.astimezone(zone) for moment in (work.charter.start, work.charter.end))
    return f"{start:%a} {start.day} {start:%b %Y, %H:%M} to {end:%a} {end.day} {end:%b %Y, %H:%M}"


def paragraphs(claims: tuple[Claim, ...]) -> list[list[Claim]]:
    return [list(group) for _, group in groupby(claims, key=lambda claim: claim.paragraph)]


def source_numbers(work: Work) -> dict[str, int]:
    """In order of first citation."""
    sources = dict.fromkeys(cited.source for claim in work.claims for cited in claim.evidence)
    return {source: number for number, source in enumerate(sources, 1)}


def _line(claim: Claim, numbers: dict[str, int]) -> str:
    if claim.marks_erasure:
        return claim.text
    cited = list(dict.fromkeys(str(numbers[one.source]) for one in claim.evidence))
    return f"{claim.text} " + (f"[{', '.join(cited[:4])}{', …' * (len(cited) > 4)}]" if cited else "(inferred)")


def _claim(claim: Claim) -> dict[str, Any]:
    evidence = [{"source": cited.source, "quote": cited.quote} for cited in claim.evidence]
    said = {"text": claim.text, "inferred": claim.inferred, "evidence": evidence}
    return said | {"key": claim.key, "edited_by": claim.edited_by or None}
