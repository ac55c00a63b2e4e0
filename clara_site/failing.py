"""The page for when a request fails. It is drawn without the database, which may be the cause."""

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string


def failure_page(request: HttpRequest) -> HttpResponse:
    # A tablet must come back by itself. Reloading after a form would ask for an address that has no page.
    return HttpResponse(render_to_string("500.html", {"reloads": request.method == "GET"}), status=500)
