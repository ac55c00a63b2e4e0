"""One screen that a whole circle can see. It shows nothing that is for staff, alerts included."""

from asgiref.sync import async_to_sync
from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from caregivers.forms.circles import SpokenForm
from caregivers.models import AuditEntry
from caregivers.views.circles import audit_members, open_circle
from caregivers.views.guards import StaffRequest, for_care_staff
from companion.core.risk.tiers import Tier
from companion.talking import Declined
from moderator.actions.lines import record_pass
from moderator.talking import hear_member

RAISED = "An alert has been raised for {name}. Please see to them now."
UNSURE = "Please ask {name} quietly whether they need someone, and type their answer."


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
    if not form.is_valid():
        return JsonResponse({"notice": " ".join(str(errors[0]) for errors in form.errors.values())}, status=400)
    member, step = form.cleaned_data["member"], form.cleaned_data["step"]
    if step == "pass":
        record_pass(member=member)
        return JsonResponse({"notice": ""})
    try:
        heard = async_to_sync(hear_member)(
            member=member,
            text="Help" if step == "help" else form.cleaned_data["text"],
            message_id=form.cleaned_data["id"],
            pressed_help=step == "help",
        )
    except Declined as declined:
        return JsonResponse({"notice": str(declined)}, status=400)
    tier = heard.hearing.risk.tier
    notice = RAISED if tier.alerts else UNSURE if tier == Tier.CHECK else ""
    return JsonResponse({"notice": notice.format(name=member.resident.name)})
