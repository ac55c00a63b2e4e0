"""Planning, leading and looking back on circles, and the lounge's screen.

A whole circle can see the lounge's screen, so it shows nothing that is for staff, and never whose call is open.
"""

from collections.abc import Callable
from functools import partial

from asgiref.sync import async_to_sync
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Page, Paginator
from django.db.models import Q
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from caregivers import access, audit
from caregivers.circles.forms import CircleForm, SpokenForm
from caregivers.circles.queries import engagement_over_time, panel_of
from caregivers.models import AuditEntry
from caregivers.portal.guards import StaffRequest, for_care_staff, open_resident
from companion.chat.screening import screen_on_arrival
from companion.chat.turns import Declined
from companion.core.tiers import HELP_BUTTON, Tier
from companion.core.understanding.analysis import Analysis
from companion.models import Resident
from moderator import actions as circle_actions
from moderator.actions import give_feedback
from moderator.lines import record_pass
from moderator.models import Circle, Member
from moderator.queries import residents_of
from moderator.turns import needs_private_reply, screen_guest, store_guest_message, store_member_message, store_or_sound

PAGE = 20
STEPS: dict[str, Callable[..., None]] = {
    "start": circle_actions.start_circle,
    "pause": circle_actions.pause_circle,
    "end": circle_actions.end_circle,
}

# The whole room reads these, so they name nobody, and are the same for a disclosure as for any other private word.
KEPT_PRIVATE = "Thank you. That has been recorded, and kept off this screen."
UNSURE = "Please ask quietly whether anyone should be fetched, and type the answer."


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
            circle = circle_actions.plan_circle(actor=request.user, **form.cleaned_data)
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
            circle_actions.call_on(circle=circle, key=_member(circle, request.POST.get("call_on", "")).key)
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


@for_care_staff
@require_safe
def lounge(request: StaffRequest, pk: int) -> HttpResponse:
    circle = open_circle(request, pk)
    audit_members(request, circle, AuditEntry.Kind.READ, "circle, on the shared screen")
    context = {"circle": circle, "members": circle.members.select_related("resident")}
    return render(request, "caregivers/circles/lounge.html", context)


@for_care_staff
@require_POST
def spoken(request: StaffRequest, pk: int) -> JsonResponse:
    circle = open_circle(request, pk)
    form = SpokenForm(request.POST, circle)
    is_valid = form.is_valid()
    if form.cleaned_data.get("step") == "help":
        # It may be anyone who needs help, so neither the marked speaker nor a fault in another field matters.
        return _call_for_the_room(circle, "Help", Analysis(risk=HELP_BUTTON), form.cleaned_data.get("id", ""))
    if not is_valid:
        return JsonResponse({"notice": " ".join(str(errors[0]) for errors in form.errors.values())}, status=400)
    member, step, text = (form.cleaned_data[field] for field in ("member", "step", "text"))
    message_id = form.cleaned_data["id"]
    if member is None:
        analysis = async_to_sync(screen_guest)(text)
        if analysis.risk.tier.alerts:
            return _call_for_the_room(circle, text, analysis, message_id)
        return JsonResponse({"notice": "First choose who is speaking."}, status=400)
    if step == "pass":
        record_pass(member=member)
        return JsonResponse({"notice": ""})
    risk = async_to_sync(screen_on_arrival)(text, member.resident_id)
    store = partial(store_member_message, member=member, text=text, message_id=message_id, on_arrival=risk)
    try:
        heard = async_to_sync(store_or_sound)(circle, member, risk, message_id, store)
    except Declined as declined:
        return JsonResponse({"notice": str(declined)}, status=400)
    if heard.analysis.risk.tier is Tier.CHECK:
        return JsonResponse({"notice": UNSURE})
    return JsonResponse({"notice": KEPT_PRIVATE if needs_private_reply(heard) else ""})


def _call_for_the_room(circle: Circle, text: str, analysis: Analysis, message_id: str) -> JsonResponse:
    store = partial(store_guest_message, circle=circle, name="", text=text, analysis=analysis, message_id=message_id)
    async_to_sync(store_or_sound)(circle, None, analysis.risk, message_id, store)
    return JsonResponse({"notice": "" if analysis.risk == HELP_BUTTON else KEPT_PRIVATE})
