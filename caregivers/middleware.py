"""Signs an idle browser out, and leaves it able to sound alerts afterwards."""

from collections.abc import Callable

from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from caregivers.actions import audit
from caregivers.forms.sent import STAFF_PAGES
from caregivers.models import AuditEntry, User
from caregivers.queries.credentials import STATION_COOKIE
from caregivers.queries.idleness import ACTIVE_AT, seconds_idle, seconds_left
from caregivers.views.board import as_station_unless_tablet

Handler = Callable[[HttpRequest], HttpResponse]

BACKGROUND = "X-Clara-Background"
# Noting every request would write to the disk for each photo on a page.
NOTE_EVERY_SECONDS = 30


def sign_out_when_idle(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        user = request.user
        if isinstance(user, User):
            if not seconds_left(request.session, user):
                audit.record(actor=user, kind=AuditEntry.Kind.SIGN_IN, what="signed out for being idle")
                logout(request)
            elif request.headers.get(BACKGROUND) != "1" and seconds_idle(request.session, user) > NOTE_EVERY_SECONDS:
                request.session[ACTIVE_AT] = timezone.now().timestamp()
        return get_response(request)

    return middleware


def leave_a_station(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        user = request.user
        # Only a page that a browser shows: requests made side by side would each replace the other's station.
        shown = request.method == "GET" and "text/html" in request.headers.get("Accept", "")
        needed = request.path.startswith(STAFF_PAGES) and STATION_COOKIE not in response.cookies
        if shown and needed and isinstance(user, User) and user.gives_care:
            return as_station_unless_tablet(request, user, response)
        return response

    return middleware
