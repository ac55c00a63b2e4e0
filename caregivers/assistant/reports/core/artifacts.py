"""What each stage hands to the next. All of it is stored as JSON."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from pydantic import TypeAdapter

from caregivers.residents.names import Named


class Kind(StrEnum):
    HANDOVER = "handover"
    REVIEW = "review"
    FAMILY = "family"
    INCIDENT = "incident"
    FREE = "free"


class Stage(StrEnum):
    PLAN = "plan"
    CRITIC = "critic"
    EXECUTE = "execute"
    DIGEST = "digest"
    CONSOLIDATE = "consolidate"
    JUDGE = "judge"
    COMPOSE = "compose"
    DONE = "done"


class Verdict(StrEnum):
    PUBLISH = "publish"
    REPAIR = "repair"
    REPLAN = "replan"
    INSUFFICIENT = "insufficient_evidence"


class Outcome(StrEnum):
    PUBLISH = "publish"
    PARTIAL = "partial"
    INSUFFICIENT = "insufficient_evidence"
    NEEDS_CLARIFICATION = "needs_clarification"


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    full_name: str
    room: str = ""
    unit: str = ""
    record_id: str = ""

    @property
    def heading(self) -> str:
        return self.full_name + (f", room {self.room}" if self.room else "")

    @property
    def named(self) -> Named:
        first, _, last = self.full_name.rpartition(" ")
        return Named(self.id, first, last, self.name, self.room, self.record_id)


@dataclass(frozen=True)
class Request:
    text: str = ""
    kind: Kind | None = None
    resident: int | None = None
    unit: str = ""
    days: int | None = None


@dataclass(frozen=True)
class Question:
    # The part of the request that an answer fills in: "text", "resident" or "unit".
    about: str
    text: str


@dataclass(frozen=True)
class Charter:
    request: Request
    kind: Kind
    title: str
    goal: str
    audience: str
    people: tuple[Person, ...]
    # Who it is about, as a sentence starts: "Margaret", "Garden residents".
    who: str
    start: datetime
    end: datetime
    zone: str
    # Such as "the last 30 days".
    period: str
    topics: tuple[str, ...] = ()
    # What was asked about, where no topic covers it.
    subject: str = ""
    # The words of it that a record must hold.
    terms: tuple[str, ...] = ()
    wants_guidance: bool = False
    constraints: tuple[str, ...] = ()
    success: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()


@dataclass(frozen=True)
class Step:
    purpose: str
    artifact: str
    retrieval: str
    intent: str
    stop: str
    topic: str = ""


@dataclass(frozen=True)
class Fault:
    """An edit note from the critic or the judge. `at` is a step's place in the plan, or a claim's key."""

    rule: str
    note: str
    at: str = ""


@dataclass(frozen=True)
class Critique:
    by: str
    verdict: str
    faults: tuple[Fault, ...] = ()


@dataclass(frozen=True)
class Source:
    id: str
    label: str
    # Only a query keeps its text: a record is read afresh.
    text: str = ""
    method: str = ""
    restricted: bool = False


@dataclass(frozen=True)
class Evidence:
    source: str
    quote: str
    span: tuple[int, int]
    why: str


@dataclass(frozen=True)
class Claim:
    key: str
    text: str
    heading: str
    evidence: tuple[Evidence, ...] = ()
    inferred: bool = False
    # Neighbours with the same paragraph are printed as one.
    paragraph: str = ""
    # A main finding, which opens the report.
    lead: bool = False
    # When a page is short, higher numbers go first. Zero never goes.
    spare: int = 0
    by_model: bool = False
    edited_by: str = ""
    # It stands where an erased resident's part was.
    marks_erasure: bool = False


@dataclass(frozen=True)
class Figure:
    heading: str
    title: str
    finding: str
    axis: str
    labels: tuple[str, ...]
    # Name, tone and values.
    series: tuple[tuple[str, str, tuple[int, ...]], ...]


@dataclass(frozen=True)
class Retrieval:
    intent: str
    what: str
    found: int


@dataclass(frozen=True)
class Draft:
    """One step's artifact."""

    step: Step
    claims: tuple[Claim, ...]
    retrievals: tuple[Retrieval, ...] = ()
    gaps: tuple[str, ...] = ()
    figure: Figure | None = None
    # It found records that bear on the request, and not only their absence.
    supported: bool = False
    stop_met: bool = True
    # The same claims in a model's words, if they passed verification.
    reworded: tuple[Claim, ...] = ()


@dataclass(frozen=True)
class Fact:
    step: int
    text: str
    sources: tuple[str, ...]
    lead: bool = False


@dataclass(frozen=True)
class Digest:
    facts: tuple[Fact, ...] = ()
    decisions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Section:
    heading: str
    claims: tuple[Claim, ...]
    figure: Figure | None = None


@dataclass(frozen=True)
class Work:
    charter: Charter
    stage: Stage = Stage.PLAN
    plan: tuple[Step, ...] = ()
    plan_rounds: int = 0
    drafts: tuple[Draft, ...] = ()
    # Raw notes on the step in hand. Never shown, and emptied into the digest.
    scratchpad: tuple[str, ...] = ()
    digest: Digest = Digest()
    sources: dict[str, Source] = field(default_factory=dict)
    sections: tuple[Section, ...] = ()
    critiques: tuple[Critique, ...] = ()
    loops: int = 0
    gaps: tuple[str, ...] = ()
    outcome: Outcome | None = None

    @property
    def claims(self) -> list[Claim]:
        return [claim for section in self.sections for claim in section.claims]


_WORK = TypeAdapter(Work)


def dump(work: Work) -> dict[str, Any]:
    return _WORK.dump_python(work, mode="json")


def load(stored: dict[str, Any]) -> Work:
    return _WORK.validate_python(stored)
