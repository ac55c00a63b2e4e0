"""Ways in with no password. They exist only in a home that was seeded as a demo.

They take no CSRF token: they are open to anyone, and signing in from one would spoil the page's token for the others.
"""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from caregivers.home.views import PASSWORD_BACKEND
from caregivers.models import User
from clara_site.demo.cast import CAST
from companion.devices.actions import add_device, give_up_token
from companion.devices.queries import COOKIE, device_for
from companion.devices.views import keep_pairing
from companion.models import Home, Resident


def demo_residents() -> QuerySet[Resident]:
    return Resident.objects.filter(record_id__in=[part["record_id"] for part in CAST["resident"]]).order_by("record_id")


@csrf_exempt
@login_not_required
@require_POST
def enter_as_resident(request: HttpRequest, record_id: str) -> HttpResponse:
    _only_in_a_demo()
    resident = get_object_or_404(demo_residents(), record_id=record_id)
    token = request.COOKIES.get(COOKIE, "")
    device = device_for(token)
    if device is None or device.resident != resident:
        give_up_token(token=token)
        token = add_device(resident=resident, name="Demo browser")
    return keep_pairing(redirect("chat"), resident, token)


@csrf_exempt
@login_not_required
@require_POST
def enter_as_staff(request: HttpRequest, username: str) -> HttpResponse:
    _only_in_a_demo()
    cast = User.objects.filter(username__in=[part["username"] for part in CAST["staff"]], is_active=True)
    login(request, get_object_or_404(cast, username=username), PASSWORD_BACKEND)
    return redirect("admin:index" if "admin" in request.POST else "portal")


def _only_in_a_demo() -> None:
    if not Home.load().is_demo:
        raise Http404
