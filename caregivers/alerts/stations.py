"""A station is a browser that goes on sounding for someone's alerts after they have been signed out."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from caregivers.accounts.actions import close_station, open_station
from caregivers.accounts.queries import STATION_COOKIE, user_for_station
from caregivers.models import User
from companion.devices.queries import COOKIE as DEVICE_COOKIE
from companion.devices.queries import device_for
from companion.devices.views import keep_token


def as_station(request: HttpRequest, user: User, page: HttpResponse) -> HttpResponse:
    """Lets this browser go on sounding for the user's alerts after they are signed out."""
    token = request.COOKIES.get(STATION_COOKIE, "")
    if user_for_station(token) != user:
        token = open_station(user=user, replacing=token)
    return keep_token(page, STATION_COOKIE, token)


def as_station_unless_tablet(request: HttpRequest, user: User, page: HttpResponse) -> HttpResponse:
    """A resident's tablet must go back to the resident. Only opening the Alerts page on it makes it a station."""
    return page if device_for(request.COOKIES.get(DEVICE_COOKIE)) else as_station(request, user, page)


@login_not_required
@require_POST
def stop_station(request: HttpRequest) -> HttpResponse:
    close_station(token=request.COOKIES.get(STATION_COOKIE, ""))
    response = redirect("sign_in")
    response.delete_cookie(STATION_COOKIE)
    return response


def at_station(request: HttpRequest) -> dict[str, Any]:
    """A context processor, for the sign-in pages: a station that is left on one must still sound."""
    return {"at_station": lambda: user_for_station(request.COOKIES.get(STATION_COOKIE)) is not None}
