"""The pages of a resident's device. They need a paired device, not a password."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from companion.devices.actions import PairingRefusal, TooManyGuesses, pair_device
from companion.devices.forms import PairingForm
from companion.devices.queries import COOKIE, device_for
from companion.knowledge.queries import approved_memories
from companion.models import Resident
from companion.models.knowledge import Memory

# The longest that browsers allow. Each visit renews it.
COOKIE_LIFE = timedelta(days=400)
# Not a credential. It changes together with the token, so a page can tell, even offline, whom the tablet now serves.
RESIDENT_COOKIE = "clara_resident"


@login_not_required
@require_safe
def chat(request: HttpRequest) -> HttpResponse:
    token = request.COOKIES.get(COOKIE, "")
    device = device_for(token)
    if device is None:
        return redirect("pair")
    return keep_pairing(render(request, "companion/chat.html", {"resident": device.resident}), device.resident, token)


@login_not_required
@require_http_methods(["GET", "POST"])
def pair(request: HttpRequest) -> HttpResponse:
    form = PairingForm(request.POST if request.method == "POST" else None, initial={"code": request.GET.get("code")})
    held, status = request.COOKIES.get(COOKIE, ""), 200
    if form.is_valid():
        try:
            resident, token = pair_device(
                code=form.cleaned_data["code"], address=request.META.get("REMOTE_ADDR", ""), replacing=held
            )
        except PairingRefusal as refusal:
            form.add_error("code", str(refusal))
            status = 429 if isinstance(refusal, TooManyGuesses) else 200
        else:
            return keep_pairing(redirect("chat"), resident, token)
    return render(request, "companion/pair.html", {"form": form, "device": device_for(held)}, status=status)


@login_not_required
@require_safe
def photo(request: HttpRequest, memory: int) -> FileResponse:
    device = device_for(request.COOKIES.get(COOKIE))
    if device is None:
        raise Http404
    return photo_response(get_object_or_404(approved_memories(), resident=device.resident, pk=memory))


def photo_response(memory: Memory) -> FileResponse:
    try:
        return FileResponse(memory.photo.open("rb"), content_type="image/jpeg")
    except (ValueError, FileNotFoundError) as error:
        raise Http404 from error


def keep_pairing(response: HttpResponse, resident: Resident, token: str) -> HttpResponse:
    response.set_cookie(
        RESIDENT_COOKIE, str(resident.pk), COOKIE_LIFE, samesite="Lax", secure=settings.SESSION_COOKIE_SECURE
    )
    return keep_token(response, COOKIE, token)


def keep_token(response: HttpResponse, cookie: str, token: str) -> HttpResponse:
    response.set_cookie(
        cookie, token, COOKIE_LIFE, httponly=True, samesite="Lax", secure=settings.SESSION_COOKIE_SECURE
    )
    return response
