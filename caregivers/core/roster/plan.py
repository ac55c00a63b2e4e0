"""What an import would change, given the residents who are already known."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date

from caregivers.core.roster.people import DIED, LEFT, quoted
from caregivers.core.roster.values import Details, Entry, Field, Remark, Roster, Skip
from caregivers.core.roster.words import key

MAX_NEW_UNITS = 500


@dataclass(frozen=True)
class Known:
    details: Details
    # What the last roster said. A value that differs from it is a staff edit.
    imported: Details
    has_left: bool = False
    has_died: bool = False


@dataclass(frozen=True)
class Step:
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
class Plan:
    skipped: list[Skip]
    errors: list[Remark]
    notices: list[Remark]
    ambiguous_date: str
    steps: list[Step] = field(default_factory=list)
    new_units: list[str] = field(default_factory=list)

    @property
    def created(self) -> int:
        return sum(step.known is None for step in self.steps)

    @property
    def updated(self) -> int:
        return sum(bool(step.changed) for step in self.steps)

    @property
    def unchanged(self) -> int:
        return len(self.steps) - self.created - self.updated


def make_plan(roster: Roster, residents: list[Known], units: list[str]) -> Plan:
    plan = Plan([*roster.skipped], [*roster.errors], [*roster.notices], roster.ambiguous_date)
    register = _Register(residents, {entry.details["record_id"] for entry in roster.entries})
    spellings = {key(unit): unit for unit in units}
    for entry in roster.entries:
        unit = entry.details["unit"]
        given = entry.details | {"unit": unit and spellings.setdefault(key(unit), unit)}
        known = register.find(entry)
        if known is None:
            plan.steps.append(Step(entry.row, given, _said(given)))
        elif known.has_died:
            plan.skipped.append(Skip(entry.row, given["record_id"], DIED))
        elif _is_someone_else(known, given):
            message = f"The record id {quoted(given['record_id'])} belongs to someone with another name and birthday."
            plan.errors.append(Remark(entry.row, message))
        else:
            plan.steps.append(_merge(entry.row, given, known))
            if known.has_left:
                plan.notices.append(
                    Remark(entry.row, "Clara has them as away. If they are back, say so on their page.")
                )
    for skip in roster.skipped:
        known = register.exact.get(skip.record_id)
        if known and not known.has_left and skip.reason in (DIED, LEFT) and skip.record_id not in register.listed:
            message = f"The roster says that {quoted(skip.record_id)} {skip.reason}. Record that on their page."
            plan.notices.append(Remark(skip.row, message))
    plan.new_units = sorted({step.details["unit"] for step in plan.steps} - {"", *units})
    if len(plan.new_units) > MAX_NEW_UNITS:
        plan.errors.append(Remark(plan.steps[0].row, f"The unit column is over the limit of {MAX_NEW_UNITS} units."))
    for remarks in (plan.errors, plan.notices, plan.skipped):
        remarks.sort()
    return plan


class _Register:
    """Finds a resident by id, even one whose zeros, spaces or capitals a spreadsheet has changed."""

    def __init__(self, residents: list[Known], listed: set[str]) -> None:
        self.listed = listed
        self.exact = {known.details["record_id"]: known for known in residents}
        self.loose = defaultdict(list)
        for record_id in self.exact.keys() - listed:
            self.loose[_loosely(record_id)].append(self.exact[record_id])

    def find(self, entry: Entry) -> Known | None:
        record_id = entry.details["record_id"]
        if record_id in self.exact:
            return self.exact[record_id]
        alike = self.loose[_loosely(record_id)]
        for known in alike:
            if _agrees(known, entry.details, "first_name") and _agrees(known, entry.details, "last_name"):
                alike.remove(known)
                return known
        return None


def _loosely(record_id: str) -> str:
    return re.sub(r"[\s,.-]", "", record_id).casefold().lstrip("0")


def _agrees(known: Known, given: Details, name: str) -> bool:
    return key(given[name]) in (key(known.details[name]), key(known.imported.get(name, known.details[name])))


def _is_someone_else(known: Known, given: Details) -> bool:
    """A reused id would hand one person's conversations to another."""
    dated = bool(given["date_of_birth"] and known.details["date_of_birth"])
    return dated and not any(_agrees(known, given, name) for name in ("date_of_birth", "first_name", "last_name"))


def _said(given: Details) -> Details:
    return {name: value for name, value in given.items() if value and name != "record_id"}


def _merge(row: int, given: Details, known: Known) -> Step:
    said = _said(given)
    differing = [name for name, value in said.items() if value != known.details[name]]
    changed = tuple(name for name in differing if known.details[name] == known.imported.get(name, ""))
    kept = tuple(name for name in differing if name not in changed)
    return Step(
        row, known.details | {name: said[name] for name in changed}, known.imported | said, known, changed, kept
    )
