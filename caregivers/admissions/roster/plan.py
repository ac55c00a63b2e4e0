"""What an import would change, given the residents who are already known."""

from dataclasses import dataclass, field, replace
from datetime import date
from itertools import count

from caregivers.admissions.roster.identity import IDENTIFYING, Identity
from caregivers.admissions.roster.matching import Matches, match_rows
from caregivers.admissions.roster.people import DIED, LEFT, quoted
from caregivers.admissions.roster.questions import LEAVE_OUT, Answers, RosterQuestion, describe
from caregivers.admissions.roster.reading import REPEATED
from caregivers.admissions.roster.register import Known, Register
from caregivers.admissions.roster.values import STORED, Details, Field, ListedPerson, Remark, Roster, Skip
from caregivers.admissions.roster.words import key

MAX_NEW_UNITS = 500
ERASED = "was erased"
LEFT_OUT = "was left out on purpose"
UNANSWERED = "needs someone to say who it is"


@dataclass(frozen=True)
class ImportStep:
    row: int
    details: Details
    imported: Details
    known: Known | None = None
    changed: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()

    @property
    def born(self) -> date | None:
        return date.fromisoformat(born) if (born := self.details["date_of_birth"]) else None

    @property
    def differences(self) -> list[str]:
        before = self.known.details if self.known else {}
        return [
            *(f"{Field(name).label} was {before[name] or 'empty'}" for name in self.changed),
            *(f"{Field(name).label} stays as staff set it; the roster has {self.imported[name]}" for name in self.kept),
        ]


@dataclass
class ImportPlan:
    skipped: list[Skip]
    errors: list[Remark]
    notices: list[Remark]
    ambiguous_date: str
    steps: list[ImportStep] = field(default_factory=list)
    new_units: list[str] = field(default_factory=list)
    questions: list[RosterQuestion] = field(default_factory=list)
    new_ids: dict[Known, str] = field(default_factory=dict)
    # Ids by which a later roster is to find a resident without asking, with what was recorded under each.
    former_records: list[tuple[Known, Details]] = field(default_factory=list)

    @property
    def open_questions(self) -> list[RosterQuestion]:
        return [question for question in self.questions if not question.answer]

    @property
    def created(self) -> int:
        return sum(step.known is None for step in self.steps)

    @property
    def updated(self) -> int:
        return sum(bool(step.changed) for step in self.steps)

    @property
    def unchanged(self) -> int:
        return len(self.steps) - self.created - self.updated


class UnitNames:
    """Turns a roster's name for a unit into Clara's, whatever its case or punctuation, and after a renaming."""

    def __init__(self, present: list[str], former: dict[str, str]) -> None:
        self.present = set(present)
        self._by_key = {key(name): now for name, now in [*former.items(), *zip(present, present, strict=True)]}

    def applied_to(self, details: Details) -> Details:
        name = details.get("unit", "")
        if not name or name in self.present:
            return details
        return details | {"unit": self._by_key.setdefault(key(name), name)}


def make_plan(
    roster: Roster, residents: list[Known], units: UnitNames, answers: Answers, erased: frozenset[str]
) -> ImportPlan:
    """`erased` holds the record ids of the rows that describe someone who was erased."""
    entries = [ListedPerson(row, units.applied_to(details)) for row, details in roster.entries]
    register = Register(replace(known, imported=units.applied_to(known.imported)) for known in residents)
    matches = match_rows(entries, register, answers, erased)
    plan = ImportPlan([*roster.skipped], [*roster.errors], [*roster.notices], roster.ambiguous_date)
    plan.questions = matches.questions
    _hand_over_ids(plan, matches, register)
    _add_steps(plan, matches)
    _notice_departures(plan, roster, register)
    plan.new_units = sorted({step.details["unit"] for step in plan.steps} - {"", *units.present})
    if len(plan.new_units) > MAX_NEW_UNITS:
        plan.errors.append(Remark(plan.steps[0].row, f"The unit column is over the limit of {MAX_NEW_UNITS} units."))
    plan.steps.sort(key=lambda step: step.row)
    for remarks in (plan.errors, plan.notices, plan.skipped):
        remarks.sort()
    return plan


