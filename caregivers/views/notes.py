"""A resident's notes: written, amended, never overwritten."""

from copy import copy

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from caregivers.actions.residents import keep_note
from caregivers.forms.particulars import NoteForm
from caregivers.queries.notes import newest_version, with_history
from caregivers.views.guards import StaffRequest, for_care_staff, open_resident
from companion.actions.notes import AlreadyAmended
from companion.queries.situation import NOTES_FOR_CLARA

NOTES_A_PAGE = 20


@for_care_staff
@require_http_methods(["GET", "POST"])
def notes(request: StaffRequest, pk: int) -> HttpResponse:
    resident = open_resident(request, pk, "notes")
    form = NoteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        keep_note(resident=resident, actor=request.user, **form.cleaned_data)
        messages.success(request, "The note is saved.")
        return redirect("notes", pk)
    current = resident.notes.filter(amendment=None).select_related("author")
    page = Paginator(current, NOTES_A_PAGE).get_page(request.GET.get("page"))
    context = {"form": form, "page_obj": page, "notes": with_history(resident, page), "read": NOTES_FOR_CLARA}
    return render(request, "caregivers/residents/notes.html", {"resident": resident, "tab": "notes", **context})


@for_care_staff
@require_http_methods(["GET", "POST"])
def amend(request: StaffRequest, pk: int, note: int) -> HttpResponse:
    resident = open_resident(request, pk, "notes")
    asked = get_object_or_404(resident.notes, pk=note)
    newest = newest_version(asked)
    # A colleague's amendment is merged into the form, and shown before saving: it may change who can read the note.
    form = NoteForm(request.POST if request.method == "POST" else None, instance=copy(newest))
    if form.is_valid():
        try:
            if form.has_changed():
                keep_note(resident=resident, actor=request.user, amends=asked, **form.cleaned_data)
        except AlreadyAmended as refusal:
            form.add_error(None, str(refusal))
            newest = newest_version(asked)
        else:
            messages.success(request, "The note is up to date. Earlier versions are kept.")
            return redirect("notes", pk)
    context = {"resident": resident, "tab": "notes", "form": form, "note": newest}
    return render(request, "caregivers/residents/amend.html", context)
