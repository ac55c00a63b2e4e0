"""A finished report, laid out for its page."""

from dataclasses import dataclass
from typing import Any, cast

from django.urls import reverse

from caregivers.assistant.models.reports import Report
from caregivers.assistant.reports.core import composition
from caregivers.assistant.reports.core.artifacts import Claim, Figure, Work
from caregivers.assistant.reports.core.writers.shift import OPEN_ALERTS
from caregivers.assistant.reports.home_records import HomeRecords
from caregivers.models import User
from caregivers.portal.charts import Chart, Series, Tone, columns

MOST_MARKS = 3
_PAGES = {"turn": "cited_turn", "note": "cited_note", "alert": "alert", "document": "passage"}
_VERDICTS = {
    "approved": "approved the plan",
    "rejected": "sent the plan back",
    "publish": "passed the report",
    "repair": "asked for repairs",
    "replan": "asked for a new plan",
    "insufficient_evidence": "found too little evidence",
    "set_aside": "was set aside",
    "unreachable": "could not be reached",
    "edited": "edited the draft",
}


@dataclass(frozen=True)
class Link:
    number: int
    label: str
    # Empty once the source has been deleted.
    url: str


@dataclass(frozen=True)
class Sentence:
    claim: Claim
    links: list[Link]
    more: int


def laid_out(report: Report, work: Work, reader: User) -> dict[str, Any]:
    numbers = composition.source_numbers(work)
    standing = HomeRecords(work.charter, reader).texts_of(list(numbers))
    links = {
        source: Link(number, work.sources[source].label, _address(report, source, source in standing))
        for source, number in numbers.items()
    }

    def sentence(claim: Claim) -> Sentence:
        cited = list(dict.fromkeys(links[one.source] for one in claim.evidence))
        return Sentence(claim, cited[:MOST_MARKS], len(cited[MOST_MARKS:]))

    return {
        "sections": [
            {
                "heading": section.heading,
                "calls_for_action": section.heading == OPEN_ALERTS and not _says_none(section.claims[0]),
                "paragraphs": [list(map(sentence, claims)) for claims in composition.paragraphs(section.claims)],
                "chart": _chart(section.figure) if section.figure else None,
            }
            for section in work.sections
        ],
        "evidence_map": [(claim, [(links[one.source], one) for one in claim.evidence]) for claim in work.claims],
        "cited": sum(bool(claim.evidence) for claim in work.claims),
        "steps": [
            (step, work.drafts[place] if place < len(work.drafts) else None) for place, step in enumerate(work.plan)
        ],
        "critiques": [(one.by, _VERDICTS[one.verdict], one.faults) for one in work.critiques],
        "by_model": any(claim.by_model for claim in work.claims),
    }


def _address(report: Report, source: str, standing: bool) -> str:
    kind, _, key = source.partition(":")
    if kind == "query":
        return reverse("report_query", args=[report.pk, key])
    return reverse(_PAGES[kind], args=[key]) if standing else ""


def _says_none(claim: Claim) -> bool:
    return any(cited.source.startswith("query:") for cited in claim.evidence)


def _chart(figure: Figure) -> Chart:
    series = [Series(name, values, cast(Tone, tone)) for name, tone, values in figure.series]
    return columns(figure.title, figure.finding, heading=figure.axis, labels=figure.labels, series=series)
