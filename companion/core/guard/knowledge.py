"""What a brief supplies, and who vouches for it."""

from functools import cached_property

from companion.core.brief import Brief
from companion.core.wording import Wording, read


class Knowledge:
    def __init__(self, brief: Brief) -> None:
        self.brief = brief
        self.situation = brief.situation
        self.person = brief.situation.person

    @cached_property
    def message(self) -> Wording:
        return read(self.brief.message)

    @cached_property
    def facts(self) -> list[Wording]:
        return [read(fact) for fact in self.brief.facts]

    @cached_property
    def from_staff(self) -> frozenset[str]:
        """The stems of everything that staff approved."""
        person = self.person
        texts = [*self.brief.facts, *person.notes, *person.comfort_topics, person.preferred_name]
        texts += [f"{other.name} {other.relation}" for other in person.key_people]
        if person.orientation:
            texts += [self.situation.home_name, f"room number {person.room}" if person.room else ""]
        if self.situation.call:
            texts += [self.situation.call.carer, self.situation.crisis_line]
        return frozenset().union(*(read(text).stems for text in texts))

    @cached_property
    def heard(self) -> frozenset[str]:
        """The same, with the resident's own words. They may be repeated, but prove nothing about today."""
        earlier = (read(exchange.text).stems for exchange in self.situation.history if not exchange.restricted)
        return self.from_staff.union(self.message.stems, *earlier)
