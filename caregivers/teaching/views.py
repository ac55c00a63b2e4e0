"""The home's queue of questions and suggestions, and a resident's approved answers and memories."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from caregivers import audit
from caregivers.models import AuditEntry
from caregivers.portal.guards import StaffRequest, for_care_staff, for_senior_staff, open_resident
from caregivers.teaching.forms import AnswerForm, MemoryForm
from caregivers.teaching.queries import waiting_memories, waiting_questions, waiting_suggestions
from companion.core.replies.suggestions import in_claras_words
from companion.devices.views import photo_response
from companion.knowledge import actions as knowledge_actions
from companion.knowledge.actions import Unfit, accept_topic, save_answer, save_memory, settle
from companion.models.knowledge import Answer, Memory, Suggestion

SHOWN = 40

APPROVED = "Approved. Clara tells this memory when asked."
WAITS = "Saved. Clara will use it once a nurse or manager approves it."
UNREAD_CHANGE = "Saved, together with a change that someone else made meanwhile. Read it, then approve it."


@for_care_staff
@require_safe
def knowledge_queue(request: StaffRequest) -> HttpResponse:
    user = request.user
    audit.record(actor=user, kind=AuditEntry.Kind.READ, what="questions, memories and suggestions waiting")
    context = {
        "in_queue": True,
        "shown": SHOWN,
        "questions": waiting_questions(user).select_related("resident")[:SHOWN],
        "memories": waiting_memories(user).select_related("resident", "written_by")[:SHOWN],
        "suggestions": waiting_suggestions(user).select_related("resident")[:SHOWN],
    }
    return render(request, "caregivers/knowledge/queue.html", context)


@for_care_staff
@require_POST
def dismiss_question(request: StaffRequest, pk: int, question: int) -> HttpResponse:
    resident = open_resident(request, pk, "a question")
    if resident.questions.filter(pk=question).update(dismissed=True):
        audit.changed(request.user, f"dismissed question {question}", resident)
    messages.success(request, "That question is off the list.")
    return _back(request, "answers", pk)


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
    return _back(request, "memories", pk)


def _back(request: StaffRequest, tab: str, pk: int) -> HttpResponse:
    """To the queue, for someone who is working through it."""
    return redirect("knowledge_queue") if "in_queue" in request.POST else redirect(tab, pk)


@for_care_staff
@require_safe
def answers(request: StaffRequest, pk: int) -> HttpResponse:
    resident = open_resident(request, pk, "answers")
    context = {
        "resident": resident,
        "tab": "answers",
        "answers": resident.answers.select_related("approved_by"),
        "questions": waiting_questions(request.user).filter(resident=resident),
    }
    return render(request, "caregivers/knowledge/answers.html", context)


@for_care_staff
@require_http_methods(["GET", "POST"])
def write_answer(
    request: StaffRequest, pk: int, answer: int | None = None, question: int | None = None
) -> HttpResponse:
    resident = open_resident(request, pk, "an answer")
    row = get_object_or_404(resident.answers, pk=answer) if answer else Answer(resident=resident)
    # A colleague may have answered it meanwhile, which must not lose what was typed.
    asked = waiting_questions(request.user).filter(resident=resident, pk=question or 0).first()
    initial = {"question": getattr(asked, "wording", "")} if asked else {}
    form = AnswerForm(request.POST if request.method == "POST" else None, instance=row, initial=initial)
    if form.is_valid():
        try:
            with transaction.atomic():
                save_answer(answer=form.instance, actor=request.user, changed=form.changed_columns)
                resident.questions.filter(pk=question or 0).delete()
                audit.changed(request.user, f"saved answer {row.pk}", resident)
        except Unfit as unfit:
            form.add_error(None, str(unfit))
        else:
            messages.success(request, "Saved. Clara gives this answer from now on.")
            return redirect("answers", pk)
    return render(request, "caregivers/knowledge/answer.html", {"resident": resident, "tab": "answers", "form": form})


@for_care_staff
@require_POST
def remove_answer(request: StaffRequest, pk: int, answer: int) -> HttpResponse:
    resident = open_resident(request, pk, "an answer")
    get_object_or_404(resident.answers, pk=answer).delete()
    audit.changed(request.user, f"removed answer {answer}", resident)
    messages.success(request, "Removed. Clara no longer gives that answer.")
    return redirect("answers", pk)


@for_care_staff
@require_safe
def memories(request: StaffRequest, pk: int) -> HttpResponse:
    resident = open_resident(request, pk, "memories")
    context = {
        "resident": resident,
        "tab": "memories",
        "memories": resident.memories.select_related("approved_by", "written_by"),
        "suggestions": waiting_suggestions(request.user).filter(resident=resident),
    }
    return render(request, "caregivers/knowledge/memories.html", context)


@for_care_staff
@require_http_methods(["GET", "POST"])
def write_memory(
    request: StaffRequest, pk: int, memory: int | None = None, suggestion: int | None = None
) -> HttpResponse:
    resident, user = open_resident(request, pk, "a memory"), request.user
    row = get_object_or_404(resident.memories, pk=memory) if memory else Memory(resident=resident)
    shared = (
        waiting_suggestions(user).filter(resident=resident, kind=Suggestion.Kind.MEMORY, pk=suggestion or 0).first()
    )
    data = (request.POST, request.FILES) if request.method == "POST" else ()
    form = MemoryForm(*data, instance=row, initial={"text": in_claras_words(shared.text)} if shared else {})
    if form.is_valid():
        if memory and not set(form.changed_data) - {"present_photo"} and not user.is_senior:
            return redirect("memories", pk)
        photo, remove = form.cleaned_data["picture"], form.cleaned_data.get("remove_photo", False)
        # Nobody approves a colleague's change that they have not read.
        approve = user.is_senior and not (form.changed_by_colleague and row.approved_at is None)
        try:
            with transaction.atomic():
                save_memory(
                    memory=row,
                    actor=user,
                    approve=approve,
                    photo=photo,
                    remove_photo=remove,
                    changed=form.changed_columns,
                )
                if shared:
                    settle(suggestion=shared)
                audit.changed(user, f"saved memory {row.pk}", resident)
        except Unfit as unfit:
            form.add_error(None, str(unfit))
        else:
            messages.success(request, APPROVED if approve else UNREAD_CHANGE if user.is_senior else WAITS)
            return redirect("memories", pk)
    context = {"resident": resident, "tab": "memories", "form": form, "shared": shared}
    return render(request, "caregivers/knowledge/memory.html", context)


@for_senior_staff
@require_POST
def approve_memory(request: StaffRequest, pk: int, memory: int) -> HttpResponse:
    resident = open_resident(request, pk, "a memory")
    row = get_object_or_404(resident.memories, pk=memory)
    try:
        was_read = request.POST.get("version") == str(row.written_at.timestamp())
        if was_read and knowledge_actions.approve_memory(memory=row, actor=request.user, written_at=row.written_at):
            audit.changed(request.user, f"approved memory {memory}", resident)
            messages.success(request, APPROVED)
        else:
            messages.error(request, "That memory has just been changed. Read it again before you approve it.")
    except Unfit as unfit:
        messages.error(request, str(unfit))
    return _back(request, "memories", pk)


@for_care_staff
@require_POST
def remove_memory(request: StaffRequest, pk: int, memory: int) -> HttpResponse:
    resident = open_resident(request, pk, "a memory")
    get_object_or_404(resident.memories, pk=memory).delete()
    audit.changed(request.user, f"removed memory {memory}", resident)
    messages.success(request, "That memory is removed.")
    return redirect("memories", pk)


@for_care_staff
@require_safe
def memory_photo(request: StaffRequest, pk: int, memory: int) -> HttpResponseBase:
    resident = open_resident(request, pk, f"the photo of memory {memory}")
    return photo_response(get_object_or_404(resident.memories, pk=memory))
