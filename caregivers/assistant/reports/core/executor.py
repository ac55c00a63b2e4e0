"""Doing one step of the plan: retrieve, draft, and check the stop condition."""

from dataclasses import replace

from caregivers.assistant.reports.core import digest
from caregivers.assistant.reports.core.artifacts import Draft, Retrieval, Work
from caregivers.assistant.reports.core.desk import Desk
from caregivers.assistant.reports.core.records import Records
from caregivers.assistant.reports.core.writers import WRITERS


def execute(work: Work, records: Records) -> Work:
    """Adds the next step's draft. All that it knows of earlier steps comes from the digest."""
    step = work.plan[len(work.drafts)]
    desk = Desk(work.charter, step, len(work.drafts) + 1, records, digest.sources_in(work.digest, work.drafts))
    WRITERS[step.retrieval](desk)
    cited = {evidence.source for claim in desk.claims for evidence in claim.evidence}
    draft = Draft(
        step=step,
        claims=tuple(desk.claims),
        retrievals=tuple(Retrieval(step.intent, what, rows) for what, rows in desk.read.items()),
        gaps=tuple(desk.gaps),
        figure=desk.figure,
        supported=desk.supported,
        stop_met=desk.owed <= cited,
    )
    sources = work.sources | {key: source for key, source in desk.sources.items() if key in cited}
    return replace(work, drafts=(*work.drafts, draft), sources=sources, scratchpad=tuple(desk.scratchpad))
