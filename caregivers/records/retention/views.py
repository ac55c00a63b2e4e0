"""How long the home keeps conversations."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from caregivers.portal.guards import StaffRequest, for_managers
from caregivers.records.retention.actions import WrongDate, confirm_date, set_retention
from caregivers.records.retention.forms import DateConfirmationForm, RetentionForm
from caregivers.records.retention.queries import count_expired, held_purge
from companion.models import Home, Resident


@for_managers
def retention(request: StaffRequest) -> HttpResponse:
    if "today" in request.POST:
        return _confirm_date(request)
    home = Home.load()
    days = saved = home.retention_days
    form = RetentionForm(request.POST if request.method == "POST" else None, instance=home)
    if form.is_valid():
        days = form.cleaned_data["retention_days"]
    counts = count_expired(days, timezone.now())
    # The purge follows by itself, so a period that would delete something is shown before it is saved.
    to_confirm = days != saved and any(counts.values()) and request.POST.get("confirmed") != str(days)
    if form.is_valid() and not to_confirm:
        set_retention(days=days, actor=request.user)
        messages.success(request, f"Conversations are kept for {days} days." if days else "Everything is kept.")
        return redirect("retention")
    context = {
        "tab": "retention",
        "form": form,
        "days": days,
        "counts": list(counts.items()),
        "to_confirm": to_confirm,
        "held_purge": held_purge(timezone.now()),
        "date_form": DateConfirmationForm(),
        "held": Resident.objects.filter(legal_hold=True),
    }
    return render(request, "caregivers/record/retention.html", context)


def _confirm_date(request: StaffRequest) -> HttpResponse:
    form = DateConfirmationForm(request.POST)
    if not form.is_valid():
        messages.error(request, "Enter today's date to confirm it. Nothing has been deleted.")
        return redirect("retention")
    try:
        confirm_date(today=form.cleaned_data["today"], actor=request.user)
    except WrongDate as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, "The date is confirmed. The purge will start within a minute.")
    return redirect("retention")
