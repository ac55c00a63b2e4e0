"""Only a paired device may be heard or spoken to."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from companion import credentials, remembered
from companion.queries.devices import COOKIE, device_for
from companion.remembered import Tablet
from companion.sockets.base import ADMIT_WITHIN
from companion.workers import in_reading

NOT_PAIRED = "This tablet is not set up. If you need someone, please press your bell."


def refusal(message: str, status: int) -> JsonResponse:
    return JsonResponse({"message": message}, status=status)


def for_a_device(
    view: Callable[[HttpRequest, Tablet], Coroutine[Any, Any, HttpResponse]],
) -> Callable[[HttpRequest], Coroutine[Any, Any, HttpResponse]]:
    """A cookie needs the CSRF header too. A bearer token does not: no other site can make a browser send one."""

    @login_not_required
    @csrf_exempt
    @wraps(view)
    async def guarded(request: HttpRequest) -> HttpResponse:
        bearer = credentials.bearer(request.headers.get("Authorization", ""))
        tablet = await _tablet_with(bearer or request.COOKIES.get(COOKIE))
        if tablet is None:
            return refusal(NOT_PAIRED, 401)
        return await (view if bearer else csrf_protect(view))(request, tablet)

    return guarded


async def _tablet_with(token: str | None) -> Tablet | None:
    """Speech may be a call for help, so a tablet that this process remembers is heard without the database."""
    try:
        device = await asyncio.wait_for(
            in_reading(device_for, token), ADMIT_WITHIN if remembered.tablet_with(token) else None
        )
    except (Error, TimeoutError):
        if tablet := remembered.tablet_with(token):
            return tablet
        raise
    return remembered.note_tablet(device) if device else None
