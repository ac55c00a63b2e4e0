"""Where one step is worked: each retrieval carries the step's intent, and each claim its evidence."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from caregivers.assistant.reports.core.artifacts import Charter, Claim, Evidence, Figure, Source, Step
from caregivers.assistant.reports.core.records import (
    Call,
    Caller,
    Count,
    Grouping,
    Guidance,
    Note,
    Records,
    Said,
    Talk,
    Whose,
)
from caregivers.assistant.reports.core.wording import Clock, capital, excerpt, quoted, stopped

T = TypeVar("T", bound=Sequence[Any] | Mapping[Any, Any])
TO_CONSIDER = "To consider at the review"
ALL_TALK = Talk()
_LONGEST_QUOTE = {Said: 200, Note: 500}


class NoIntent(Exception):
    """A retrieval must say what it is looking for, and why."""


class Desk:
    def __init__(self, charter: Charter, step: Step, number: int, records: Records, cited: set[str]) -> None:
        if not step.intent.strip():
            raise NoIntent(step.retrieval)
        self.charter, self.step, self.number, self.records = charter, step, number, records
        # By earlier steps, from the digest.
        self.cited = cited
        self.clock = Clock(charter.zone, charter.start, charter.end)
        self.people = {person.id: person for person in charter.people}
        self._namesakes = Counter(person.name for person in charter.people)
        self.claims: list[Claim] = []
        self.gaps: list[str] = []
        self.sources: dict[str, Source] = {}
        self.read: Counter[str] = Counter()
        self.scratchpad: list[str] = []
        self.figure: Figure | None = None
        self.supported = False
        # Sources that must be cited for the stop condition to be met.
        self.owed: set[str] = set()

    @property
    def about_one(self) -> bool:
        return len(self.people) == 1

    def name(self, resident: Whose) -> str:
        if isinstance(resident, Caller):
            return resident.name
        person = self.people[resident]
        return person.name if self._namesakes[person.name] == 1 else person.full_name

    def heading_of(self, resident: Whose) -> str:
        return resident.heading if isinstance(resident, Caller) else self.people[resident].heading

    def retrieved(self, what: str, found: T) -> T:
        self.read[what] += len(found)
        self.scratchpad += [f"{what}: {getattr(row, 'source', row)}" for row in found]
        return found

    def calls(self) -> Sequence[Call]:
        return self.retrieved("alerts", self.records.calls())

    def notes(self) -> Sequence[Note]:
        return self.retrieved("notes", self.records.notes())

    def said(self, which: Talk, most: int) -> Sequence[Said]:
        return self.retrieved("messages", self.records.said(which, most))

    def count(self, by: Grouping, which: Talk = ALL_TALK) -> dict[Any, Count]:
        return self.retrieved(f"messages by {by}", self.records.count(by, which))

    def cite(self, record: Said | Note | Call | Guidance, quote: str, why: str) -> Evidence:
        if isinstance(record, Guidance):
            label = record.title
        else:
            kind = {Said: "message", Note: "care note", Call: "alert"}[type(record)]
            label = f"{self.name(record.resident)}: {kind}, {self.clock.when(record.at)}"
        self.sources[record.source] = Source(record.source, label, restricted=getattr(record, "restricted", False))
        start = record.text.find(quote)
        return Evidence(record.source, quote, (start, start + len(quote)), why)

    def cite_call(self, call: Call) -> Evidence:
        return self.cite(call, call.label, "The alert, with its times and responders")

    def quote(self, record: Said | Note, part: str = "") -> tuple[str, Evidence]:
        """Their words in quotation marks, and the evidence for them."""
        words = excerpt(part or record.text, _LONGEST_QUOTE[type(record)])
        why = "The resident's own words" if isinstance(record, Said) else "What staff recorded"
        return quoted(words, record.text), self.cite(record, words, why)

    def tally(self, title: str, method: str, rows: Mapping[str, object]) -> dict[str, Evidence]:
        """Keeps a query's figures as a source that can be opened. Returns the evidence for each row."""
        slug = "-".join("".join(letter if letter.isalnum() else " " for letter in title.lower()).split())
        source, evidence, start = f"query:{slug}-{self.number}", {}, 0
        for name, value in rows.items():
            line = f"{name}: {value}"
            evidence[name] = Evidence(source, line, (start, start + len(line)), "Counted by a query")
            start += len(line) + 1
        self.sources[source] = Source(source, title, "\n".join(row.quote for row in evidence.values()), method)
        return evidence

    def say(self, heading: str, text: str, evidence: Iterable[Evidence], **options: Any) -> None:
        key = f"{self.number}.{len(self.claims) + 1}"
        options.setdefault("paragraph", key)
        self.claims.append(Claim(key, capital(stopped(text)), heading, tuple(dict.fromkeys(evidence)), **options))

    def suggest(self, text: str) -> None:
        """A question for the review. It goes beyond the records, and is marked so."""
        if self.charter.kind == "review":
            self.say(TO_CONSIDER, text, (), inferred=True)
