"""What a roster is made of, and its limits."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

MAX_BYTES = 10 * 1024 * 1024
MAX_ROWS = 20_000
MAX_COLUMNS = 500
# Room for titles, repeated headings and footers around a full roster.
MAX_FILLED_ROWS = MAX_ROWS + 2_000
TOO_LARGE = "The file is over the limit of 10 MB. Delete the columns that Clara does not need, or split it."
TOO_LONG = "The roster is over the limit of 20,000 rows. Split it into smaller files."


class RosterRefusal(Exception):
    """The file as a whole cannot be used. The message says why, and what to do."""


class Field(StrEnum):
    RECORD_ID = "record_id"
    FIRST_NAME = "first_name"
    LAST_NAME = "last_name"
    FULL_NAME = "full_name"
    PREFERRED_NAME = "preferred_name"
    DATE_OF_BIRTH = "date_of_birth"
    ROOM = "room"
    UNIT = "unit"
    STATUS = "status"
    DATE_OF_DEATH = "date_of_death"
    DECEASED = "deceased"
    LIVING = "living"
    DISCHARGED = "discharged"

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


# What is kept of a resident, with the longest value of each.
STORED = {
    "record_id": 64,
    "first_name": 80,
    "last_name": 80,
    "preferred_name": 80,
    "room": 30,
    "date_of_birth": 10,
    "unit": 60,
}

# A value, perhaps empty, for each of STORED. The date is in ISO form.
Details = dict[str, str]
Mapping = dict[Field, int]


class Row(NamedTuple):
    """`number` is the one that a spreadsheet shows."""

    number: int
    cells: list[str]


class Sheet(NamedTuple):
    name: str
    rows: list[Row]


class RosterRow(NamedTuple):
    """A row with nothing left but the columns that Clara needs."""

    number: int
    values: dict[str, str]
    overflows: bool = False


class Remark(NamedTuple):
    row: int
    message: str


class ListedPerson(NamedTuple):
    row: int
    details: Details


class Skip(NamedTuple):
    row: int
    record_id: str
    reason: str


@dataclass
class Roster:
    entries: list[ListedPerson] = field(default_factory=list)
    skipped: list[Skip] = field(default_factory=list)
    errors: list[Remark] = field(default_factory=list)
    notices: list[Remark] = field(default_factory=list)
    # The first date that could be read either way.
    ambiguous_date: str = ""
