"""A person's changes to a draft. A changed sentence loses its citations."""

from collections.abc import Mapping
from dataclasses import replace

from caregivers.assistant.reports.core.artifacts import Claim, Critique, Fault, Section, Work
from caregivers.assistant.reports.core.wording import counted

ADDED = "Added by staff"
EDITED = "edited"


def changes(work: Work, texts: Mapping[str, str]) -> dict[str, str]:
    """Of the texts given by key, those that differ by more than spacing."""
    now = {claim.key: claim.text.split() for claim in work.claims}
    return {key: text.strip() for key, text in texts.items() if key in now and text.split() != now[key]}


def edit(work: Work, texts: Mapping[str, str], addition: str, editor: str) -> Work:
    """An empty text removes its sentence."""
    changed = changes(work, texts)
    if not changed and not addition:
        return work

    def edited(claim: Claim) -> Claim:
        if claim.key not in changed:
            return claim
        return replace(
            claim,
            text=changed[claim.key],
            evidence=(),
            inferred=True,
            by_model=False,
            marks_erasure=False,
            edited_by=editor,
        )

    sections = [replace(one, claims=tuple(c for c in map(edited, one.claims) if c.text)) for one in work.sections]
    if addition:
        key = f"added.{len(work.critiques)}"
        earlier = sections.pop().claims if sections and sections[-1].heading == ADDED else ()
        claim = Claim(key, addition, ADDED, inferred=True, paragraph=key, edited_by=editor)
        sections.append(Section(ADDED, (*earlier, claim)))
    removed = sum(not text for text in changed.values())
    counts = {"Changed": len(changed) - removed, "Removed": removed, "Added": int(bool(addition))}
    notes = tuple(Fault(EDITED, f"{what} {counted(count, 'sentence')}.") for what, count in counts.items() if count)
    critiques = (*work.critiques, Critique(editor, EDITED, notes))
    return replace(work, sections=tuple(one for one in sections if one.claims), critiques=critiques)
