"""The list of what the library could not answer."""

import hashlib

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from caregivers.actions import audit
from caregivers.assistant.models.questions import UnansweredQuestion
from caregivers.models import User
from companion.core.text import words

MOST_KEPT = 1000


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
