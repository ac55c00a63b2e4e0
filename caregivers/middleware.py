"""Signs an idle browser out, and leaves it able to sound alerts afterwards."""

from collections.abc import Callable

from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from caregivers import audit
from caregivers.accounts.queries import ACTIVE_AT, STATION_COOKIE, seconds_idle, seconds_left
from caregivers.alerts.stations import as_station_unless_tablet
from caregivers.models import AuditEntry, User
from caregivers.portal.guards import BACKGROUND
from caregivers.portal.submissions.sent_form import STAFF_PAGES

Handler = Callable[[HttpRequest], HttpResponse]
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
