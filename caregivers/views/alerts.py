"""Answering an alert, and reading its history."""

from collections.abc import Callable

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from caregivers import access
from caregivers.actions import audit
from caregivers.forms.alerts import ResolutionForm
from caregivers.models import AuditEntry
from caregivers.queries.board import shown_label, words_of
from caregivers.views.guards import StaffRequest, for_care_staff
from companion.actions import alerts
from companion.models import Alert

PAGE = 50


@for_care_staff
@require_safe
def history(request: StaffRequest) -> HttpResponse:
    rows = access.alerts_for(request.user).select_related("resident", "responder")
    page = Paginator(rows, PAGE).get_page(request.GET.get("page"))
    audit.record(actor=request.user, kind=AuditEntry.Kind.READ, what="list of alerts")
    lead = access.handles_safeguarding(request.user)
    listed = [(alert, shown_label(alert, lead), lead or not alert.is_safeguarding) for alert in page]
    return render(request, "caregivers/alerts/history.html", {"page_obj": page, "alerts": listed})


@for_care_staff
@require_safe
def detail(request: StaffRequest, pk: int) -> HttpResponse:
    alert = _alert(request, pk)
    audit.record(actor=request.user, kind=AuditEntry.Kind.READ, what="alert", resident=alert.resident)
    return _detail(request, alert, ResolutionForm())


@for_care_staff
@require_POST
def acknowledge(request: StaffRequest, pk: int) -> HttpResponse:
    return _step(request, alerts.acknowledge, _alert(request, pk))


@for_care_staff
@require_POST
def attend(request: StaffRequest, pk: int) -> HttpResponse:
    return _step(request, alerts.attend, _alert(request, pk))


@for_care_staff
@require_POST
def resolve(request: StaffRequest, pk: int) -> HttpResponse:
    alert = _alert(request, pk)
    if not access.may_resolve(request.user, alert):
        raise PermissionDenied
    form = ResolutionForm(request.POST)
    return (
        _step(request, alerts.resolve, alert, **form.cleaned_data) if form.is_valid() else _detail(request, alert, form)
    )


def _alert(request: StaffRequest, pk: int) -> Alert:
    return get_object_or_404(access.alerts_for(request.user).select_related("resident__unit"), pk=pk)


def _detail(request: StaffRequest, alert: Alert, form: ResolutionForm) -> HttpResponse:
    lead = access.handles_safeguarding(request.user)
    context = {
        "alert": alert,
        "label": shown_label(alert, lead),
        "words": words_of([alert], request.user).get(alert.pk, []),
        "events": alert.events.select_related("actor"),
        "deliveries": alert.deliveries.select_related("channel").exclude(finished_at=None)[:PAGE],
        "may_resolve": lead or not alert.is_safeguarding,
        "form": form,
    }
    return render(request, "caregivers/alerts/detail.html", context)


def _step(request: StaffRequest, step: Callable[..., Alert], alert: Alert, **details: str) -> HttpResponse:
    """The board posts in the background, because leaving the page could cost it the right to make sound."""
    refusal = ""
    try:
        stepped = step(alert=alert, actor=request.user, **details)
        audit.changed(request.user, f"alert {stepped.state}", alert.resident)
    except alerts.AlertRefusal as error:
        refusal = str(error)
    if not request.accepts("text/html"):
        return JsonResponse({"refusal": refusal}, status=409 if refusal else 200)
    if refusal:
        messages.warning(request, refusal)
    return redirect("board")
