"""Planning, leading and looking back on circles."""

from collections.abc import Callable

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Page, Paginator
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from caregivers import access
from caregivers.actions import audit
from caregivers.forms.circles import CircleForm
from caregivers.models import AuditEntry
from caregivers.queries.circles import engagement_over_time, panel_of
from caregivers.views.guards import StaffRequest, for_care_staff, open_resident
from companion.models import Resident
from moderator.actions import circles
from moderator.actions.members import give_feedback
from moderator.models import Circle, Member
from moderator.queries.state import residents_of

PAGE = 20
STEPS: dict[str, Callable[..., None]] = {
    "start": circles.start_circle,
    "pause": circles.pause_circle,
    "end": circles.end_circle,
}


@for_care_staff
@require_safe
def circle_list(request: StaffRequest) -> HttpResponse:
    return render(request, "caregivers/circles/list.html", {"page_obj": _page(request, Q())})


@for_care_staff
@require_safe
def resident_circles(request: StaffRequest, pk: int) -> HttpResponse:
    resident = open_resident(request, pk, "circles")
    context = {
        "resident": resident,
        "tab": "circles",
        "chart": engagement_over_time(resident, request.user),
        "page_obj": _page(request, Q(members__resident=resident)),
    }
    return render(request, "caregivers/circles/resident.html", context)


@for_care_staff
@require_http_methods(["GET", "POST"])
def plan(request: StaffRequest) -> HttpResponse:
    residents = access.residents_for(request.user).filter(presence=Resident.Presence.HERE)
    form = CircleForm(request.POST if request.method == "POST" else None, residents)
    if form.is_valid():
        try:
            circle = circles.plan_circle(actor=request.user, **form.cleaned_data)
        except ValidationError as refusal:
            form.add_error("residents", refusal)
        else:
            audit_members(request, circle, AuditEntry.Kind.CHANGE, "circle planned")
            return redirect("circle", circle.pk)
    return render(request, "caregivers/circles/plan.html", {"form": form})


@for_care_staff
@require_safe
def facilitate(request: StaffRequest, pk: int) -> HttpResponse:
    circle = open_circle(request, pk)
    audit_members(request, circle, AuditEntry.Kind.READ, "circle")
    return render(request, "caregivers/circles/circle.html", panel_of(circle, request.user, timezone.now()))


@for_care_staff
@require_POST
def steer(request: StaffRequest, pk: int) -> HttpResponse:
    circle, step = open_circle(request, pk), request.POST.get("step", "")
    try:
        if step in STEPS:
            STEPS[step](circle=circle)
            audit.changed(request.user, f"circle {circle.pk}: {step}")
        else:
            circles.call_on(circle=circle, key=_member(circle, request.POST.get("call_on", "")).key)
    except ValidationError as refusal:
        messages.warning(request, refusal.message)
    return redirect("lounge" if "lounge" in request.POST else "circle", circle.pk)


@for_care_staff
@require_POST
def feedback(request: StaffRequest, pk: int) -> HttpResponse:
    circle = open_circle(request, pk)
    member, topic = _member(circle, request.POST.get("member", "")), request.POST.get("topic")
    seat = next(seat for seat in panel_of(circle, request.user, timezone.now())["seats"] if seat.member == member)
    if not topic or topic not in dict(seat.comforts):
        raise Http404
    give_feedback(member=member, topic=topic, helped=request.POST.get("helped") == "yes", actor=request.user)
    audit.changed(request.user, "feedback on a comfort topic", member.resident)
    return redirect("circle", circle.pk)


def open_circle(request: StaffRequest, pk: int) -> Circle:
    return get_object_or_404(access.circles_for(request.user).select_related("theme", "conversation"), pk=pk)


def audit_members(request: StaffRequest, circle: Circle, kind: str, what: str) -> None:
    for resident in residents_of(circle):
        audit.record(actor=request.user, kind=kind, what=what, resident=resident)


def _member(circle: Circle, pk: str) -> Member:
    return get_object_or_404(circle.members, pk=int(pk) if pk.isdecimal() and len(pk) < 19 else 0)


def _page(request: StaffRequest, which: Q) -> Page:
    rows = access.circles_for(request.user).filter(which).select_related("theme", "facilitator")
    return Paginator(rows.prefetch_related("members__resident"), PAGE).get_page(request.GET.get("page"))
