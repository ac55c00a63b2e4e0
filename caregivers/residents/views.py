"""The list of residents, and one resident's profile, consent, key people, topics and notes."""

from copy import copy

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db import transaction
from django.forms import ModelForm
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from caregivers import access, audit
from caregivers.models import AuditEntry
from caregivers.portal.guards import StaffRequest, for_care_staff, for_senior_staff, open_resident
from caregivers.residents.actions import (
    AlreadyAmended,
    change_profile,
    keep_note,
    record_consent,
    remove_particular,
    save_particular,
    set_paused,
)
from caregivers.residents.forms import ConsentForm, NoteForm, ProfileForm, RosterSearch, VoiceForm
from caregivers.residents.queries import awaiting_consent, newest_version, with_history
from companion.knowledge.situation import NOTES_FOR_CLARA
from companion.models import Resident

RESIDENTS_A_PAGE = 50

NOTES_A_PAGE = 20


@for_care_staff
@require_safe
def residents(request: StaffRequest) -> HttpResponse:
    search = RosterSearch(request.GET, request.user)
    rows = search.narrow(access.residents_for(request.user).select_related("unit"))
    here, left = rows.filter(presence=Resident.Presence.HERE), rows.exclude(presence=Resident.Presence.HERE)
    shown = {"left": left, "consent": awaiting_consent(rows)}.get(search.cleaned_data.get("show", ""), here)
    audit.record(actor=request.user, kind=AuditEntry.Kind.READ, what="list of residents")
    page = Paginator(shown, RESIDENTS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "caregivers/residents/list.html", {"search": search, "page_obj": page})


@for_care_staff
@require_safe
def profile(request: StaffRequest, pk: int) -> HttpResponse:
    resident = open_resident(request, pk, "profile")
    context = {"resident": resident, "tab": "profile", "paired": resident.devices.filter(revoked_at=None).exists()}
    return render(request, "caregivers/residents/profile.html", context)


@for_care_staff
@require_http_methods(["GET", "POST"])
def edit_profile(request: StaffRequest, pk: int) -> HttpResponse:
    resident = open_resident(request, pk, "profile")
    # A form writes on its instance even when refused, and the heading must show what is stored.
    form = ProfileForm(request.POST if request.method == "POST" else None, request.user, copy(resident))
    if form.is_valid():
        try:
            with transaction.atomic():
                change_profile(resident=copy(resident), changes=form.changes(), actor=request.user)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, "The profile is saved.")
            return redirect("resident", pk)
    return render(request, "caregivers/residents/edit.html", {"resident": resident, "tab": "profile", "form": form})


@for_care_staff
@require_POST
def pause(request: StaffRequest, pk: int) -> HttpResponse:
    paused = request.POST.get("paused") != "no"
    set_paused(resident=open_resident(request, pk, "profile"), paused=paused, actor=request.user)
    messages.success(request, "Chat is paused. The Help button still works." if paused else "The pause is lifted.")
    return redirect("resident", pk)


@for_senior_staff
@require_http_methods(["GET", "POST"])
def consent(request: StaffRequest, pk: int) -> HttpResponse:
    resident = open_resident(request, pk, "consent")
    recorded = {
        "consent": resident.consent,
        "outside_model_consent": resident.outside_model_consent,
        "note": resident.consent_note,
    }
    form = ConsentForm(request.POST if request.method == "POST" else None, initial=recorded)
    if form.is_valid():
        try:
            record_consent(resident=resident, actor=request.user, **form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, f"The decision is recorded. Chat is {'on' if resident.chat_on else 'off'}.")
            return redirect("resident", pk)
    return render(request, "caregivers/residents/consent.html", {"resident": resident, "tab": "profile", "form": form})


@for_care_staff
@require_http_methods(["GET", "POST"])
def edit_voice(request: StaffRequest, pk: int) -> HttpResponse:
    resident = open_resident(request, pk, "voice and text size")
    form = VoiceForm(request.POST if request.method == "POST" else None, instance=resident)
    if form.is_valid():
        changes = {name: form.cleaned_data[name] for name in form.changed_data}
        change_profile(resident=resident, changes=changes, actor=request.user)
        messages.success(request, "Saved. Their tablet takes this up when it is reloaded, or after five quiet minutes.")
        return redirect("resident", resident.pk)
    return render(request, "caregivers/residents/voice.html", {"resident": resident, "tab": "profile", "form": form})


@for_care_staff
@require_http_methods(["GET", "POST"])
def particular(request: StaffRequest, pk: int, form_class: type[ModelForm], item: int | None = None) -> HttpResponse:
    resident, model = open_resident(request, pk, "profile"), form_class._meta.model
    instance = model(resident=resident) if item is None else get_object_or_404(model, resident=resident, pk=item)
    if instance.pk and "remove" in request.POST:
        remove_particular(particular=instance, actor=request.user)
        messages.success(request, f"Removed: {instance}.")
        return redirect("resident", pk)
    form = form_class(request.POST if request.method == "POST" else None, instance=instance)
    if form.is_valid():
        try:
            save_particular(particular=instance, actor=request.user, changed=form.changed_data)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, f"Saved: {instance}.")
            return redirect(request.path) if "another" in request.POST else redirect("resident", pk)
    context = {"resident": resident, "tab": "profile", "form": form, "kind": model._meta.verbose_name}
    return render(request, "caregivers/residents/particular.html", context)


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
