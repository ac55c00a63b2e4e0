"""Pairing and revoking a resident's tablets."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST

from caregivers import access, audit
from caregivers.portal.guards import StaffRequest, for_care_staff, is_background, open_resident
from caregivers.portal.qr_codes import qr_code
from caregivers.portal.submissions.middleware import shown_once
from caregivers.residents.queries import is_online
from companion.devices.actions import make_pairing_code, revoke_device
from companion.devices.queries import held_devices
from companion.models import Device, Resident
from companion.voice import availability


@for_care_staff
@require_http_methods(["GET", "POST"])
def devices(request: StaffRequest, pk: int) -> HttpResponse:
    if is_background(request):
        resident = get_object_or_404(access.residents_for(request.user), pk=pk)
        return render(request, "caregivers/residents/paired.html", _paired(resident))
    resident = open_resident(request, pk, "tablets")
    context = {"resident": resident, "tab": "devices", "voice_obstacles": _voice_obstacles(), **_paired(resident)}
    if request.method == "POST" and resident.presence == Resident.Presence.HERE:
        code = make_pairing_code(resident=resident, actor=request.user)
        audit.changed(request.user, "pairing code made", resident)
        address = _pairing_address(request)
        qr = qr_code(f"{address}?code={code}", scale=6)
        context |= {"code": code, "address": address, "qr": qr}
        return shown_once(render(request, "caregivers/residents/devices.html", context))
    return render(request, "caregivers/residents/devices.html", context)


@for_care_staff
@require_POST
def revoke(request: StaffRequest, pk: int) -> HttpResponse:
    device = get_object_or_404(Device, resident__in=access.residents_for(request.user), pk=pk)
    revoke_device(device=device, actor=request.user)
    audit.changed(request.user, "tablet revoked", device.resident)
    messages.success(request, "That tablet is disconnected. It can no longer call for help.")
    return redirect("devices", device.resident_id)


def _pairing_address(request: StaffRequest) -> str:
    """Staff at the server itself use http://localhost, which a tablet cannot open."""
    at_the_server = settings.CLARA_OWN_CERTIFICATE and not request.is_secure()
    site = settings.CLARA_LINK_BASE if at_the_server else settings.CLARA_PUBLIC_URL
    return site + reverse("pair") if site else request.build_absolute_uri(reverse("pair"))


def _voice_obstacles() -> list[availability.Obstacle]:
    return list(dict.fromkeys(filter(None, (availability.why_not_listening(), availability.why_not_speaking()))))


def _paired(resident: Resident) -> dict[str, object]:
    rows, now = held_devices().filter(resident=resident).select_related("paired_by"), timezone.now()
    return {"devices": [(device, is_online(device.seen_at, now)) for device in rows]}
