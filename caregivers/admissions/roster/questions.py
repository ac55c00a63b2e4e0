"""What a person is asked when Clara cannot be sure who a row is."""

from dataclasses import dataclass
from datetime import date

from caregivers.admissions.roster.people import quoted
from caregivers.admissions.roster.register import Known
from caregivers.admissions.roster.values import Details, ListedPerson

NEW = "new"
READMIT = "readmit"
LEAVE_OUT = "leave_out"

# By the row's record id: one of the three answers above, or what `same_as` returns.
Answers = dict[str, str]


def same_as(record_id: str) -> str:
    return f"same:{record_id}"


def describe(details: Details) -> str:
    born = date.fromisoformat(details["date_of_birth"]) if details["date_of_birth"] else None
    parts = [
        f"{details['first_name']} {details['last_name']}".strip(),
        born and f"born {born.day} {born:%b %Y}",
        details["room"] and f"room {details['room']}",
        f"id {details['record_id']}",
    ]
    return ", ".join(part for part in parts if part)


@dataclass(frozen=True)
class RosterQuestion:
    entry: ListedPerson
    # Who the row may be.
    candidates: tuple[Known, ...]
    # The resident who has the row's id now.
    holder: Known | None
    was_erased: bool
    # What was answered, which may no longer be on offer.
    given: str

    @property
    def record_id(self) -> str:
        return self.entry.details["record_id"]

    @property
    def chosen(self) -> Known | None:
        return next((known for known in self.candidates if self.given == same_as(known.record_id)), None)

    @property
    def answer(self) -> str:
        """Empty while the question is open. Someone who was erased stays out unless it is said otherwise."""
        if self.chosen or self.given in (LEAVE_OUT, READMIT if self.was_erased else NEW):
            return self.given
        return LEAVE_OUT if self.was_erased else ""

    @property
    def doubt(self) -> str:
        if self.was_erased:
            return "This seems to be someone whose record was erased."
        if self.holder:
            return f"The record id {quoted(self.record_id)} belongs to a resident whose details are different."
        return "This may be someone who is already listed under another id."
