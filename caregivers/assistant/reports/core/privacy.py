"""Keeping other residents out of a family update."""

import re
from dataclasses import replace

from caregivers.assistant.reports.core.artifacts import Charter
from caregivers.assistant.reports.core.records import Records
from caregivers.residents.names import finder_of_others
from companion.core.text.plain import fold

_ROOM = re.compile(r"\b(?:room|rm|bed) ?(\d\w*)")


class FamilyScreen:
    """Even a note that is marked for the family is left out, whole, if it gives another resident's name or room."""

    def __init__(self, charter: Charter, records: Records) -> None:
        self._rooms = {fold(person.room) for person in charter.people}
        # A record id may be a number that a note uses for something else.
        others = (replace(person.named, record_id="") for person in records.other_residents())
        self._others = finder_of_others([person.named for person in charter.people], others)

    def names_someone(self, text: str) -> bool:
        """For what a person types: only a capital makes "Will" or "Rose" a name."""
        return bool(self._others.mentions(fold(" ".join(word for word in text.split() if not word.islower()))))

    def allows(self, text: str) -> bool:
        return not self._others.mentions(fold(text)) and self._rooms.issuperset(_ROOM.findall(fold(text)))
