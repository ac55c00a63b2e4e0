"""The home's test cases, and marking a message as a missed call."""

from typing import cast

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from caregivers import access, audit
from caregivers.models import AuditEntry
from caregivers.portal.decisions import explain
from caregivers.portal.guards import StaffRequest, for_care_staff, for_senior_staff, open_resident
from caregivers.review.cases import actions
from caregivers.review.cases.forms import MissedForm
from caregivers.review.cases.queries import cases_among, run_cases
from companion.models.conversations import SPOKEN

# Each is screened afresh whenever the page is opened.
PAGE = 20


@for_care_staff
@require_safe
def screen_cases(request: StaffRequest) -> HttpResponse:
    page = Paginator(cases_among(access.turns_for(request.user)), PAGE).get_page(request.GET.get("page"))
    results = run_cases(list(page))
    for resident in {case.turn.resident for case in results}:
        audit.record(actor=request.user, kind=AuditEntry.Kind.READ, what="test cases", resident=resident)
    context = {
        "tab": "cases",
        "page_obj": page,
        "cases": [(case, explain(case.today)) for case in results],
        "passed": sum(case.passes for case in results),
    }
    return render(request, "caregivers/screening/cases.html", context)


@for_care_staff
@require_http_methods(["GET", "POST"])
def mark_missed(request: StaffRequest, pk: int) -> HttpResponse:
    turn = get_object_or_404(access.turns_for(request.user).filter(SPOKEN), pk=pk)
    resident = open_resident(request, cast(int, turn.resident_id), "one message")
    form = MissedForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "caregivers/screening/missed.html", {"form": form, "turn": turn, "resident": resident})
    category = form.cleaned_data["category"]
    if actions.mark_missed(turn=turn, category=category, raise_now="raise_now" in request.POST, actor=request.user):
        messages.success(request, "The alert is raised, and the message is now one of the home's test cases.")
        return redirect("board")
    messages.success(request, "The message is now one of the home's test cases. Nobody has been alerted.")
    return redirect("screen_cases")


@for_senior_staff
@require_POST
def retire_case(request: StaffRequest, pk: int) -> HttpResponse:
    actions.retire_case(turn=get_object_or_404(cases_among(access.turns_for(request.user)), pk=pk), actor=request.user)
    messages.success(request, "That is no longer a test case. The message and any alert stay on the record.")
    return redirect("screen_cases")
