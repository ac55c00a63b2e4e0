"""The page for when a request fails. It is drawn without the database, which may be the cause."""

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse

from companion.installing import spare_page
from companion.queries.devices import COOKIE


def failure_page(request: HttpRequest) -> HttpResponse:
    if COOKIE in request.COOKIES and request.path in map(reverse, ("front", "chat", "pair")):
        # The socket may still work, and if it does not, a press of Help is kept until it does.
        return HttpResponse(spare_page(), status=500)
    # A screen must come back by itself. Reloading after a form would ask for an address that has no page.
    return HttpResponse(render_to_string("500.html", {"reloads": request.method == "GET"}), status=500)
