"""Someone's own password, second step, tokens and boards."""

from base64 import b32encode
from textwrap import wrap
from typing import Any

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_otp.plugins.otp_totp.models import TOTPDevice

from caregivers.accounts import actions as account_actions
from caregivers.accounts import two_step
from caregivers.accounts.actions import set_password
from caregivers.accounts.forms import ChangePasswordForm, ItIsMeForm, NewAppForm, TokenForm
from caregivers.accounts.queries import STATION_COOKIE, authenticator_of
from caregivers.models import ApiToken, Station, User
from caregivers.portal.guards import StaffRequest, for_care_staff
from caregivers.portal.qr_codes import qr_code
from caregivers.portal.submissions.middleware import shown_once
from companion import credentials

# Which unconfirmed key this browser has earned the sight of, by giving the password.
NEW_APP = "new_app"


@require_safe
def account(request: StaffRequest) -> HttpResponse:
    return render(request, "caregivers/account/account.html", credentials_of(request, request.user))


def credentials_of(request: StaffRequest, member: User) -> dict[str, Any]:
    return {
        "member": member,
        "two_step": authenticator_of(member) is not None,
        "this_station": credentials.digest(request.COOKIES.get(STATION_COOKIE, "")),
    }


def change_password(request: StaffRequest) -> HttpResponse:
    form = ChangePasswordForm(request.user, _posted(request), request=request)
    if form.is_valid():
        set_password(user=request.user, password=form.cleaned_data["new_password1"])
        update_session_auth_hash(request, request.user)
        messages.success(request, "Your password is changed, and your other browsers are signed out.")
        return redirect("account")
    return _ask(request, form, "Change your password", "Change password")


def start_two_step(request: StaffRequest) -> HttpResponse:
    if authenticator_of(request.user):
        return redirect("account")
    form = ItIsMeForm(_posted(request), request=request)
    if form.is_valid():
        request.session[NEW_APP] = two_step.begin(user=request.user).pk
        return redirect("confirm_two_step")
    return _ask(request, form, "Set up two-step sign-in", "Continue", "You need an authenticator app on your phone.")


def confirm_two_step(request: StaffRequest) -> HttpResponse:
    app = TOTPDevice.objects.filter(user=request.user, confirmed=False, pk=request.session.get(NEW_APP)).first()
    if app is None:
        return redirect("start_two_step")
    form = NewAppForm(_posted(request))
    if form.is_valid():
        if two_step.confirm(user=request.user, app=app, code=form.cleaned_data["code"]):
            update_session_auth_hash(request, request.user)
            return _recovery_codes(request)
        form.add_error("code", "That is not the app's present code. Check that the phone's clock is right.")
    qr = qr_code(app.config_url, scale=4)
    key = " ".join(wrap(b32encode(app.bin_key).decode(), 4))
    return render(request, "caregivers/account/new_app.html", {"form": form, "qr": qr, "key": key})


def renew_recovery_codes(request: StaffRequest) -> HttpResponse:
    if not authenticator_of(request.user):
        return redirect("account")
    form = ItIsMeForm(_posted(request), request=request)
    if form.is_valid():
        return _recovery_codes(request)
    return _ask(request, form, "New recovery codes", "Make new codes", "Your old codes will stop working.")


def stop_two_step(request: StaffRequest) -> HttpResponse:
    form = ItIsMeForm(_posted(request), request=request)
    if form.is_valid():
        two_step.switch_off(user=request.user, actor=request.user)
        messages.success(request, "Two-step sign-in is off.")
        return redirect("account")
    return _ask(request, form, "Switch off two-step sign-in", "Switch off", "Your password alone will let you in.")


@for_care_staff
def new_token(request: StaffRequest) -> HttpResponse:
    form = TokenForm(_posted(request), request=request)
    if form.is_valid():
        token = account_actions.make_named_token(user=request.user, name=form.cleaned_data["name"])
        return shown_once(render(request, "caregivers/account/token.html", {"token": token}))
    return _ask(request, form, "Make an API token", "Make token", "A program that holds it can do what you can.")


@require_POST
def revoke(request: StaffRequest, pk: int, model: type[ApiToken] | type[Station]) -> HttpResponse:
    within_reach = model.objects.all() if request.user.is_manager else model.objects.filter(user=request.user)
    credential: Any = get_object_or_404(within_reach, pk=pk)
    account_actions.revoke(credential=credential, actor=request.user)
    messages.success(request, f"That {model._meta.verbose_name} no longer works.")
    return redirect("account") if credential.user == request.user else redirect("staff_member", credential.user_id)


def _posted(request: StaffRequest) -> Any:
    return request.POST if request.method == "POST" else None


def _ask(request: StaffRequest, form: ItIsMeForm, title: str, button: str, note: str = "") -> HttpResponse:
    context = {"form": form, "title": title, "button": button, "note": note}
    return render(request, "caregivers/account/ask.html", context)


def _recovery_codes(request: StaffRequest) -> HttpResponse:
    codes = two_step.new_recovery_codes(user=request.user)
    return shown_once(render(request, "caregivers/account/recovery_codes.html", {"codes": codes}))
