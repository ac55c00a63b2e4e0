"""One way to ask, for the portal, the API and the console."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from asgiref.sync import async_to_sync
from django.urls import reverse

from caregivers.assistant.actions.questions import note_answered, note_unanswered
from caregivers.assistant.actions.recalling import recall
from caregivers.assistant.core.answering import LONGEST_QUESTION, find_answer
from caregivers.assistant.core.answers import Answer, Citation
from caregivers.assistant.core.retrieval import Index
from caregivers.assistant.core.writing import write_answer
from caregivers.assistant.queries.library import current_index
from caregivers.assistant.queries.records import Reader, residents_for
from caregivers.assistant.queries.residents import names_of
from caregivers.assistant.recall import names
from caregivers.assistant.recall.account import declined
from caregivers.assistant.recall.words import WORDING, WORDS
from companion import configured
from companion.core.text import fold, storable
from companion.models import Home, Resident

_CARE_INTENTS = ("clinical", "unknown")
# Stands for any resident, so that the classifier sees a particular person however the name was typed.
_SOMEONE = "Mrs Smith"


@dataclass(frozen=True)
class Reply:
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


def ask(*, question: str, reader: Reader, resident: Resident | None = None, listed: bool = True) -> Reply:
    """Raises BadQuestion. `listed` is whether managers are to hear of it if the library has no answer."""
    question = storable(question).strip()
    found = names.mentions(question[:LONGEST_QUESTION], names_of(residents_for(reader)))
    if resident is None and not found:
        return Reply(_from_library(question, listed=listed))
    screenings = [_search(wording, Index([])) for wording in (question, _reworded(question, found, _SOMEONE))]
    emergency = screenings[0].emergency or screenings[1].emergency
    for screened in screenings:
        if screened.classification.intent == "personal_health":
            return Reply(replace(screened, question=question, emergency=emergency))
    asked = Answer(question, screenings[0].classification, emergency=emergency)
    return _about_a_resident(asked, found, resident, reader)


def _about_a_resident(asked: Answer, found: list[names.Mention], chosen: Resident | None, reader: Reader) -> Reply:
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
            return Reply(declined(asked, "which_resident", names=" or ".join(map(str, residents[:5]))))
        unnamed = names.renamed(question, found, " ")
        answer, links = recall(asked=asked, unnamed=unnamed, resident=residents[0], reader=reader)
        if answer.answered or found or re.search(WORDS["pronoun"], fold(question)):
            return Reply(answer, residents[0], links)
        # Someone is chosen, but the question may be a general one.
        general = _from_library(question, about=meant)
        return Reply(general) if general.answered else Reply(answer, residents[0])
    general = _from_library(_reworded(question, found, "a resident"), about=meant)
    return Reply(replace(general, question=question, emergency=asked.emergency))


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


def _reworded(question: str, found: list[names.Mention], name: str) -> str:
    return names.renamed(question, found, name)[:LONGEST_QUESTION]
