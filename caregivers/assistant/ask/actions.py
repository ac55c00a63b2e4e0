"""One way to ask, for the portal, the API and the console, and the list of what could not be answered.

No language model sees a resident's records, because it could turn "she said" into "it happened".
"""

import hashlib
import re
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

from asgiref.sync import async_to_sync
from django.db import transaction
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from caregivers import audit
from caregivers.assistant.ask.core import names
from caregivers.assistant.ask.core.account import declined, give_account
from caregivers.assistant.ask.core.subjects import subject_of
from caregivers.assistant.ask.core.words import WORDING, WORDS
from caregivers.assistant.ask.queries import Reader, evidence_for, names_of, residents_for
from caregivers.assistant.library.core.answering import LONGEST_QUESTION, find_answer
from caregivers.assistant.library.core.answers import Answer, Citation
from caregivers.assistant.library.core.retrieval import Index
from caregivers.assistant.library.core.writing import write_answer
from caregivers.assistant.library.queries import current_index
from caregivers.assistant.models.questions import UnansweredQuestion
from caregivers.assistant.periods import read_part_of_day, read_period
from caregivers.models import AuditEntry, User
from caregivers.residents.names import Mention, renamed
from companion.core.text.plain import fold, storable, words
from companion.models import Home, Resident
from companion.runtime import configured

MOST_RECORDS = 5000
# For "How is she?", which gives neither a subject nor a period.
USUAL_PERIOD = timedelta(days=7)

MOST_KEPT = 1000

_CARE_INTENTS = ("clinical", "unknown")
# Stands for any resident, so that the classifier sees a particular person however the name was typed.
_SOMEONE = "Mrs Smith"


def recall(*, asked: Answer, unnamed: str, resident: Resident, reader: Reader) -> tuple[Answer, dict[str, str]]:
    """The answer, and the address of each record that it cites. `unnamed` is the question without their name."""
    if re.search(WORDS["profile"], fold(asked.question)):
        return declined(asked, "on_profile", name=resident.name), {}
    try:
        period, rest = read_part_of_day(*read_period(fold(unnamed), Home.load().local_time()))
    except ValueError:
        return declined(asked, "no_such_date"), {}
    subject = subject_of(rest)
    if period.start is None and not subject.terms and not subject.kinds:
        period = replace(period, start=period.end - USUAL_PERIOD)
    what = "records, to answer a question"
    audit.record(actor=reader or audit.CONSOLE, kind=AuditEntry.Kind.READ, what=what, resident=resident)
    records = evidence_for(reader, resident, period, most=MOST_RECORDS)
    if len(records) == MOST_RECORDS:
        # The answer names its period, and its counts must be true of it.
        period = replace(period, start=records[0].at)
    answer = give_account(asked, resident.name, subject, period, records)
    cited = {citation.key for citation in answer.citations}
    return answer, {record.source: record.url for record in records if record.source in cited}


@transaction.atomic
def note_unanswered(*, text: str) -> None:
    questions = UnansweredQuestion.objects
    question, _ = questions.get_or_create(digest=_digest(text), defaults={"text": text})
    questions.filter(pk=question.pk).update(times=F("times") + 1, asked_at=timezone.now())
    questions.filter(pk__in=list(questions.order_by("-asked_at").values_list("pk", flat=True)[MOST_KEPT:])).delete()


def note_answered(*, text: str) -> None:
    """Read first, so that most answers need no write."""
    for question in UnansweredQuestion.objects.filter(digest=_digest(text)):
        question.delete()


@transaction.atomic
def dismiss_question(*, question: UnansweredQuestion, actor: User) -> None:
    question.delete()
    audit.changed(actor, "dismissed an unanswered question")


def _digest(text: str) -> str:
    return hashlib.sha256(" ".join(words(text)).encode()).hexdigest()


