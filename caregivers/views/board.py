"""The live board, signed in or left at the station."""

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from caregivers.actions.credentials import close_station, open_station
from caregivers.models import User
from caregivers.queries.board import open_cards
from caregivers.queries.credentials import STATION_COOKIE, user_for_station
from caregivers.views.guards import StaffRequest
from companion.queries.devices import COOKIE as DEVICE_COOKIE
from companion.queries.devices import device_for
from companion.views import keep_token


@require_safe
def portal(request: StaffRequest) -> HttpResponse:
    return redirect("today" if request.user.gives_care else "admin:companion_bankentry_changelist")


@login_not_required
@require_safe
def board(request: HttpRequest) -> HttpResponse:
    if not isinstance(request.user, User):
        if user_for_station(request.COOKIES.get(STATION_COOKIE)) is None:
            return redirect_to_login(request.path)
        return render(request, "caregivers/alerts/station.html")
    if not request.user.gives_care:
        raise PermissionDenied
    page = render(request, "caregivers/alerts/board.html", {"cards": open_cards(request.user)})
    return as_station(request, request.user, page)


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
