"""The roster, admission, and a resident's profile, pause and consent."""

from copy import copy

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from caregivers import access
from caregivers.actions import audit
from caregivers.actions.residents import admit, change_profile, record_consent, set_paused
from caregivers.forms.residents import ConsentForm, ProfileForm, RosterSearch
from caregivers.models import AuditEntry
from caregivers.queries.today import awaiting_consent
from caregivers.views.guards import StaffRequest, for_care_staff, for_senior_staff, open_resident
from companion.models import Resident

RESIDENTS_A_PAGE = 50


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


@for_senior_staff
@require_http_methods(["GET", "POST"])
def admit_resident(request: StaffRequest) -> HttpResponse:
    form = ProfileForm(request.POST if request.method == "POST" else None, request.user)
    if form.is_valid():
        try:
            with transaction.atomic():
                resident = admit(details=form.changes(), actor=request.user)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, f"{resident} is admitted. Next, record consent and pair a tablet.")
            return redirect("resident", resident.pk)
    return render(request, "caregivers/residents/admit.html", {"form": form})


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
