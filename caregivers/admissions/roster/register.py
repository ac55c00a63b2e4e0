"""The residents whom Clara already has, and the ways to find one from a roster's row."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from caregivers.admissions.roster.identity import Identity, loose_id
from caregivers.admissions.roster.values import Details

# Keeps a file full of namesakes quick to read.
_MOST_COMPARED = 20


@dataclass(frozen=True, eq=False)
class Known:
    details: Details
    # What the last roster said. A value that differs from it is a staff edit.
    imported: Details
    # None for someone whom an earlier row of the same roster is about to admit.
    pk: int | None = None
    # What was recorded under each id that they had before.
    former: tuple[Details, ...] = ()
    has_left: bool = False
    has_died: bool = False

    @property
    def record_id(self) -> str:
        return self.details["record_id"]

    @property
    def descriptions(self) -> list[Details]:
        """As Clara has them, as the last roster had them, and as they were under each former id."""
        return [self.details, *(self.details | other for other in (self.imported, *self.former))]

    @cached_property
    def identities(self) -> set[Identity]:
        called = self.details | {"first_name": self.details["preferred_name"] or self.details["first_name"]}
        return {Identity.of(details) for details in (*self.descriptions, called)}

    def has_had(self, record_id: str) -> bool:
        return any(details["record_id"] == record_id for details in self.descriptions)

    def agrees_with(self, person: Identity) -> bool:
        return any(map(person.agrees_with, self.identities))


class Register:
    def __init__(self, residents: Iterable[Known]) -> None:
        self.holders: dict[str, Known] = {}
        self._by_loose_id: dict[str, list[Known]] = defaultdict(list)
        self._by_name: dict[tuple[str, ...], list[Known]] = defaultdict(list)
        for known in residents:
            self.holders[known.record_id] = known
            self.add_ids(known)
            for heading in {heading for person in known.identities for heading in _headings(person)}:
                self._by_name[heading].append(known)

    def add_ids(self, known: Known) -> None:
        for record_id in {loose_id(details["record_id"]) for details in known.descriptions}:
            self._by_loose_id[record_id].append(known)

    def with_id_like(self, record_id: str) -> list[Known]:
        """Those who have, or once had, this id or one that differs only in zeros, spaces or capitals."""
        return self._by_loose_id.get(loose_id(record_id), [])[:_MOST_COMPARED]

    def resembling(self, person: Identity) -> list[Known]:
        near = (known for heading in _headings(person) for known in self._by_name.get(heading, [])[:_MOST_COMPARED])
        return [known for known in dict.fromkeys(near) if any(map(person.resembles, known.identities))]


def _headings(person: Identity) -> list[tuple[str, ...]]:
    """Anyone who resembles this person is filed under at least one of these. The closest come first."""
    first, last, born = person
    dated = [(first, last, born), (first, "", born), ("", last, born)] if born else []
    return [*dated, (first, last), (first, last[:1] + last[-2:]), (first[:1] + first[-2:], last)]
