"""Saving answers and memories, counting unanswered questions, and offering staff what a resident has shared."""

from collections.abc import Collection
from datetime import datetime
from functools import partial
from typing import Any
from uuid import uuid4

from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from companion.core.ports import Embedder
from companion.core.replies import staff_words
from companion.core.replies.suggestions import is_happy_to_keep
from companion.core.situation import KeyPerson, Person, Situation
from companion.core.text.utterance import read
from companion.core.tiers import Tier
from companion.core.understanding.questions import likeness
from companion.core.understanding.subjects import stems
from companion.knowledge.situation import person_of
from companion.models import ComfortTopic, Home, Resident, Turn
from companion.models.knowledge import Answer, Memory, Question, Suggestion
from companion.runtime import configured

_COMPARED = 300

MOST_ANSWERS = 60
MOST_MEMORIES = 100

MOST_WAITING = 12
_CALM = 0.3
_LONGEST = {Suggestion.Kind.MEMORY: 600, Suggestion.Kind.TOPIC: 80}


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


class Unfit(ValueError):
    """Why Clara cannot take this, in words for staff."""


def check_words(text: str, resident: Resident) -> None:
    home = Home.load()
    if fault := staff_words.fault(text, Situation(home.local_time(), person_of(resident), home.name)):
        raise Unfit(f"Clara cannot say this, because it {fault}.")


@transaction.atomic
def save_answer(
    *, answer: Answer, actor: Any, now: datetime | None = None, changed: Collection[str] | None = None
) -> Answer:
    """Whoever saves it vouches for it. The questions that it answers leave the queue."""
    if not answer.pk and answer.resident.answers.count() >= MOST_ANSWERS:
        raise Unfit(f"A resident can have {MOST_ANSWERS} answers. Remove one that is no longer needed.")
    check_words(answer.text, answer.resident)
    answer.approved_by, answer.approved_at = actor, now or timezone.now()
    _save(answer, changed, "approved_by", "approved_at")
    forget_answered(answer=answer, embedder=configured.embedder())
    return answer


@transaction.atomic
def save_memory(
    *,
    memory: Memory,
    actor: Any,
    approve: bool,
    photo: bytes | None = None,
    remove_photo: bool = False,
    changed: Collection[str] | None = None,
) -> Memory:
    """Any change withdraws the approval, unless it is approved anew. `photo` comes from `as_plain_jpeg`."""
    if not memory.pk and memory.resident.memories.count() >= MOST_MEMORIES:
        raise Unfit(f"A resident can have {MOST_MEMORIES} memories. Remove one that is no longer needed.")
    check_words(memory.text, memory.resident)
    if (photo or remove_photo) and (old := memory.photo.name):
        transaction.on_commit(partial(memory.photo.storage.delete, old))
        memory.photo = ""
    if photo:
        memory.photo.save(f"{uuid4().hex}.jpg", ContentFile(photo), save=False)
    memory.written_by, memory.written_at = actor, timezone.now()
    memory.approved_by, memory.approved_at = (actor, memory.written_at) if approve else (None, None)
    photo_column = ["photo"] if photo or remove_photo else []
    _save(memory, changed, "written_by", "written_at", "approved_by", "approved_at", *photo_column)
    return memory


def approve_memory(*, memory: Memory, actor: Any, written_at: datetime) -> bool:
    """False if it has been changed since the version that was read, written at `written_at`."""
    check_words(memory.text, memory.resident)
    unchanged = Memory.objects.filter(pk=memory.pk, written_at=written_at)
    return bool(unchanged.update(approved_by=actor, approved_at=timezone.now()))


def _save(row: Answer | Memory, changed: Collection[str] | None, *also: str) -> None:
    """Given what was changed, it leaves the other columns to any colleague who is changing them."""
    row.save(update_fields=[*changed, *also] if row.pk and changed is not None else None)


def suggest_memory(*, turn: Turn, text: str = "") -> Suggestion | None:
    """The resident's turn, or the part of it given as `text`. None if it is unfit or already known."""
    return _suggest(turn, Suggestion.Kind.MEMORY, text or turn.text)


def suggest_topic(*, turn: Turn, topic: str) -> Suggestion | None:
    """A comfort topic that came up in the resident's turn. None if it is unfit or already known."""
    known = ComfortTopic.objects.filter(resident__turns=turn).values_list("topic", flat=True)
    if any(stems(topic) in stems(other) for other in known):
        return None
    return _suggest(turn, Suggestion.Kind.TOPIC, topic)


@transaction.atomic
def accept_topic(*, suggestion: Suggestion) -> None:
    """It starts private: whether it is fit for a group is a separate decision."""
    if settle(suggestion=suggestion):
        suggestion.resident.comfort_topics.get_or_create(topic=suggestion.text)


def settle(*, suggestion: Suggestion) -> bool:
    return bool(Suggestion.objects.filter(pk=suggestion.pk, settled=False).update(settled=True))


def _suggest(turn: Turn, kind: Suggestion.Kind, text: str) -> Suggestion | None:
    resident, text = turn.resident, text.strip()
    if resident is None or turn.speaker != Turn.Speaker.RESIDENT:
        return None
    if turn.restricted or turn.tier != Tier.NONE or turn.distress >= _CALM or not 0 < len(text) <= _LONGEST[kind]:
        return None
    earlier = list(resident.suggestions.filter(kind=kind).values_list("text", "settled"))
    if any(stems(text) == stems(other) for other, _ in earlier) or sum(not done for _, done in earlier) >= MOST_WAITING:
        return None
    person = Person(avoided_topics=tuple(resident.avoided_topics.values_list("topic", flat=True)))
    if not all(is_happy_to_keep(words, person, configured.embedder()) for words in {turn.text, text}):
        return None
    return resident.suggestions.create(kind=kind, text=text, turn=turn)
