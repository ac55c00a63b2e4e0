"""Who each row of a roster is. A row gets a resident's record only if it is plainly theirs, or a person says so."""

from dataclasses import dataclass, field

from caregivers.admissions.roster.identity import Identity
from caregivers.admissions.roster.questions import LEAVE_OUT, Answers, RosterQuestion
from caregivers.admissions.roster.register import Known, Register
from caregivers.admissions.roster.values import ListedPerson

_MOST_CANDIDATES = 4


@dataclass
class Matches:
    """Each row is in one of `residents`, `newcomers` and `repeats`, unless its question keeps it out."""

    residents: dict[Known, ListedPerson] = field(default_factory=dict)
    newcomers: list[ListedPerson] = field(default_factory=list)
    # Rows for someone whom another row already stands for.
    repeats: list[tuple[Known, ListedPerson]] = field(default_factory=list)
    questions: list[RosterQuestion] = field(default_factory=list)

    def take(self, entry: ListedPerson, known: Known) -> None:
        if known in self.residents or known.pk is None:
            self.repeats.append((known, entry))
        else:
            self.residents[known] = entry


def match_rows(entries: list[ListedPerson], register: Register, answers: Answers, erased: frozenset[str]) -> Matches:
    matches, doubtful = Matches(), []
    # A resident's present id has the first claim on them, wherever its row is.
    for entry in sorted(entries, key=lambda entry: entry.details["record_id"] not in register.holders):
        if known := _plain_match(entry, register, matches, erased):
            matches.take(entry, known)
        else:
            doubtful.append(entry)
    # Fixed before any answer is applied, so that one answer does not change the next question.
    accounted_for = set(matches.residents)
    for entry in sorted(doubtful, key=lambda entry: entry.row):
        record_id = entry.details["record_id"]
        candidates = _candidates(entry, register, accounted_for)
        if candidates or record_id in erased:
            holder = register.holders.get(record_id)
            question = RosterQuestion(entry, candidates, holder, record_id in erased, answers.get(record_id, ""))
            matches.questions.append(question)
            if question.chosen:
                matches.take(entry, question.chosen)
            if question.chosen or question.answer in ("", LEAVE_OUT):
                continue
        matches.newcomers.append(entry)
        newcomer = Known(entry.details, imported={})
        register.add_ids(newcomer)
        accounted_for.add(newcomer)
    return matches


def _plain_match(entry: ListedPerson, register: Register, matches: Matches, erased: frozenset[str]) -> Known | None:
    record_id, person = entry.details["record_id"], Identity.of(entry.details)
    holder = register.holders.get(record_id)
    if holder is None:
        alike = [known for known in register.with_id_like(record_id) if known.agrees_with(person)]
        # 01002 in place of 1002 is a spreadsheet's doing. Beside 1002 it is a question, until that is answered once.
        return next((known for known in alike if known not in matches.residents or known.has_had(record_id)), None)
    if holder.agrees_with(person):
        # Only their rooms can show that two namesakes have been given each other's ids.
        room = entry.details["room"]
        moved = room and room != holder.imported.get("room", holder.details["room"])
        swapped = moved and any(other.details["room"] == room for other in _also_fitting(person, holder, register))
        return None if swapped else holder
    # The id of someone who has left is the likeliest to have been handed on.
    if holder.has_left or record_id in erased or _also_fitting(person, holder, register):
        return None
    return holder if any(map(person.is_correction_of, holder.identities)) else None


def _also_fitting(person: Identity, holder: Known, register: Register) -> list[Known]:
    return [known for known in register.resembling(person) if known is not holder and known.agrees_with(person)]


def _candidates(entry: ListedPerson, register: Register, accounted_for: set[Known]) -> tuple[Known, ...]:
    """Someone who has a row of their own is a candidate only on stronger grounds than someone who is missing."""
    record_id, person = entry.details["record_id"], Identity.of(entry.details)
    holder = register.holders.get(record_id)
    by_id = [
        known
        for known in register.with_id_like(record_id)
        if known not in accounted_for or any(map(person.shares_a_part_with, known.identities))
    ]
    by_name = [
        known
        for known in register.resembling(person)
        if holder or known not in accounted_for or (person.born and person in known.identities)
    ]
    return tuple(dict.fromkeys(known for known in (holder, *by_name, *by_id) if known))[:_MOST_CANDIDATES]
