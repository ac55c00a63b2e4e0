"""Whether two descriptions are of one person."""

import re
from typing import NamedTuple

from rapidfuzz.distance import OSA

from caregivers.admissions.roster.values import Details
from caregivers.admissions.roster.words import key

IDENTIFYING = ("first_name", "last_name", "date_of_birth")
_SHORTEST_MISSPELT_NAME = 5
# Further apart than this, they could be a parent and a child of the same name.
_MOST_YEARS_MISTYPED = 10


class Identity(NamedTuple):
    """Without case, accents or punctuation. A part that is not known is empty."""

    first: str
    last: str
    born: str

    @classmethod
    def of(cls, details: Details) -> "Identity":
        first, last, born = (details.get(name, "") for name in IDENTIFYING)
        return cls(key(first), key(last), born)

    def agrees_with(self, other: "Identity") -> bool:
        """Nothing that both state is different."""
        return all(mine == theirs or not mine or not theirs for mine, theirs in zip(self, other, strict=True))

    def shares_a_part_with(self, other: "Identity") -> bool:
        return any(mine and mine == theirs for mine, theirs in zip(self, other, strict=True))

    def is_correction_of(self, other: "Identity") -> bool:
        """One part differs, in a way that a spouse, a twin or a stranger would not explain."""
        if self.agrees_with(other._replace(born=self.born)) and self.last and other.last:
            return self.agrees_with(other) or _is_mistyped_date(self.born, other.born)
        if self.born and self.born == other.born:
            # A first name and a birthday are enough to accept a married name.
            return self.first == other.first or (self.last == other.last and _is_variant(self.first, other.first))
        if (self.born and other.born) or not self.last:
            return False
        return (self.first == other.first and _is_misspelt(self.last, other.last)) or (
            self.last == other.last and _is_misspelt(self.first, other.first)
        )

    def resembles(self, other: "Identity") -> bool:
        """Alike enough to ask whether they are one person under two ids."""
        if self.born and self.born == other.born:
            return self.first == other.first or bool(self.last and self.last == other.last)
        return self.is_correction_of(other) or (self.last == other.last and self.agrees_with(other))


def loose_id(record_id: str) -> str:
    """The same for ids whose zeros, spaces or capitals a spreadsheet has changed."""
    return re.sub(r"[\s,.-]", "", record_id).casefold().lstrip("0")


def erasure_marks(details: Details) -> list[str]:
    """Each way to know an erased person on a roster. An id alone is not one: it may be given to someone new."""
    record_id, (first, last, born) = loose_id(details["record_id"]), Identity.of(details)
    marks = [(record_id, first, last, "")]
    if born:
        marks += [("", first, last, born), (record_id, first, "", born), (record_id, "", last, born)]
    return ["|".join(mark) for mark in marks]


def _is_misspelt(one: str, other: str) -> bool:
    """A slip inside a long name. Other people's names differ at the ends (Ronald, Donald; Francis, Frances)."""
    long_enough = max(len(one), len(other)) >= _SHORTEST_MISSPELT_NAME
    return long_enough and one[:1] == other[:1] and one[-2:] == other[-2:] and OSA.distance(one, other) == 1


def _is_variant(one: str, other: str) -> bool:
    """Ann and Anne, or Mary and Mary Jane. That is enough only when the surname and the birthday agree."""
    return one.startswith(other) or other.startswith(one) or OSA.distance(one, other) == 1


def _is_mistyped_date(one: str, other: str) -> bool:
    """Only one of the year, month and day is wrong, or the day and month have changed places."""
    parts, (year, month, day) = one.split("-"), other.split("-")
    wrong = sum(mine != theirs for mine, theirs in zip(parts, (year, month, day), strict=True))
    return (wrong == 1 and abs(int(parts[0]) - int(year)) <= _MOST_YEARS_MISTYPED) or parts == [year, day, month]
