"""Pairing and revoking a resident's tablets."""

import segno
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from caregivers import access
from caregivers.views.guards import StaffRequest, for_care_staff
from companion.actions.devices import make_pairing_code, revoke_device
from companion.models import Device


@for_care_staff
@require_http_methods(["GET", "POST"])
def devices(request: StaffRequest, pk: int) -> HttpResponse:
    resident = get_object_or_404(access.residents_for(request.user), pk=pk)
    context: dict[str, object] = {
        "resident": resident,
        "devices": resident.devices.filter(revoked_at=None).select_related("paired_by"),
    }
    if request.method == "POST":
        code = make_pairing_code(resident=resident, actor=request.user)
        page = reverse("pair")
        address = settings.CLARA_PUBLIC_URL + page if settings.CLARA_PUBLIC_URL else request.build_absolute_uri(page)
        qr = segno.make(f"{address}?code={code}").svg_data_uri(scale=6, light="#fff")
        context |= {"code": code, "address": address, "qr": qr}
    return render(request, "caregivers/residents/devices.html", context)


@for_care_staff
@require_POST
def revoke(request: StaffRequest, pk: int) -> HttpResponse:
    device = get_object_or_404(Device, resident__in=access.residents_for(request.user), pk=pk)
    revoke_device(device=device, actor=request.user)
    messages.success(request, "That tablet is disconnected. It can no longer call for help.")
    return redirect("devices", device.resident_id)
