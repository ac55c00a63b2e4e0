"""What a brief supplies, and who vouches for it."""

from functools import cached_property

from companion.core.checks.brief import Brief
from companion.core.text.utterance import NEGATORS
from companion.core.text.wording import Wording, read, stems

# Words that Clara may put around a supplied fact, because they add no claim to it.
_FRAME = stems("today right now safe called moment")


class Knowledge:
    """What a reply may rely on, kept apart by whether staff or the resident said it."""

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
        """The stems of `from_staff`, with those of the resident's own words.

        Clara may say a resident's words back, but they do not prove that anything is true today.
        """
        earlier = (read(exchange.text).stems for exchange in self.situation.history if not exchange.restricted)
        return self.from_staff.union(self.message.stems, *earlier)

    def restates(self, sentence: Wording) -> bool:
        """Whether the sentence says what one supplied fact says, with nothing added and the same denials."""
        needed = sentence.stems - _FRAME - read(self.person.preferred_name).stems
        denies = bool(NEGATORS.intersection(sentence.words))
        return bool(needed) and any(
            needed <= fact.stems and denies == bool(NEGATORS.intersection(fact.words)) for fact in self._statements
        )

    def mostly_supplies(self, sentence: Wording, by_anyone: bool) -> bool:
        """Whether two thirds of its words were supplied by staff or, if `by_anyone`, by the resident too."""
        needed = sentence.stems - _FRAME - read(self.person.preferred_name).stems
        if by_anyone:
            return len(needed & self.heard) * 3 >= len(needed) * 2 > 0
        # A word must come from a fact or a note, because a key person's name does not make what is said of them true.
        stated = frozenset().union(
            *(fact.stems for fact in self._statements), *(read(n).stems for n in self.person.notes)
        )
        return bool(needed & stated) and len(needed & self.from_staff) * 3 >= len(needed) * 2

    @cached_property
    def _statements(self) -> list[Wording]:
        found = [read(sentence) for fact in self.facts for sentence in fact.sentences] + self.facts
        if self.person.orientation:
            now = self.situation
            place = f"care home {now.home_name}" + (f" own room number {self.person.room}" if self.person.room else "")
            found.append(read(f"{now.now:%A} {now.part_of_day} {place}"))
        return found
