"""Working memory: what is known so far, within a fixed budget. Citations are folded, never dropped."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from caregivers.assistant.reports.core.artifacts import Digest, Draft, Fact
from caregivers.assistant.reports.core.wording import counted

# Characters, as `render` gives them.
BUDGET = 6000
LEAST_A_STEP = 120
_GIST = 70
_FOLDED = "step:"


def absorb(digest: Digest, draft: Draft, step: int, scratchpad: Sequence[str]) -> Digest:
    facts = [
        Fact(step, claim.text, tuple(dict.fromkeys(cited.source for cited in claim.evidence)), claim.lead)
        for claim in draft.claims
    ]
    decision = f"{step}: read {len(scratchpad)}, {'done' if draft.stop_met else 'unfinished'}"
    digest = Digest((*digest.facts, *facts), (*digest.decisions, decision))
    for fold in (_shorten, _merge, _point_to_steps, _count_only):
        if size(digest) > BUDGET:
            digest = replace(digest, facts=tuple(fold(digest.facts)))
    return digest


def render(digest: Digest) -> str:
    lines = [f"{fact.text} [{' '.join(fact.sources) or 'inferred'}]" for fact in digest.facts]
    return "\n".join([*lines, *digest.decisions])


def size(digest: Digest) -> int:
    return len(render(digest))


def sources_in(digest: Digest, drafts: Sequence[Draft]) -> set[str]:
    """Everything cited so far. A folded citation leads to its step's stored evidence."""
    sources = {source for fact in digest.facts for source in fact.sources}
    for folded in [source for source in sources if source.startswith(_FOLDED)]:
        sources.remove(folded)
        claims = drafts[int(folded.removeprefix(_FOLDED)) - 1].claims
        sources.update(cited.source for claim in claims for cited in claim.evidence)
    return sources


def _shorten(facts: Sequence[Fact]) -> list[Fact]:
    return [fact if fact.lead or len(fact.text) <= _GIST else replace(fact, text=fact.text[:_GIST]) for fact in facts]


def _merge(facts: Sequence[Fact]) -> list[Fact]:
    merged = [fact for fact in facts if fact.lead]
    for step, group in groupby((fact for fact in facts if not fact.lead), key=lambda fact: fact.step):
        details = list(group)
        sources = tuple(dict.fromkeys(source for fact in details for source in fact.sources))
        text = details[0].text if len(details) == 1 else f"Step {step}: {counted(len(details), 'detail')}"
        merged.append(Fact(step, text, sources))
    return sorted(merged, key=lambda fact: fact.step)


def _point_to_steps(facts: Sequence[Fact]) -> list[Fact]:
    return [replace(fact, sources=(f"{_FOLDED}{fact.step}",)) if len(fact.sources) > 2 else fact for fact in facts]


def _count_only(facts: Sequence[Fact]) -> list[Fact]:
    firsts = [next(group) for _, group in groupby(facts, key=lambda fact: fact.step)]
    return [replace(fact, text=fact.text[:_GIST], sources=(f"{_FOLDED}{fact.step}",)) for fact in firsts]
