"""The last gate: publish, repair, replan, or say that the evidence is not there."""

import re
from collections.abc import Iterator, Sequence

from caregivers.assistant.reports.core.artifacts import Claim, Fault, Kind, Verdict, Work
from caregivers.assistant.reports.core.phrases import WORDS, holds
from caregivers.assistant.reports.core.privacy import FamilyScreen
from caregivers.assistant.reports.core.records import Records
from caregivers.assistant.reports.core.writers.shift import OPEN_ALERTS

CITED_SHARE = 0.8
# What fits on one side of A4. A paragraph's last line, or a heading, takes the room of a few words.
PAGE_WORDS, _BREAK = 1000, 8
_QUOTATION = re.compile(r"“[^“”]*”")


def judge(work: Work, records: Records) -> tuple[Verdict, list[Fault]]:
    if not any(draft.supported for draft in work.drafts):
        return Verdict.INSUFFICIENT, [Fault("evidence", "No record bears on what was asked.")]
    unsound = [*unsound_claims(work, records), *_too_many_inferred(work.claims)]
    if missing := list(_missing_alerts(work, records)):
        return Verdict.REPLAN, [*missing, *unsound]
    faults = [*unsound, *_too_long(work)]
    return (Verdict.REPAIR if faults else Verdict.PUBLISH), faults


def own_words(claim: Claim) -> str:
    text = claim.text
    for cited in claim.evidence:
        text = text.replace(f"“{cited.quote}”", " ")
    return _QUOTATION.sub(" ", text)


def unsound_claims(work: Work, records: Records) -> Iterator[Fault]:
    sources = {cited.source for claim in work.claims for cited in claim.evidence}
    texts = {key: source.text for key, source in work.sources.items() if source.text}
    texts |= records.texts_of(sorted(sources - texts.keys()))
    screen = FamilyScreen(work.charter, records) if work.charter.kind is Kind.FAMILY else None
    for claim in work.claims:
        if not claim.evidence and not claim.inferred:
            yield Fault("uncited", "A sentence has no citation and is not marked as inferred.", claim.key)
        elif any(not cited.quote or cited.quote not in texts.get(cited.source, "") for cited in claim.evidence):
            yield Fault("quote", "A quotation is not in its source, or the source cannot be evidence.", claim.key)
        elif holds(own_words(claim), WORDS["judge"]["clinical"]) and not _names_a_document(claim):
            yield Fault("clinical", "A sentence draws a clinical conclusion.", claim.key)
        elif screen and not _fit_for_family(claim, screen):
            yield Fault("private", "A sentence does not belong in a family update.", claim.key)


def _names_a_document(claim: Claim) -> bool:
    """Its title may be clinical."""
    return not claim.by_model and any(cited.source.startswith("document:") for cited in claim.evidence)


def _fit_for_family(claim: Claim, screen: FamilyScreen) -> bool:
    # The writers' own words are safe, and a carer or a month may share a resident's name.
    quotes = [cited.quote for cited in claim.evidence if f"“{cited.quote}”" in claim.text]
    checked = [claim.text] if claim.by_model else quotes
    return all(map(screen.allows, checked)) and not any(cited.source.startswith("turn:") for cited in claim.evidence)


def _too_many_inferred(claims: Sequence[Claim]) -> Iterator[Fault]:
    inferred = [claim for claim in claims if claim.inferred]
    room = int((len(claims) - len(inferred)) * (1 - CITED_SHARE) / CITED_SHARE + 1e-9)
    for claim in inferred[room:]:
        yield Fault("inferred", "More than a fifth of the sentences are inferred.", claim.key)


def _missing_alerts(work: Work, records: Records) -> Iterator[Fault]:
    """Asks afresh, so an alert that was raised or closed during the writing is noticed."""
    calls, cited = records.calls(), {cited.source for claim in work.claims for cited in claim.evidence}
    if count := sum(call.source not in cited for call in calls):
        yield Fault("alerts", f"{count:,} of the period's alerts {'is' if count == 1 else 'are'} not accounted for.")
    elif work.charter.kind is Kind.HANDOVER:
        listed = {one.source for claim in work.claims if claim.heading == OPEN_ALERTS for one in claim.evidence}
        if any((call.source in listed) == bool(call.closed_at) for call in calls):
            yield Fault("alerts", "The list of open alerts is out of date.")


def length(work: Work) -> int:
    gaps = [gap for draft in work.drafts for gap in draft.gaps]
    breaks = len({claim.paragraph for claim in work.claims}) + len(work.sections) + len(gaps)
    return sum(len(text.split()) for text in [*gaps, *(claim.text for claim in work.claims)]) + breaks * _BREAK


def _too_long(work: Work) -> Iterator[Fault]:
    over = length(work) - PAGE_WORDS if work.charter.kind is Kind.HANDOVER else 0
    for claim in sorted((claim for claim in work.claims if claim.spare), key=lambda claim: -claim.spare):
        if over > 0:
            over -= len(claim.text.split())
            yield Fault("length", "The handover runs past one page.", claim.key)
