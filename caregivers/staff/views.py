"""The manager's pages for accounts."""

from django.contrib import messages
from django.db.models import Count, Exists, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from caregivers.accounts import two_step
from caregivers.accounts.own.views import credentials_of
from caregivers.accounts.queries import locked_usernames, staff_list
from caregivers.accounts.views import link_page
from caregivers.models import Role, User
from caregivers.portal.guards import StaffRequest, for_managers
from caregivers.staff import actions
from caregivers.staff.forms import StaffForm
from companion.models import Resident, Unit


@for_managers
@require_safe
def staff(request: StaffRequest) -> HttpResponse:
    units = Unit.objects.annotate(
        living_here=Count("residents", filter=Q(residents__presence=Resident.Presence.HERE)),
        has_carer=Exists(User.objects.filter(units=OuterRef("pk"), role=Role.CARER, is_active=True)),
    ).order_by("name")
    context = {
        "members": staff_list(),
        "locked": locked_usernames(),
        "units": units.prefetch_related("former_names"),
        "tab": "staff",
    }
    return render(request, "caregivers/home/staff.html", context)


@for_managers
def add_member(request: StaffRequest) -> HttpResponse:
    form = StaffForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        actions.add_staff(user=form.instance, units=form.cleaned_data["units"], actor=request.user)
        return link_page(request, form.instance)
    return render(request, "caregivers/home/add.html", {"form": form, "title": "Add someone", "tab": "staff"})


@for_managers
def member(request: StaffRequest, pk: int) -> HttpResponse:
    form = StaffForm(request.POST if request.method == "POST" else None, instance=get_object_or_404(User, pk=pk))
    if form.is_valid():
        try:
            actions.change_staff(user=form.instance, units=form.cleaned_data["units"], actor=request.user)
        except actions.LastManager as refusal:
            form.add_error("role", str(refusal))
        else:
            messages.success(request, f"The account of {form.instance} is saved.")
            return _back_to_staff(request)
    saved = User.objects.get(pk=pk)
    context = {"form": form, "locked": saved.username in locked_usernames(), "tab": "staff"}
    return render(request, "caregivers/home/member.html", context | credentials_of(request, saved))


@for_managers
def close(request: StaffRequest, pk: int) -> HttpResponse:
    leaver = _open_account(pk)
    if request.method != "POST":
        return render(request, "caregivers/home/close.html", {"member": leaver, "tab": "staff"})
    try:
        actions.close_account(user=leaver, actor=request.user)
    except actions.LastManager as refusal:
        messages.error(request, str(refusal))
        return redirect("staff_member", pk)
    messages.success(request, f"The account of {leaver} is closed.")
    return _back_to_staff(request)


@for_managers
@require_POST
def reopen(request: StaffRequest, pk: int) -> HttpResponse:
    returner = get_object_or_404(User, pk=pk)
    if not returner.is_active:
        actions.reopen_account(user=returner, actor=request.user)
    return link_page(request, returner)


@for_managers
@require_POST
def password_link(request: StaffRequest, pk: int) -> HttpResponse:
    return link_page(request, _open_account(pk))


@for_managers
@require_POST
def unlock(request: StaffRequest, pk: int) -> HttpResponse:
    actions.unlock(user=_open_account(pk), actor=request.user)
    messages.success(request, "They can try to sign in again now.")
    return redirect("staff_member", pk)


@for_managers
@require_POST
def reset_two_step(request: StaffRequest, pk: int) -> HttpResponse:
    if pk == request.user.pk:
        return redirect("stop_two_step")
    two_step.switch_off(user=_open_account(pk), actor=request.user)
    messages.success(request, "Two-step sign-in is off. They can set it up again under My account.")
    return redirect("staff_member", pk)


def _open_account(pk: int) -> User:
    return get_object_or_404(User, pk=pk, is_active=True)


def _back_to_staff(request: StaffRequest) -> HttpResponse:
    """A manager may just have given up the role."""
    request.user.refresh_from_db()
    return redirect("staff" if request.user.is_manager else "portal")
