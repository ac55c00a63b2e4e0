"""The day at a glance, and its handover."""

from dataclasses import dataclass

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from caregivers import access, audit
from caregivers.alerts.cards import open_cards
from caregivers.alerts.stations import as_station_unless_tablet
from caregivers.insights.baselines.queries import open_changes
from caregivers.models import AuditEntry, User
from caregivers.portal.guards import StaffRequest, for_care_staff, is_background, open_resident
from caregivers.residents.forms import ResidentSearch, TodaySearch
from caregivers.residents.queries import awaiting_consent, glances
from caregivers.review.flags.queries import flags_for
from caregivers.teaching.queries import waiting_counts
from caregivers.today.actions import tick_off
from caregivers.today.forms import TickForm
from caregivers.today.queries import KEPT_FOR, handover_notes, waiting_matters
from companion.models import Resident

RESIDENTS_A_PAGE = 30
NOTES_ON_TODAY = 4
NOTES_A_PAGE = 30


@dataclass(frozen=True)
class Task:
    label: str
    count: int
    url: str


@for_care_staff
@require_safe
def today(request: StaffRequest) -> HttpResponse:
    user, search = request.user, TodaySearch(request.GET, request.user)
    residents = search.narrow(access.residents_for(user))
    everyone = glances(user, residents.filter(presence=Resident.Presence.HERE), timezone.now())
    groups = {
        "unsettled": [glance for glance in everyone if glance.unsettled],
        "offline": [glance for glance in everyone if glance.offline],
    }
    shown = groups.get(search.cleaned_data.get("show", ""), everyone)
    matters, tasks = waiting_matters(user, residents), _tasks(user)
    context = {
        **groups,
        "search": search,
        "page_obj": Paginator(shown, RESIDENTS_A_PAGE).get_page(request.GET.get("page")),
        "notes": handover_notes(user, matters[:NOTES_ON_TODAY]),
        "note_count": len(matters),
        "tasks": tasks,
        "waiting_count": len(matters) + sum(task.count for task in tasks),
    }
    if is_background(request):
        return render(request, "caregivers/today/live.html", context)
    audit.record(actor=user, kind=AuditEntry.Kind.READ, what="today")
    page = render(request, "caregivers/today/today.html", {**context, "cards": open_cards(user)})
    return as_station_unless_tablet(request, user, page)


@for_care_staff
@require_safe
def handover(request: StaffRequest) -> HttpResponse:
    search = ResidentSearch(request.GET, request.user)
    matters = waiting_matters(request.user, search.narrow(access.residents_for(request.user)))
    page = Paginator(matters, NOTES_A_PAGE).get_page(request.GET.get("page"))
    audit.record(actor=request.user, kind=AuditEntry.Kind.READ, what="handover")
    context = {"search": search, "page_obj": page, "notes": handover_notes(request.user, page), "days": KEPT_FOR.days}
    return render(request, "caregivers/today/handover.html", context)


@for_care_staff
@require_POST
def tick(request: StaffRequest, pk: int) -> HttpResponse:
    """The query string is that of the page to go back to."""
    resident = open_resident(request, pk, "handover")
    category, _, up_to = request.POST.get("note", "").partition(":")
    form = TickForm({"category": category, "up_to": up_to})
    if not form.is_valid():
        return HttpResponseBadRequest("That is not a handover note. Go back and reload the page.")
    tick_off(resident=resident, actor=request.user, **form.cleaned_data)
    messages.success(request, "Ticked off. The words stay in their conversation.")
    return redirect(reverse("handover" if request.POST.get("from") == "handover" else "today", query=request.GET))


def _tasks(user: User) -> list[Task]:
    consents = awaiting_consent(access.residents_for(user)).count()
    tasks = [
        Task("Changes from their usual self", open_changes(user).count(), reverse("changes")),
        Task("Consent to record or review", consents, reverse("residents", query={"show": "consent"})),
        *(Task(*kind) for kind in waiting_counts(user)),
    ]
    if user.is_senior:
        tasks.append(Task("Flagged replies", flags_for(user).filter(reviewed_at=None).count(), reverse("flags")))
    return [task for task in tasks if task.count]
