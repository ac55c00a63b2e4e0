"""One screen that a whole circle can see. It shows nothing that is for staff, and never whose call is open."""

from functools import partial

from asgiref.sync import async_to_sync
from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from caregivers.forms.circles import SpokenForm
from caregivers.models import AuditEntry
from caregivers.views.circles import audit_members, open_circle
from caregivers.views.guards import StaffRequest, for_care_staff
from companion.core.pipeline import Hearing
from companion.core.risk.tiers import HELP_BUTTON, Tier
from companion.screening import screen_on_arrival
from companion.talking import Declined
from moderator.actions.lines import record_pass
from moderator.models import Circle
from moderator.talking import hear_guest, hear_member, needs_private_reply, screen_guest, store_or_sound

# The whole room reads these, so they name nobody, and are the same for a disclosure as for any other private word.
KEPT_PRIVATE = "Thank you. That has been recorded, and kept off this screen."
UNSURE = "Please ask quietly whether anyone should be fetched, and type the answer."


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
    member, step, text = (form.cleaned_data[field] for field in ("member", "step", "text"))
    message_id = form.cleaned_data["id"]
    if step == "help":
        # Whoever is marked as the speaker is only the last to have spoken. It may be anyone who needs help.
        return _call_for_the_room(circle, "Help", Hearing(risk=HELP_BUTTON), message_id)
    if member is None:
        hearing = async_to_sync(screen_guest)(text)
        if hearing.risk.tier.alerts:
            return _call_for_the_room(circle, text, hearing, message_id)
        return JsonResponse({"notice": "First choose who is speaking."}, status=400)
    if step == "pass":
        record_pass(member=member)
        return JsonResponse({"notice": ""})
    risk = async_to_sync(screen_on_arrival)(text, member.resident_id)
    store = partial(hear_member, member=member, text=text, message_id=message_id, on_arrival=risk)
    try:
        heard = async_to_sync(store_or_sound)(circle, member, risk, message_id, store)
    except Declined as declined:
        return JsonResponse({"notice": str(declined)}, status=400)
    if heard.hearing.risk.tier is Tier.CHECK:
        return JsonResponse({"notice": UNSURE})
    return JsonResponse({"notice": KEPT_PRIVATE if needs_private_reply(heard) else ""})


def _call_for_the_room(circle: Circle, text: str, hearing: Hearing, message_id: str) -> JsonResponse:
    store = partial(hear_guest, circle=circle, name="", text=text, hearing=hearing, message_id=message_id)
    async_to_sync(store_or_sound)(circle, None, hearing.risk, message_id, store)
    return JsonResponse({"notice": "" if hearing.risk == HELP_BUTTON else KEPT_PRIVATE})
