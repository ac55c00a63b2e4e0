"""A resident's leaving, and what becomes of their data."""

import tempfile
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from caregivers import access, audit
from caregivers.models import AuditEntry, User
from caregivers.portal.guards import StaffRequest, for_managers, for_senior_staff, open_resident
from caregivers.records.actions import record_leaving, record_return, set_legal_hold
from caregivers.records.erasure.actions import ErasureRefusal, erase_resident, obstacle
from caregivers.records.erasure.queries import is_being_erased
from caregivers.records.export.actions import WITHHELD, export_resident, passages_to_review
from caregivers.records.export.queries import WITHHELD_PASSAGE
from caregivers.records.forms import ErasureForm, LeavingForm
from companion.models import Alert, Resident

PAGE = "leaving and data"


@for_senior_staff
@require_safe
def record(request: StaffRequest, pk: int) -> HttpResponse:
    return _page(request, open_resident(request, pk, PAGE))


@for_senior_staff
@require_POST
def leave(request: StaffRequest, pk: int) -> HttpResponse:
    resident, form = open_resident(request, pk, PAGE), LeavingForm(request.POST)
    if is_being_erased(resident) or not form.is_valid():
        return _page(request, resident, leaving=form)
    record_leaving(resident=resident, presence=form.cleaned_data["presence"], actor=request.user)
    messages.success(request, "That is recorded. Their tablets are disconnected, and can no longer call for help.")
    return redirect("resident_record", pk)


@for_senior_staff
@require_POST
def come_back(request: StaffRequest, pk: int) -> HttpResponse:
    resident = open_resident(request, pk, PAGE)
    if is_being_erased(resident):
        return redirect("resident_record", pk)
    restored = record_return(resident=resident, actor=request.user)
    tablets = f" {restored} tablet{pluralize(restored)} restored. Open Clara on each to check." if restored else ""
    messages.success(request, f"{resident.name} is living here again.{tablets}")
    return redirect("resident_record", pk)


@for_senior_staff
@require_POST
def hold(request: StaffRequest, pk: int) -> HttpResponse:
    resident, held = open_resident(request, pk, PAGE), "lift" not in request.POST
    if not held and not _may_lift_hold(request.user):
        raise PermissionDenied
    set_legal_hold(resident=resident, held=held, actor=request.user)
    messages.success(request, "The legal hold is in place." if held else "The legal hold is lifted.")
    return redirect("resident_record", pk)


@for_senior_staff
@require_http_methods(["GET", "POST"])
def export(request: StaffRequest, pk: int) -> HttpResponseBase:
    resident = open_resident(request, pk, PAGE)
    if is_being_erased(resident):
        return redirect("resident_record", pk)
    if "reviewed" not in request.POST:
        passages = passages_to_review(resident=resident, actor=request.user)
        if passages or request.method == "GET":
            audit.record(actor=request.user, kind=AuditEntry.Kind.READ, what="passages for export", resident=resident)
            context = {"resident": resident, "tab": "record", "passages": passages, "stand_in": WITHHELD_PASSAGE}
            return render(request, "caregivers/record/review.html", context)
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    export_resident(resident=resident, actor=request.user, to=file, released=set(request.POST.getlist("release")))
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"clara-resident-{pk}-{timezone.localdate()}.zip")


@for_managers
@require_POST
def erase(request: StaffRequest, pk: int) -> HttpResponse:
    resident = open_resident(request, pk, PAGE)
    form = ErasureForm(request.POST, resident)
    # The name was typed when the erasure began.
    if not is_being_erased(resident) and not form.is_valid():
        return _page(request, resident, erasure=form)
    try:
        erase_resident(resident=resident, actor=request.user)
    except ErasureRefusal as refusal:
        messages.error(request, str(refusal))
        return redirect("resident_record", pk)
    messages.success(request, "The record is erased. Backups made before now still hold it.")
    if is_being_erased(resident):
        messages.warning(
            request, "Copies of its words may still be on the disk. Today says so until Clara has cleared them."
        )
    return redirect("residents")


def _may_lift_hold(user: User) -> bool:
    return user.is_manager or access.handles_safeguarding(user)


def _page(request: StaffRequest, resident: Resident, **forms: Any) -> HttpResponse:
    lead = access.handles_safeguarding(request.user)
    # As on the board, an attended safeguarding alert is the lead's business alone.
    alerts = [
        alert
        for alert in resident.alerts.filter(resolved_at=None)
        if lead or not (alert.is_safeguarding and alert.state == Alert.State.ATTENDED)
    ]
    context = {
        "resident": resident,
        "tab": "record",
        "open_alerts": alerts,
        "leaving": LeavingForm(),
        "erasure": ErasureForm(None, resident),
        "unfinished": is_being_erased(resident),
        "obstacle": obstacle(resident),
        "withheld": not lead and WITHHELD,
        "may_lift_hold": _may_lift_hold(request.user),
    }
    return render(request, "caregivers/record/record.html", context | forms)
