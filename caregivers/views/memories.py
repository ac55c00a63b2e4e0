"""A resident's memories, and their approval."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from caregivers.actions import audit
from caregivers.forms.knowledge import MemoryForm
from caregivers.queries.knowledge import waiting_suggestions
from caregivers.views.guards import StaffRequest, for_care_staff, for_senior_staff, open_resident
from caregivers.views.knowledge import back
from companion.actions import knowledge
from companion.actions.suggestions import settle
from companion.core.knowing.gleaning import in_claras_words
from companion.models.knowledge import Memory, Suggestion
from companion.views import photo_response

APPROVED = "Approved. Clara tells this memory when asked."
WAITS = "Saved. Clara will use it once a nurse or manager approves it."
UNREAD_CHANGE = "Saved, together with a change that someone else made meanwhile. Read it, then approve it."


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
                knowledge.save_memory(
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
        except knowledge.Unfit as unfit:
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
        if was_read and knowledge.approve_memory(memory=row, actor=request.user, written_at=row.written_at):
            audit.changed(request.user, f"approved memory {memory}", resident)
            messages.success(request, APPROVED)
        else:
            messages.error(request, "That memory has just been changed. Read it again before you approve it.")
    except knowledge.Unfit as unfit:
        messages.error(request, str(unfit))
    return back(request, "memories", pk)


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
