"""A report without one resident's part: their sentences, sources, figures and name, with the gaps marked."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from caregivers.assistant.reports.core import artifacts
from caregivers.assistant.reports.core.artifacts import Claim, Digest, Evidence, Person, Section, Source, Work
from companion.core.text.lexicon import lexicon
from companion.core.text.plain import sentences

SOMEONE, REMOVED = "[erased resident]", "[removed]"
HEADING = "An erased resident"
MARK = "What stood here was removed when a resident's record was erased."
GAP = "A resident's record has since been erased, and their part of this report with it. Totals are as first written."
# Stored values that are codes, or the names of other people, and so are never rewritten.
_NOT_PROSE = {"people", "zone", "kind", "stage", "outcome", "verdict", "rule", "source", "id", "by", "edited_by"}


class _Names:
    """Finds one person's name, passing over the same word in a namesake's full name."""

    def __init__(self, erased: list[Person], others: list[Person], staff: Iterable[str]) -> None:
        namesakes = {person.full_name for person in others} | {name for name in staff if " " in name}
        whole = {person.full_name for person in erased} - namesakes
        parts = {part for person in erased for part in (person.name, *person.full_name.split()) if len(part) > 1}
        parts -= {person.name for person in others}
        rooms = _any_of(f", room {person.room}" for person in erased)
        # An ordinary word counts only with its capital, or a resident called Will or Day would take others' words away.
        ordinary = {part for part in parts if part.lower() in lexicon().words}
        theirs = f"(?i:{_any_of(whole | (parts - ordinary))})|{_any_of(ordinary | {one.upper() for one in ordinary})}"
        self._exact = re.compile(rf"(?<!\w)(?:(?P<keep>{_any_of(namesakes)})|(?:{theirs})(?:{rooms})?)(?!\w)")
        self._any_case = re.compile(self._exact.pattern, re.IGNORECASE)
        self._others = re.compile(rf"\b(?:{_any_of(n for one in others for n in (one.name, one.full_name))})\b")

    def hidden(self, text: str, *, any_case: bool = False) -> str:
        return (self._any_case if any_case else self._exact).sub(lambda found: found["keep"] or SOMEONE, text)

    def are_in(self, text: str) -> bool:
        return self.hidden(text) != text

    def others_are_in(self, text: str) -> bool:
        return bool(self._others.search(self.hidden(text)))

    def are_alone_in(self, text: str) -> bool:
        return self.are_in(text) and not self.others_are_in(text)


class Redaction:
    def __init__(self, work: Work, resident: int, owners: Mapping[str, int | None], staff: Iterable[str]) -> None:
        """`owners` says whose each cited record is. One that has been purged is known by its label."""
        erased = [person for person in work.charter.people if person.id == resident]
        self._work, self._others = work, [person for person in work.charter.people if person.id != resident]
        self._names = _Names(erased, self._others, staff)
        self._headings = {person.heading for person in erased} - {person.heading for person in self._others}
        self._their_sources = {
            key
            for key, source in work.sources.items()
            if not key.startswith("document:")
            and (owners[key] == resident if key in owners else self._is_their_row(source.label))
        }
        # A sentence that staff reworded has lost its citations, but its draft still says whose it is.
        self._their_keys = {
            claim.key for draft in work.drafts for claim in draft.reworded or draft.claims if self._is_theirs(claim)
        }
        self._sources = {
            key: self._source(source) for key, source in work.sources.items() if key not in self._their_sources
        }

    def result(self) -> Work:
        work, charter = self._work, self._work.charter
        drafts = [
            replace(
                draft,
                claims=self._claims(draft.claims),
                reworded=self._claims(draft.reworded),
                gaps=self._gaps(draft.gaps),
            )
            for draft in work.drafts
        ]
        # What was typed may give the name in any case.
        request = replace(charter.request, text=self._names.hidden(charter.request.text, any_case=True))
        terms = tuple(self._names.hidden(term, any_case=True) for term in charter.terms)
        work = replace(
            work,
            charter=replace(charter, people=tuple(self._others), request=request, terms=terms),
            drafts=tuple(drafts),
            sources=self._sources,
            sections=tuple(map(self._section, work.sections)),
            gaps=tuple(dict.fromkeys([*self._gaps(work.gaps), GAP])),
            # Both hold scraps of sentences that cannot be traced to a person, and neither is read again.
            digest=Digest(),
            scratchpad=(),
        )
        return artifacts.load(self._without_name(artifacts.dump(work)))

    def _is_their_row(self, text: str) -> bool:
        """A source's label, or a row of a query, names its resident before any colon."""
        label = text.partition(": ")[0]
        return label.endswith(tuple(self._headings)) or self._names.are_in(label)

    def _is_their_evidence(self, cited: Evidence) -> bool:
        is_row = cited.source.startswith("query:")
        return cited.source in self._their_sources or (is_row and self._is_their_row(cited.quote))

    def _is_theirs(self, claim: Claim) -> bool:
        if claim.heading in self._headings:
            return True
        if records := [cited for cited in claim.evidence if not cited.source.startswith("query:")]:
            return all(map(self._is_their_evidence, records))
        return bool(claim.evidence) and all(map(self._is_their_evidence, claim.evidence))

    def _source(self, source: Source) -> Source:
        rows = [row for row in source.text.split("\n") if not self._is_their_row(row)]
        return replace(source, text="\n".join(rows))

    def _section(self, section: Section) -> Section:
        heading = HEADING if section.heading in self._headings else section.heading
        claims = self._claims(section.claims)
        if len(claims) < len(section.claims) and not any(claim.marks_erasure for claim in claims):
            kept = {claim.key for claim in claims}
            key = next(claim.key for claim in section.claims if claim.key not in kept)
            claims += (Claim(key, MARK, heading, inferred=True, paragraph=key, marks_erasure=True),)
        return replace(section, heading=heading, claims=claims)

    def _claims(self, claims: Iterable[Claim]) -> tuple[Claim, ...]:
        left = [claim for claim in claims if claim.key not in self._their_keys and not self._is_theirs(claim)]
        return tuple(claim for claim in map(self._shared_claim, left) if claim.text)

    def _shared_claim(self, claim: Claim) -> Claim:
        text = self._typed_text(claim.text) if claim.edited_by else claim.text
        for cited in filter(self._is_their_evidence, claim.evidence):
            text = text.replace(f"“{cited.quote}”", REMOVED)
        evidence = tuple(self._placed(cited) for cited in claim.evidence if not self._is_their_evidence(cited))
        return replace(claim, text=text, evidence=evidence)

    def _placed(self, cited: Evidence) -> Evidence:
        """A query's rows move up when one above them is taken out."""
        start = self._sources[cited.source].text.find(cited.quote)
        return cited if start < 0 else replace(cited, span=(start, start + len(cited.quote)))

    def _typed_text(self, text: str) -> str:
        """What staff typed cites nothing. A sentence that names nobody is taken to go on about the person before."""
        if not self._names.are_in(text):
            return text
        parts, theirs = [], False
        for sentence in sentences(text):
            theirs = not self._names.others_are_in(sentence) and (theirs or self._names.are_in(sentence))
            parts.append(REMOVED if theirs else sentence)
        return "" if set(parts) == {REMOVED} else " ".join(parts)

    def _gaps(self, gaps: Iterable[str]) -> tuple[str, ...]:
        return tuple(gap for gap in gaps if not self._names.are_alone_in(gap))

    def _without_name(self, stored: Any) -> Any:
        if isinstance(stored, dict):
            return {key: value if key in _NOT_PROSE else self._without_name(value) for key, value in stored.items()}
        if isinstance(stored, list):
            return list(map(self._without_name, stored))
        return self._names.hidden(stored) if isinstance(stored, str) else stored


def _any_of(texts: Iterable[str]) -> str:
    """Longest first. With no texts, it matches nothing."""
    return "|".join(map(re.escape, sorted(filter(None, texts), key=len, reverse=True))) or "(?!)"
