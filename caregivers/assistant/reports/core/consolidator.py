"""One voice: the steps' drafts become sections, findings first, with nothing said twice."""

from dataclasses import replace

from caregivers.assistant.reports.core.artifacts import Claim, Kind, Section, Work
from caregivers.assistant.reports.core.desk import TO_CONSIDER
from caregivers.assistant.reports.core.writers import conflicts
from caregivers.assistant.reports.core.writers.shift import OPEN_ALERTS

FINDINGS = {Kind.HANDOVER: "The shift", Kind.INCIDENT: "In brief"}


def consolidate(work: Work) -> tuple[Section, ...]:
    findings = FINDINGS.get(work.charter.kind, "Main findings")
    under: dict[str, list[Claim]] = {OPEN_ALERTS: [], findings: []}
    seen = set()
    for draft in work.drafts:
        for claim in draft.reworded or draft.claims:
            heading = findings if claim.lead else claim.heading
            if (said := (heading, claim.text, claim.evidence)) not in seen:
                seen.add(said)
                under.setdefault(heading, []).append(replace(claim, heading=heading))
    figures = {draft.figure.heading: draft.figure for draft in work.drafts if draft.figure}
    last = {conflicts.HEADING: 1, TO_CONSIDER: 2}
    return tuple(
        Section(heading, tuple(under[heading]), figures.get(heading))
        for heading in sorted(under, key=lambda heading: last.get(heading, 0))
        if under[heading]
    )


def gaps_of(work: Work) -> list[str]:
    unfinished = [f"Not finished: {draft.step.purpose.lower()}." for draft in work.drafts if not draft.stop_met]
    return list(dict.fromkeys([*(gap for draft in work.drafts for gap in draft.gaps), *unfinished, *work.gaps]))
