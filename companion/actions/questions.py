"""Keeping count of the questions that Clara has no answer to."""

from django.db.models import OuterRef, Subquery

from companion.core.english.utterance import read
from companion.core.knowing.questions import likeness
from companion.core.ports import Embedder
from companion.core.situation import KeyPerson
from companion.models import Resident, Turn
from companion.models.knowledge import Answer, Question

_COMPARED = 300


def count_asking(*, resident: Resident, turn: Turn, people: tuple[KeyPerson, ...], embedder: Embedder | None) -> None:
    """With the question that means the same, or else as a new one."""
    said = read(turn.text)
    scores = {pk: likeness(said, read(text), people, embedder) for pk, text in _wordings(resident).items()}
    best = max(scores, key=scores.__getitem__, default=None)
    turn.questions.add(best if best and scores[best] else Question.objects.create(resident=resident))


def forget_answered(*, answer: Answer, embedder: Embedder | None) -> None:
    """Once the answer expires or is removed, they are counted afresh."""
    people = tuple(KeyPerson(*row) for row in answer.resident.key_people.values_list("name", "relation", "living"))
    answered = [
        pk
        for pk, text in _wordings(answer.resident).items()
        if any(likeness(read(text), read(wording), people, embedder) for wording in answer.wordings)
    ]
    Question.objects.filter(pk__in=answered).delete()


def _wordings(resident: Resident) -> dict[int, str]:
    first = Turn.objects.filter(questions=OuterRef("pk"), restricted=False).values("text")[:1]
    questions = resident.questions.annotate(wording=Subquery(first)).filter(wording__isnull=False).order_by("-pk")
    return dict(questions.values_list("pk", "wording")[:_COMPARED])
