"""Signing in and out, and a forgotten password.

A session begins only after the last step, so nothing needs to ask for the code again.
"""

from typing import Any

from axes.handlers.proxy import AxesProxyHandler
from axes.helpers import get_lockout_response
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout, user_login_failed
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import INTERNAL_RESET_SESSION_TOKEN, LoginView, PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from caregivers import audit
from caregivers.accounts import two_step
from caregivers.accounts.actions import link_tokens, mail_reset_links, make_reset_link, set_password
from caregivers.accounts.forms import ChoosePasswordForm, CodeForm, ForgottenForm, SignInForm
from caregivers.accounts.queries import ACTIVE_AT, authenticator_of, seconds_left
from caregivers.home.views import PASSWORD_BACKEND
from caregivers.models import AuditEntry, User
from caregivers.portal.guards import StaffRequest
from caregivers.portal.qr_codes import qr_code
from caregivers.portal.submissions.middleware import shown_once

HALFWAY = "halfway_in"
HALFWAY_SECONDS = 300


class SignIn(LoginView):
    template_name = "caregivers/account/sign_in.html"
    form_class = SignInForm

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        user = form.get_user()
        if authenticator_of(user) is None:
            return _let_in(self.request, user, self.get_success_url())
        logout(self.request)
        self.request.session[HALFWAY] = {
            "user": user.pk,
            "hash": user.get_session_auth_hash(),
            "until": timezone.now().timestamp() + HALFWAY_SECONDS,
            "next": self.get_success_url(),
        }
        return redirect("sign_in_code")

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        if form.non_field_errors():
            # An unknown name is not kept: it is often a password typed in the wrong box.
            user = User.objects.filter(username=form.cleaned_data["username"]).first()
            _note_failure(self.request, user or "An unknown username", "password refused")
        return super().form_invalid(form)


@login_not_required
def sign_in_code(request: HttpRequest) -> HttpResponse:
    user = _halfway_in(request)
    if user is None:
        return redirect("sign_in")
    form = CodeForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        who = {"username": user.username}
        if not AxesProxyHandler.is_allowed(request, who):
            return get_lockout_response(request, credentials=who)
        if two_step.spend_code(user=user, code=form.cleaned_data["code"]):
            return _let_in(request, user, request.session.pop(HALFWAY)["next"])
        user_login_failed.send(sender=__name__, credentials=who, request=request)
        _note_failure(request, user, "code refused")
        form.add_error("code", "That code is wrong or has been used. Wait for the app's next one.")
    return render(request, "caregivers/account/code.html", {"form": form})


@login_not_required
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    """Leaves the board up, so that signing out never silences a station."""
    if isinstance(request.user, User):
        audit.record(actor=request.user, kind=AuditEntry.Kind.SIGN_IN, what="signed out")
    logout(request)
    return redirect("board")


@login_not_required
@require_safe
def time_left(request: HttpRequest) -> HttpResponse:
    """Like any request, asking counts as activity unless it is marked as background."""
    user = request.user
    return JsonResponse({"seconds": seconds_left(request.session, user) if isinstance(user, User) else 0})


def _halfway_in(request: HttpRequest) -> User | None:
    halfway = request.session.get(HALFWAY)
    if not halfway or halfway["until"] < timezone.now().timestamp():
        return None
    user = User.objects.filter(pk=halfway["user"], is_active=True).first()
    return user if user and user.get_session_auth_hash() == halfway["hash"] else None


def _let_in(request: HttpRequest, user: User, destination: str) -> HttpResponse:
    login(request, user, PASSWORD_BACKEND)
    request.session[ACTIVE_AT] = timezone.now().timestamp()
    audit.record(actor=user, kind=AuditEntry.Kind.SIGN_IN, what="signed in")
    return redirect(destination)


def _note_failure(request: HttpRequest, who: User | str, what: str) -> None:
    locked = getattr(request, "axes_locked_out", False)
    audit.record(actor=who, kind=AuditEntry.Kind.SIGN_IN, what=f"{what}; locked out" if locked else what)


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
    qr = qr_code(link)
    context = {"member": member, "link": link, "qr": qr, "tab": "staff"}
    return shown_once(render(request, "caregivers/home/link.html", context))


def _site(request: HttpRequest) -> str:
    return settings.CLARA_PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")
