"""Setting up the home, at first and later, and managing its units."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from caregivers import audit
from caregivers.home.actions import WrongSetupCode, open_home, remove_unit, save_unit
from caregivers.home.forms import FirstManagerForm, HomeForm, HomeSettingsForm, UnitForm, UnitRemovalForm
from caregivers.models import User
from caregivers.portal.guards import StaffRequest, for_managers
from companion.models import Home, Unit

PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"


@login_not_required
def welcome(request: HttpRequest) -> HttpResponse:
    if User.objects.exists():
        return redirect("portal")
    posted = request.POST if request.method == "POST" else None
    manager, details = FirstManagerForm(posted), HomeForm(posted, instance=Home.load(), prefix="home")
    if manager.is_valid() and details.is_valid():
        given = manager.cleaned_data
        try:
            user = open_home(
                code=given["code"],
                details=details.cleaned_data,
                username=given["username"],
                name=given["name"],
                password=given["password1"],
            )
        except WrongSetupCode as refusal:
            manager.add_error("code", str(refusal))
        else:
            audit.changed(user, "set up the home")
            login(request, user, PASSWORD_BACKEND)
            messages.success(request, "Your home is set up. Next, add a resident and pair their tablet.")
            return redirect("residents")
    return render(request, "caregivers/home/welcome.html", {"manager": manager, "details": details})


@for_managers
def home_settings(request: StaffRequest) -> HttpResponse:
    form = HomeSettingsForm(request.POST if request.method == "POST" else None, instance=Home.load())
    if form.is_valid():
        form.instance.save(update_fields=form.changed_columns)
        if form.has_changed():
            audit.changed(request.user, f"settings: {', '.join(_change(form, name) for name in form.changed_data)}")
        messages.success(request, "The home's settings are saved.")
        return redirect("home_settings")
    return render(request, "caregivers/home/settings.html", {"form": form, "tab": "home"})


def _change(form: HomeSettingsForm, name: str) -> str:
    value = form.cleaned_data[name]
    if isinstance(value, bool):
        value = "on" if value else "off"
    label = str(form[name].label).lower()
    return f"{label} to {value}" if len(str(value)) <= 30 else label


@for_managers
def edit_unit(request: StaffRequest, pk: int | None = None) -> HttpResponse:
    existing = None if pk is None else get_object_or_404(Unit, pk=pk)
    title = f"Rename {existing}" if existing else "Add a unit"
    form = UnitForm(request.POST if request.method == "POST" else None, instance=existing)
    if form.is_valid():
        save_unit(unit=form.instance, actor=request.user)
        messages.success(request, f"The unit {form.instance} is saved.")
        return redirect("staff")
    return render(request, "caregivers/home/add.html", {"form": form, "title": title, "tab": "staff"})


@for_managers
def delete_unit(request: StaffRequest, pk: int) -> HttpResponse:
    unit = get_object_or_404(Unit, pk=pk)
    form = UnitRemovalForm(request.POST if request.method == "POST" else None, unit)
    if form.is_valid():
        try:
            remove_unit(unit=unit, successor=form.cleaned_data["successor"], actor=request.user)
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            messages.success(request, f"The unit {unit} is removed.")
            return redirect("staff")
    context = {"form": form, "unit": unit, "members": unit.staff.filter(is_active=True), "tab": "staff"}
    return render(request, "caregivers/home/remove_unit.html", context)
