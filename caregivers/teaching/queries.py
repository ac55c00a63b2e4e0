"""What waits for staff to teach Clara."""

from datetime import timedelta

from django.db.models import Count, Max, OuterRef, Q, QuerySet, Subquery
from django.urls import reverse
from django.utils import timezone

from caregivers import access
from caregivers.models import User
from companion.models import Resident, Turn
from companion.models.knowledge import Memory, Question, Suggestion

RECURS_AT = 2
RECURS_WITHIN = timedelta(days=14)


def waiting_questions(user: User) -> QuerySet[Question]:
    """Most asked first, each with `times`, `last_asked` and its first `wording`."""
    counted = Q(turns__restricted=False, turns__at__gte=timezone.now() - RECURS_WITHIN)
    wordings = Turn.objects.filter(questions=OuterRef("pk"), restricted=False).values("text")
    return (
        Question.objects.filter(resident__in=_living_here(user), dismissed=False)
        .annotate(times=Count("turns", filter=counted), last_asked=Max("turns__at", filter=counted))
        .filter(times__gte=RECURS_AT)
        .annotate(wording=Subquery(wordings[:1]))
        .order_by("-times", "pk")
    )


def waiting_memories(user: User) -> QuerySet[Memory]:
    return Memory.objects.filter(resident__in=_living_here(user), approved_at=None)


def waiting_suggestions(user: User) -> QuerySet[Suggestion]:
    return Suggestion.objects.filter(resident__in=_living_here(user), settled=False).exclude(turn__restricted=True)


def waiting_counts(user: User) -> list[tuple[str, int, str]]:
    """A label, a count and an address for each kind of work that this person has waiting."""
    kinds = [
        ("Recurring questions to answer", waiting_questions(user).count(), "questions"),
        ("Memories to approve", waiting_memories(user).count() if user.is_senior else 0, "memories"),
        ("Suggested memories and topics", waiting_suggestions(user).count(), "suggestions"),
    ]
    return [(label, count, f"{reverse('knowledge_queue')}#{anchor}") for label, count, anchor in kinds if count]


def _living_here(user: User) -> QuerySet[Resident]:
    return access.residents_for(user).filter(presence=Resident.Presence.HERE)