def _hand_over_ids(plan: ImportPlan, matches: Matches, register: Register) -> None:
    """Each id goes to whoever its row was said to be. Someone left without an id keeps their record under a spare."""
    takers = list(matches.newcomers)
    for question in plan.questions:
        known, entry = question.chosen, question.entry
        if known is None or known is question.holder:
            continue
        if matches.residents.get(known) is entry and not known.has_died and _is_a_change_of_id(question, known):
            plan.new_ids[known] = question.record_id
            takers.append(entry)
        elif question.holder is None:
            plan.former_records.append((known, entry.details))
    in_use = {*register.holders, *(entry.details["record_id"] for entry in takers)}
    for row, details in takers:
        holder = register.holders.get(details["record_id"])
        if holder and holder not in plan.new_ids:
            spare = plan.new_ids[holder] = _spare_id(holder.record_id, in_use)
            in_use.add(spare)
            plan.notices.append(Remark(row, f"{describe(holder.details)}, keeps their record as {quoted(spare)}."))
    plan.former_records += [(known, known.details) for known in plan.new_ids]


def _is_a_change_of_id(question: RosterQuestion, known: Known) -> bool:
    """A roster that is only behind the times does not bring back an id that was given up."""
    return question.holder is not None or not known.has_had(question.record_id)


def _spare_id(record_id: str, in_use: set[str]) -> str:
    endings = ("-old" if number == 1 else f"-old{number}" for number in count(1))
    spares = (record_id[: STORED["record_id"] - len(ending)] + ending for ending in endings)
    return next(spare for spare in spares if spare not in in_use)


def _add_steps(plan: ImportPlan, matches: Matches) -> None:
    def skip(entry: ListedPerson, reason: str) -> None:
        plan.skipped.append(Skip(entry.row, entry.details["record_id"], reason))

    plan.steps += [ImportStep(row, details, _stated(details)) for row, details in matches.newcomers]
    for known, entry in matches.residents.items():
        if known.has_died:
            skip(entry, DIED)
            continue
        plan.steps.append(_update(entry, known, plan.new_ids.get(known)))
        if known.has_left:
            plan.notices.append(Remark(entry.row, "Clara has them as away. If they are back, say so on their page."))
    for _, entry in matches.repeats:
        skip(entry, REPEATED)
    for question in plan.questions:
        if not question.answer:
            skip(question.entry, UNANSWERED)
        elif question.answer == LEAVE_OUT:
            skip(question.entry, ERASED if question.was_erased else LEFT_OUT)


def _notice_departures(plan: ImportPlan, roster: Roster, register: Register) -> None:
    listed = {entry.details["record_id"] for entry in roster.entries}
    for skip in roster.skipped:
        known = register.holders.get(skip.record_id)
        if known and not known.has_left and skip.reason in (DIED, LEFT) and skip.record_id not in listed:
            message = (
                f"The roster says that {quoted(skip.record_id)} {skip.reason}. "
                f"If that is {describe(known.details)}, record it on their page."
            )
            plan.notices.append(Remark(skip.row, message))


def _stated(details: Details) -> Details:
    return {name: value for name, value in details.items() if value}


def _update(entry: ListedPerson, known: Known, new_id: str | None) -> ImportStep:
    stated = _stated(entry.details)
    record_id = stated.pop("record_id")
    earlier = [Identity.of(details) for details in known.former if details["record_id"] == record_id]
    if record_id != known.record_id and any(map(Identity.of(stated).agrees_with, earlier)):
        # The row of a record that was merged away must not undo the manager's choice of name and birthday.
        stated = {name: value for name, value in stated.items() if name not in IDENTIFYING}
    differing = [name for name, value in stated.items() if value != known.details[name]]
    changes = {name: stated[name] for name in differing if known.details[name] == known.imported.get(name, "")}
    kept = tuple(name for name in differing if name not in changes)
    if new_id:
        changes["record_id"] = new_id
    imported = known.imported | stated | {"record_id": record_id}
    return ImportStep(entry.row, known.details | changes, imported, known, tuple(changes), kept)
