"""The live board, answering an alert, and reading its history."""

from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import OuterRef, Subquery, Value, prefetch_related_objects
from django.db.models.functions import Coalesce, NullIf
from django.forms import Form
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from caregivers import access, audit
from caregivers.accounts.queries import STATION_COOKIE, user_for_station
from caregivers.alerts import actions
from caregivers.alerts.cards import card_of, open_cards
from caregivers.alerts.forms import AlertStepForm, CorrectionForm, ResolutionForm
from caregivers.alerts.queries import shown_label, timeline_of
from caregivers.alerts.stations import as_station
from caregivers.models import AuditEntry, Delivery, User
from caregivers.portal.guards import StaffRequest, for_care_staff
from companion.alerts.actions import AlertRefusal
from companion.alerts.queries import answers_to, undoable_steps
from companion.models import Alert

PAGE = 50


@require_safe
def portal(request: StaffRequest) -> HttpResponse:
    return redirect("today" if request.user.gives_care else "admin:companion_bankentry_changelist")


@login_not_required
@require_safe
def board(request: HttpRequest) -> HttpResponse:
    if not isinstance(request.user, User):
        if user_for_station(request.COOKIES.get(STATION_COOKIE)) is None:
            return redirect_to_login(request.path)
        return render(request, "caregivers/alerts/station.html")
    if not request.user.gives_care:
        raise PermissionDenied
    page = render(request, "caregivers/alerts/board.html", {"cards": open_cards(request.user)})
    return as_station(request, request.user, page)


@for_care_staff
@require_safe
def history(request: StaffRequest) -> HttpResponse:
    name = Coalesce(NullIf("actor__name", Value("")), "actor__username")
    answered_by = Subquery(answers_to(OuterRef("pk")).order_by("-pk").values(name=name)[:1])
    rows = access.alerts_for(request.user).select_related("resident__unit").annotate(answered_by=answered_by)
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
    alert = _alert(request, pk)
    return _step(request, actions.acknowledge, alert, AlertStepForm(request.POST), f"Answered: {alert.where}.")


@for_care_staff
@require_POST
def attend(request: StaffRequest, pk: int) -> HttpResponse:
    alert = _alert(request, pk)
    return _step(request, actions.attend, alert, AlertStepForm(request.POST), f"Attended: {alert.where}.")


@for_care_staff
@require_POST
def resolve(request: StaffRequest, pk: int) -> HttpResponse:
    alert = _alert(request, pk)
    return _step(request, actions.resolve, alert, ResolutionForm(request.POST), f"Resolved: {alert.where}.")


@for_care_staff
@require_POST
def undo(request: StaffRequest, pk: int) -> HttpResponse:
    alert = get_object_or_404(access.alerts_to_undo_for(request.user), pk=pk)
    return _step(request, actions.undo, alert, Form({}), f"Undone: {alert.where}.", undoable=False)


@for_care_staff
@require_POST
def release(request: StaffRequest, pk: int) -> HttpResponse:
    done = "Released. What they say from now on is for all their carers."
    return _step(request, actions.release, _alert(request, pk), Form({}), done, undoable=False)


@for_care_staff
@require_http_methods(["GET", "HEAD", "POST"])
def correct(request: StaffRequest, pk: int) -> HttpResponse:
    alert = _alert(request, pk)
    if not access.may_resolve(request.user, alert):
        raise PermissionDenied
    form = CorrectionForm(request.POST if request.method == "POST" else None, initial={"category": alert.category})
    if form.is_valid():
        try:
            corrected = actions.correct(user=request.user, alert=alert, **form.cleaned_data)
        except AlertRefusal as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, "The category is corrected.")
            return redirect("alert", corrected.pk)
    return render(request, "caregivers/alerts/correct.html", {"alert": alert, "form": form})


def _alert(request: StaffRequest, pk: int) -> Alert:
    return get_object_or_404(access.alerts_for(request.user).select_related("resident__unit"), pk=pk)


def _detail(request: StaffRequest, alert: Alert, form: ResolutionForm) -> HttpResponse:
    card = card_of(alert, request.user)
    prefetch_related_objects(card.alerts, "events__actor")
    readable = [one for one in card.alerts if card.for_lead or not one.is_safeguarding]
    deliveries = Delivery.objects.filter(alert__in=readable).exclude(finished_at=None).select_related("channel")
    context = {
        "card": card,
        "alert": card.alert,
        "correctable": readable,
        "events": timeline_of(card.alerts, card.for_lead),
        "deliveries": deliveries[:PAGE],
        "last_step": next(iter(undoable_steps(alert, request.user, timezone.now())), None),
        "form": form,
    }
    return render(request, "caregivers/alerts/detail.html", context)


def _step(
    request: StaffRequest, step: Callable[..., Alert], alert: Alert, form: Form, done: str, *, undoable: bool = True
) -> HttpResponse:
    """The board posts in the background, because leaving the page could cost it the right to make sound."""
    refusal = ""
    if not form.is_valid():
        refusal = "That was not recorded. " + " ".join(str(error) for field in form for error in field.errors)
    else:
        try:
            step(user=request.user, alert=alert, **form.cleaned_data)
        except AlertRefusal as error:
            refusal = str(error)
    if not request.accepts("text/html"):
        if refusal:
            return JsonResponse({"refusal": refusal}, status=409 if form.is_valid() else 400)
        undo_at = reverse("undo_alert_step", args=[alert.pk]) if undoable else ""
        return JsonResponse({"refusal": "", "done": done, "undo": undo_at})
    if refusal:
        messages.warning(request, refusal)
    else:
        messages.success(request, done)
    if refusal and isinstance(form, ResolutionForm):
        # Their note is kept, beside the words that they had not seen.
        return _detail(request, _alert(request, alert.pk), form)
    in_sight = access.alerts_for(request.user).filter(pk=alert.pk).exists()
    return redirect("alert", alert.pk) if in_sight and request.POST.get("from") == "detail" else redirect("board")
