"""Keeping other residents out of a family update."""

import re

from caregivers.assistant.reports.core.artifacts import Charter, Person
from caregivers.assistant.reports.core.phrases import holds
from caregivers.assistant.reports.core.records import Records
from companion.core.text.name_spelling import as_typed
from companion.core.text.plain import fold, words

_ROOM = re.compile(r"\b(?:room|rm|bed) ?(\d\w*)")


class FamilyScreen:
    """Even a note that is marked for the family is left out, whole, if it gives another resident's name or room."""

    def __init__(self, charter: Charter, records: Records) -> None:
        own = {word for person in charter.people for word in _name_words(person)}
        others = records.other_residents()
        self._rooms = {fold(person.room) for person in charter.people}
        self._names = {word for person in others for word in _name_words(person)} - own
        self._names = {name for name in self._names if len(name) > 1}
        # Someone who shares their first name is told apart by an initial, or as "the other".
        self._namesakes = [
            phrase
            for person in others
            if (name := as_typed(person.name)) in own
            for phrase in (f"other {name}", f"{name} {as_typed(person.full_name.split()[-1])[:1]}")
        ]

    def names_someone(self, text: str) -> bool:
        """For what a person types: only a capital makes "Will" or "Rose" a name."""
        return self._names_in(" ".join(word for word in text.split() if not word.islower()))

    def allows(self, text: str) -> bool:
        return not (
            self._names_in(text)
            or holds(as_typed(text), self._namesakes)
            or not self._rooms.issuperset(_ROOM.findall(fold(text)))
        )

    def _names_in(self, text: str) -> bool:
        return not self._names.isdisjoint(word.removesuffix("'s") for word in words(as_typed(text)))


def _name_words(person: Person) -> list[str]:
    return words(as_typed(f"{person.name} {person.full_name}"))
