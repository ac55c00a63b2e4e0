from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from caregivers.models import User
from clara_site.demo.doors import demo_residents
from companion.models import Home
from companion.queries.devices import COOKIE


@login_not_required
@require_safe
def front_page(request: HttpRequest) -> HttpResponse:
    if Home.load().is_demo:
        residents = demo_residents().prefetch_related("comfort_topics")
        return render(request, "clara_site/demo.html", {"residents": residents})
    if not User.objects.exists():
        return redirect("welcome")
    return redirect("chat" if COOKIE in request.COOKIES and not request.user.is_authenticated else "portal")
