"""A forgotten password."""

from typing import Any

import segno
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import INTERNAL_RESET_SESSION_TOKEN, PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from caregivers.actions.passwords import link_tokens, mail_reset_links, make_reset_link, set_password
from caregivers.forms.account import ChoosePasswordForm, ForgottenForm
from caregivers.models import User
from caregivers.views.guards import StaffRequest
from caregivers.views.submissions import shown_once


@login_not_required
def forgotten(request: HttpRequest) -> HttpResponse:
    form = ForgottenForm(request.POST if request.method == "POST" else None) if settings.CLARA_SENDS_MAIL else None
    if form and form.is_valid():
        mail_reset_links(address=form.cleaned_data["email"], site=_site(request))
        messages.success(request, "If that address has an account, a link is on its way. If none comes, ask a manager.")
        return redirect("sign_in")
    return render(request, "caregivers/account/forgotten.html", {"form": form})


class ChoosePassword(PasswordResetConfirmView):
    template_name = "caregivers/account/choose_password.html"
    form_class = ChoosePasswordForm
    token_generator = link_tokens

    def form_valid(self, form: Any) -> HttpResponse:
        set_password(user=form.user, password=form.cleaned_data["new_password1"])
        del self.request.session[INTERNAL_RESET_SESSION_TOKEN]
        messages.success(self.request, f"Your password is saved. Sign in as {form.user.username}.")
        return redirect("sign_in")


def link_page(request: StaffRequest, member: User) -> HttpResponse:
    """Shown once, to the manager who asked."""
    link = make_reset_link(user=member, site=_site(request), actor=request.user)
    qr = segno.make(link).svg_data_uri(scale=5, light="#fff")
    context = {"member": member, "link": link, "qr": qr, "tab": "staff"}
    return shown_once(render(request, "caregivers/home/link.html", context))


def _site(request: HttpRequest) -> str:
    return settings.CLARA_PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")
