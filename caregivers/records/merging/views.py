"""Merging two records of one person: find the other, compare, confirm."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.formats import date_format
from django.views.decorators.http import require_http_methods, require_safe

from caregivers import access
from caregivers.admissions.queries import likely_doubles
from caregivers.portal.guards import StaffRequest, for_managers, open_resident
from caregivers.records.merging.actions import merge_residents
from caregivers.records.merging.forms import MergeForm
from caregivers.records.merging.queries import holdings, merged_profile, obstacle
from caregivers.records.merging.rows import MergeRefusal
from caregivers.residents.forms import ResidentSearch
from companion.models import Resident

PAGE = "merging"
MOST_LISTED = 20


@for_managers
@require_safe
def choose(request: StaffRequest, pk: int) -> HttpResponse:
    resident, search = open_resident(request, pk, PAGE), ResidentSearch(request.GET, request.user)
    others = access.residents_for(request.user).exclude(pk=pk).select_related("unit")
    found = search.narrow(others) if search.is_narrowed else likely_doubles(resident, others)
    context = {"resident": resident, "tab": "record", "search": search, "found": found[:MOST_LISTED]}
    return render(request, "caregivers/merging/choose.html", context)


@for_managers
@require_http_methods(["GET", "POST"])
def compare(request: StaffRequest, pk: int, other: int) -> HttpResponse:
    if pk == other:
        raise Http404
    kept, dropped = open_resident(request, pk, PAGE), open_resident(request, other, PAGE)
    form = MergeForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            merge_residents(kept=kept, dropped=dropped, actor=request.user)
        except MergeRefusal as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, "The two records are now one. Check below for people or topics listed twice.")
            return redirect("resident", pk)
    merged = merged_profile(kept, dropped)
    ours, theirs, after = (_facts(record) for record in (kept, dropped, merged))
    our_counts, their_counts = (holdings(record, request.user) for record in (kept, dropped))
    context = {
        "resident": kept,
        "tab": "record",
        "dropped": dropped,
        "form": form,
        "facts": [(label, ours[label], theirs[label], after[label]) for label in ours],
        "counts": [
            (label, count, their_counts[label], count + their_counts[label]) for label, count in our_counts.items()
        ],
        "obstacle": obstacle(kept, dropped),
        "unalike": not likely_doubles(kept, Resident.objects.filter(pk=other)).exists(),
        "chat_stops": (kept.chat_on or dropped.chat_on) and not merged.chat_on,
    }
    return render(request, "caregivers/merging/compare.html", context)


def _facts(resident: Resident) -> dict[str, Any]:
    return {
        "Name": str(resident),
        "Known as": resident.preferred_name,
        "Record id": resident.record_id,
        "Born": resident.date_of_birth and date_format(resident.date_of_birth, "j M Y"),
        "Room": resident.room,
        "Unit": resident.unit,
        "Where they are": resident.get_presence_display(),
        "Consent": resident.get_consent_display(),
        "Outside model": "Allowed" if resident.outside_model_consent else "Not allowed",
        "Chat": "On" if resident.chat_on else "Off",
        "Legal hold": "In place" if resident.legal_hold else "None",
    }
