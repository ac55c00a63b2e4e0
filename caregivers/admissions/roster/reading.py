"""A roster's rows, sorted into people to take, people to skip and errors."""

from datetime import date

from caregivers.admissions.roster import people
from caregivers.admissions.roster.dates import AmbiguousDate, DateFault, DateStyle, Order
from caregivers.admissions.roster.values import (
    MAX_ROWS,
    TOO_LONG,
    ListedPerson,
    Remark,
    Roster,
    RosterRefusal,
    RosterRow,
    Skip,
)

REPEATED = "is listed twice"


def read_roster(lines: list[RosterRow], *, today: date, date_order: Order | None = None) -> Roster:
    roster = Roster()
    roster.notices = [Remark(line.number, "Not a person, so left out.") for line in lines if _is_caption(line)]
    lines = [line for line in lines if not _is_caption(line)]
    if not lines:
        raise RosterRefusal("There are no residents under the headings. Export the roster again.")
    if len(lines) > MAX_ROWS:
        raise RosterRefusal(TOO_LONG)
    births = (line.values.get("date_of_birth", "") for line in lines)
    others = (line.values.get(field, "") for line in lines for field in ("date_of_death", "discharged"))
    dates = DateStyle(births, others, today, date_order)
    taken: dict[str, ListedPerson] = {}
    for line in lines:
        try:
            _take(line, dates, roster, taken)
        except people.RowFault as fault:
            roster.errors.append(Remark(line.number, str(fault)))
        except DateFault as fault:
            born = line.values["date_of_birth"]
            roster.errors.append(Remark(line.number, f"The date of birth {people.quoted(born)} {fault}"))
            if isinstance(fault, AmbiguousDate):
                roster.ambiguous_date = roster.ambiguous_date or born
    roster.entries = list(taken.values())
    for skip in roster.skipped:
        if skip.reason == people.DIED and (alive := taken.get(skip.record_id)):
            roster.errors.append(Remark(alive.row, f"Row {skip.row} has the same record id, and says that they died."))
    roster.errors.sort()
    return roster


def _take(line: RosterRow, dates: DateStyle, roster: Roster, taken: dict[str, ListedPerson]) -> None:
    if line.overflows:
        raise people.RowFault("It has more cells than there are headings. Is there a comma outside quotation marks?")
    if reason := people.absence(line.values, dates):
        roster.skipped.append(Skip(line.number, people.record_id(line.values), reason))
        return
    entry = ListedPerson(line.number, people.details(line.values, dates))
    record_id = entry.details["record_id"]
    earlier = taken.setdefault(record_id, entry)
    if earlier.details != entry.details:
        raise people.RowFault(f"The record id {people.quoted(record_id)} is also on row {earlier.row}.")
    if earlier is not entry:
        roster.skipped.append(Skip(line.number, record_id, REPEATED))


def _is_caption(line: RosterRow) -> bool:
    """A section's title, a sentence under the table or an empty room. A lone id or name is an error instead."""
    filled = {field: value for field, value in line.values.items() if value}
    if not line.values["record_id"]:
        names = [value for field, value in filled.items() if field.endswith("_name")]
        if all(name.casefold() in ("vacant", "empty") for name in names) and "date_of_birth" not in filled:
            return True
    if len(filled) != 1:
        return False
    [(field, value)] = filled.items()
    if field == "record_id":
        return sum(word.isalpha() for word in value.split()) >= (2 if any(map(str.isdigit, value)) else 1)
    return len(value.split()) > 5 or value.endswith(":")
