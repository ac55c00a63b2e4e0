"""Changes from residents' usual talk."""

from datetime import timedelta

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from caregivers import audit
from caregivers.insights.baselines import actions
from caregivers.insights.baselines.queries import changes_for, open_changes, watches_for
from caregivers.models import AuditEntry
from caregivers.models.screening import BaselineWatch
from caregivers.portal.guards import StaffRequest, for_care_staff, for_senior_staff

SEEN_SHOWN_FOR = timedelta(days=14)


@for_care_staff
@require_safe
def changes(request: StaffRequest) -> HttpResponse:
    audit.record(actor=request.user, kind=AuditEntry.Kind.READ, what="changes from usual")
    watches = list(watches_for(request.user))
    by_state = {state: [row.resident for row in watches if row.state == state] for state in BaselineWatch.State}
    context = {
        "tab": "changes",
        "changes": open_changes(request.user),
        "seen": changes_for(request.user).filter(seen_at__gte=timezone.now() - SEEN_SHOWN_FOR),
        "watched": len(by_state.pop(BaselineWatch.State.WATCHED)),
        "unwatched": [(state.label, residents) for state, residents in by_state.items() if residents],
        "residents": len(watches),
        "looked_at": max((row.looked_at for row in watches), default=None),
    }
    return render(request, "caregivers/screening/changes.html", context)


@for_senior_staff
@require_POST
def mark_seen(request: StaffRequest, pk: int) -> HttpResponse:
    actions.mark_seen(change=get_object_or_404(changes_for(request.user), pk=pk), actor=request.user)
    messages.success(request, "Marked as seen.")
    return redirect("changes")
