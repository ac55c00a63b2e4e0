"""The front page, and the page for when a request fails."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_safe

from caregivers.models import User
from clara_site.demo.doors import demo_residents
from companion.devices.home_screen import spare_page
from companion.devices.queries import COOKIE
from companion.models import Home


@login_not_required
@require_safe
def front_page(request: HttpRequest) -> HttpResponse:
    if Home.load().is_demo:
        residents = demo_residents().prefetch_related("comfort_topics")
        return render(request, "clara_site/demo.html", {"residents": residents})
    if not User.objects.exists():
        return redirect("welcome")
    return redirect("chat" if COOKIE in request.COOKIES and not request.user.is_authenticated else "portal")


def failure_page(request: HttpRequest) -> HttpResponse:
    # It is drawn without the database, which may be the cause.
    if COOKIE in request.COOKIES and request.path in map(reverse, ("front", "chat", "pair")):
        # The socket may still work, and if it does not, a press of Help is kept until it does.
        return HttpResponse(spare_page(), status=500)
    # A screen must come back by itself. Reloading after a form would ask for an address that has no page.
    return HttpResponse(render_to_string("500.html", {"reloads": request.method == "GET"}), status=500)