@dataclass(frozen=True)
class AskResult:
    answer: Answer
    # Whose records it is from.
    resident: Resident | None = None
    # The address of each cited record, by its source.
    links: dict[str, str] = field(default_factory=dict)

    def link_to(self, cited: Citation) -> str:
        if self.resident:
            return self.links.get(cited.key, "")
        return reverse("passage", args=[cited.key], query={"start": cited.start, "end": cited.end}, fragment="cited")

    def as_json(self) -> dict[str, Any]:
        citations = [
            {
                **{name: getattr(cited.passage, name) for name in ("document", "title", "date", "heading", "page")},
                "quote": cited.quote,
                "url": self.link_to(cited) or None,
            }
            for cited in self.answer.citations
        ]
        record_id = self.resident.record_id if self.resident else None
        return self.answer.as_json() | {"citations": citations, "resident": record_id}


def ask(*, question: str, reader: Reader, resident: Resident | None = None, listed: bool = True) -> AskResult:
    """Raises BadQuestion. `listed` is whether managers are to hear of it if the library has no answer."""
    question = storable(question).strip()
    found = names.mentions(question[:LONGEST_QUESTION], names_of(residents_for(reader)))
    if resident is None and not found:
        return AskResult(_from_library(question, listed=listed))
    screenings = [_search(wording, Index([])) for wording in (question, _reworded(question, found, _SOMEONE))]
    emergency = screenings[0].emergency or screenings[1].emergency
    for screened in screenings:
        if screened.classification.intent == "personal_health":
            return AskResult(replace(screened, question=question, emergency=emergency))
    asked = Answer(question, screenings[0].classification, emergency=emergency)
    return _about_a_resident(asked, found, resident, reader)


def _about_a_resident(asked: Answer, found: list[Mention], chosen: Resident | None, reader: Reader) -> AskResult:
    question, meant = asked.question, names.meant(found)
    if chosen and (not meant or chosen.pk in meant):
        meant = frozenset({chosen.pk})
    elif chosen:
        meant |= {chosen.pk}
    residents = list(residents_for(reader).filter(pk__in=meant))
    if len(found) == 1 and not chosen:
        # A name or room that is shared with someone who has left means the person who is here.
        residents = [one for one in residents if one.left_at is None] or residents
    if not (asked.emergency or re.search(WORDS["advice"], fold(question))):
        if len(residents) != 1:
            return AskResult(declined(asked, "which_resident", names=" or ".join(map(str, residents[:5]))))
        unnamed = renamed(question, found, " ")
        answer, links = recall(asked=asked, unnamed=unnamed, resident=residents[0], reader=reader)
        if answer.answered or found or re.search(WORDS["pronoun"], fold(question)):
            return AskResult(answer, residents[0], links)
        # Someone is chosen, but the question may be a general one.
        general = _from_library(question, about=meant)
        return AskResult(general) if general.answered else AskResult(answer, residents[0])
    general = _from_library(_reworded(question, found, "a resident"), about=meant)
    return AskResult(replace(general, question=question, emergency=asked.emergency))


def _from_library(question: str, *, about: frozenset[int] = frozenset(), listed: bool = False) -> Answer:
    answer = _search(question, current_index())
    # Every resident, whatever the asker's scope. This decides only what is kept and what is sent.
    about |= names.could_name(question, names_of(Resident.objects.all()))
    is_about_someone = bool(re.search(WORDS["someone"], question))
    if answer.answered:
        note_answered(text=question)
        model = configured.staff_model()
        if model and configured.may_send_words_of(Resident.objects.filter(pk__in=about)):
            return async_to_sync(write_answer)(answer, model)
    elif answer.classification.intent in _CARE_INTENTS:
        if is_about_someone:
            return replace(answer, suggestions=(WORDING["if_a_resident"], *answer.suggestions[-1:]))
        if listed and not about and not answer.emergency:
            note_unanswered(text=question)
    return answer


def _search(question: str, index: Index) -> Answer:
    instruction = Home.load().emergency_instruction
    return find_answer(question, index, configured.embedder(), emergency_instruction=instruction)


def _reworded(question: str, found: list[Mention], name: str) -> str:
    return renamed(question, found, name)[:LONGEST_QUESTION]
