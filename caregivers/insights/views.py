"""Charts for the home, a unit or one resident."""

from datetime import datetime, time, timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from caregivers import access, audit
from caregivers.alerts.queries import shown_label
from caregivers.insights import mood, queries, response, talk
from caregivers.insights.baselines.queries import open_changes
from caregivers.insights.forms import PeriodForm, UnitPeriodForm
from caregivers.models import AuditEntry, User
from caregivers.portal.guards import StaffRequest, for_care_staff, open_resident
from companion.core.tiers import Tier
from companion.models import Alert, Home
from moderator.models import Member


@for_care_staff
@require_safe
def insights(request: StaffRequest) -> HttpResponse:
    form = UnitPeriodForm(request.GET, request.user)
    context: dict[str, Any] = {"tab": "charts", "form": form}
    if form.is_valid():
        audit.record(actor=request.user, kind=AuditEntry.Kind.READ, what="insights")
        unit = form.cleaned_data["unit"]
        context |= _charts(request.user, Q(resident__unit=unit) if unit else Q(), form.cleaned_data["days"])
    return render(request, "caregivers/insights/home.html", context)


@for_care_staff
@require_safe
def resident_insights(request: StaffRequest, pk: int) -> HttpResponse:
    resident, form = open_resident(request, pk, "insights"), PeriodForm(request.GET)
    context: dict[str, Any] = {"tab": "insights", "form": form, "resident": resident}
    if form.is_valid():
        context |= _charts(request.user, Q(resident=resident), form.cleaned_data["days"], one_resident=True)
    return render(request, "caregivers/insights/resident.html", context)


def _charts(user: User, whose: Q, length: int, one_resident: bool = False) -> dict[str, Any]:
    home = Home.load()
    now = home.local_time()
    days = [now.date() - timedelta(days=ago) for ago in reversed(range(length))]
    since = datetime.combine(days[0], time(), home.zone)
    # A lead's charts leave disclosures out too, so that a page shown at a meeting gives nothing away.
    turns = access.turns_for(user).filter(whose, restricted=False, at__gte=since)
    hours, repeated = queries.mood_by_hour(turns, home.zone), queries.repeated(turns)
    latest = turns.filter(pk__in=[row.latest_turn_id for row in repeated])
    words = dict(latest.values_list("pk", "text")) if one_resident else {}
    calming = queries.what_came_before_calm(turns)
    called = whose & Q(resident__in=access.residents_for(user))
    if not one_resident:
        # A guest's call, or a press of Help on a shared screen, counts wherever the circle's members live.
        circles = Member.objects.filter(whose, circle__in=access.circles_for(user)).values("circle__conversation")
        called |= Q(resident=None, conversation__in=circles)
    alerts = Alert.objects.filter(called, raised_at__gte=since)
    answering = _answering(user, queries.timed(alerts, now))
    distressed, said = mood.totals(hours)
    return answering | {
        "first_day": days[0],
        "said": said,
        "distressed": distressed,
        "changes": open_changes(user).filter(whose),
        "sections": [
            ("Day by day", mood.daily_charts(queries.mood_by_day(turns, days, home.zone))),
            ("Through the day", mood.hourly_charts(hours)),
            ("What comes up", [talk.repeats_chart(repeated, words), talk.calming_chart(calming)]),
            ("How soon calls were answered", answering["response_charts"]),
        ],
    }


def _answering(user: User, timed: QuerySet[Any]) -> dict[str, Any]:
    immediate, soon = (queries.response_to(tier, timed) for tier in (Tier.IMMEDIATE, Tier.SOON))
    lead = access.handles_safeguarding(user)
    return {
        "response_charts": [response.response_chart(immediate), response.response_chart(soon)],
        "response": {
            "total": immediate.results.total() + soon.results.total(),
            "immediate": immediate.results.total(),
            "missed": immediate.missed + soon.missed,
        },
        "misses": [
            (alert, shown_label(alert, lead), response.what_happened(alert.result, alert.wait, bool(alert.resolved_at)))
            for alert in queries.latest_misses(timed)
        ],
    }
