"""Only a paired device may be heard or spoken to."""

from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from companion import credentials
from companion.models import Resident
from companion.queries.devices import COOKIE, device_for
from companion.workers import in_database

NOT_PAIRED = "This tablet is not set up. If you need someone, please press your bell."


def refusal(message: str, status: int) -> JsonResponse:
    return JsonResponse({"message": message}, status=status)


def for_a_device(
    view: Callable[[HttpRequest, Resident], Coroutine[Any, Any, HttpResponse]],
) -> Callable[[HttpRequest], Coroutine[Any, Any, HttpResponse]]:
    """A cookie needs the CSRF header too. A bearer token does not: no other site can make a browser send one."""

    @login_not_required
    @csrf_exempt
    @wraps(view)
    async def guarded(request: HttpRequest) -> HttpResponse:
        bearer = credentials.bearer(request.headers.get("Authorization", ""))
        device = await in_database(device_for, bearer or request.COOKIES.get(COOKIE))
        if device is None:
            return refusal(NOT_PAIRED, 401)
        return await (view if bearer else csrf_protect(view))(request, device.resident)

    return guarded
