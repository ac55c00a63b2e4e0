"""The home's queue of questions, memories and suggestions."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from caregivers.actions import audit
from caregivers.models import AuditEntry
from caregivers.queries import knowledge as waiting
from caregivers.views.guards import StaffRequest, for_care_staff, open_resident
from companion.actions.suggestions import accept_topic, settle
from companion.models.knowledge import Suggestion

SHOWN = 40


@for_care_staff
@require_safe
def knowledge_queue(request: StaffRequest) -> HttpResponse:
    user = request.user
    audit.record(actor=user, kind=AuditEntry.Kind.READ, what="questions, memories and suggestions waiting")
    context = {
        "in_queue": True,
        "shown": SHOWN,
        "questions": waiting.waiting_questions(user).select_related("resident")[:SHOWN],
        "memories": waiting.waiting_memories(user).select_related("resident", "written_by")[:SHOWN],
        "suggestions": waiting.waiting_suggestions(user).select_related("resident")[:SHOWN],
    }
    return render(request, "caregivers/knowledge/queue.html", context)


@for_care_staff
@require_POST
def dismiss_question(request: StaffRequest, pk: int, question: int) -> HttpResponse:
    resident = open_resident(request, pk, "a question")
    if resident.questions.filter(pk=question).update(dismissed=True):
        audit.changed(request.user, f"dismissed question {question}", resident)
    messages.success(request, "That question is off the list.")
    return back(request, "answers", pk)


@for_care_staff
@require_POST
def settle_suggestion(request: StaffRequest, pk: int, suggestion: int) -> HttpResponse:
    resident = open_resident(request, pk, "a suggestion")
    row = get_object_or_404(resident.suggestions.exclude(turn__restricted=True), pk=suggestion)
    if "accept" in request.POST and row.kind == Suggestion.Kind.TOPIC:
        accept_topic(suggestion=row)
        audit.changed(request.user, "added a suggested comfort topic", resident)
        messages.success(request, "Added as a private comfort topic.")
    else:
        settle(suggestion=row)
        audit.changed(request.user, f"dismissed suggestion {suggestion}", resident)
        messages.success(request, "That suggestion is off the list.")
    return back(request, "memories", pk)


def back(request: StaffRequest, tab: str, pk: int) -> HttpResponse:
    """To the queue, for someone who is working through it."""
    return redirect("knowledge_queue") if "in_queue" in request.POST else redirect(tab, pk)
