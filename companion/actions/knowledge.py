"""Saving answers and memories."""

from collections.abc import Collection
from datetime import datetime
from functools import partial
from typing import Any
from uuid import uuid4

from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone

from companion import configured
from companion.actions.questions import forget_answered
from companion.core.knowing import vouched
from companion.core.situation import Situation
from companion.models import Home, Resident
from companion.models.knowledge import Answer, Memory
from companion.queries.situation import person_of

MOST_ANSWERS = 60
MOST_MEMORIES = 100


class Unfit(ValueError):
    """Why Clara cannot take this, in words for staff."""


def check_words(text: str, resident: Resident) -> None:
    home = Home.load()
    if fault := vouched.fault(text, Situation(home.local_time(), person_of(resident), home.name)):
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
