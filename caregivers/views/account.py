"""Signing in and out."""

from django.contrib.auth import logout
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

sign_in = LoginView.as_view(template_name="caregivers/account/sign_in.html")


@login_not_required
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    """Leaves the board up, so that signing out never silences a station."""
    logout(request)
    return redirect("board")
