"""The targeted edits that the judge asks for."""

from collections.abc import Sequence
from dataclasses import replace

from caregivers.assistant.reports.core import consolidator
from caregivers.assistant.reports.core.artifacts import Fault, Work
from caregivers.assistant.reports.core.wording import counted, some_of, was


def repair(work: Work, faults: Sequence[Fault]) -> Work:
    """A model's faulted section goes back to the rule-based draft. Any other faulted sentence is taken out."""
    keys = {fault.at for fault in faults}
    drafts, removed = [], set()
    for draft in work.drafts:
        if draft.reworded and any(claim.key in keys for claim in draft.reworded):
            drafts.append(replace(draft, reworded=()))
        else:
            removed |= {claim.key for claim in draft.claims} & keys
            drafts.append(replace(draft, claims=tuple(claim for claim in draft.claims if claim.key not in keys)))
    gaps = []
    long = removed & {fault.at for fault in faults if fault.rule == "length"}
    if long:
        whose = list(dict.fromkeys(claim.heading.split(",")[0] for claim in work.claims if claim.key in long))
        gaps.append(f"To keep to one page, some notes or messages are left out for {some_of(whose)}. See their pages.")
    if count := len(removed - long - {fault.at for fault in faults if fault.rule == "inferred"}):
        gaps.append(f"{counted(count, 'sentence').capitalize()} failed checking and {was(count)} left out.")
    work = replace(work, drafts=tuple(drafts), gaps=(*work.gaps, *gaps))
    return replace(work, sections=consolidator.consolidate(work))
