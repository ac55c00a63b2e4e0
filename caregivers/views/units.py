"""The manager's pages for units."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from caregivers.actions.units import remove_unit, save_unit
from caregivers.forms.units import UnitForm, UnitRemovalForm
from caregivers.views.guards import StaffRequest, for_managers
from companion.models import Unit


@for_managers
def edit(request: StaffRequest, pk: int | None = None) -> HttpResponse:
    existing = None if pk is None else get_object_or_404(Unit, pk=pk)
    title = f"Rename {existing}" if existing else "Add a unit"
    form = UnitForm(request.POST if request.method == "POST" else None, instance=existing)
    if form.is_valid():
        save_unit(unit=form.instance, actor=request.user)
        messages.success(request, f"The unit {form.instance} is saved.")
        return redirect("staff")
    return render(request, "caregivers/home/add.html", {"form": form, "title": title, "tab": "staff"})


@for_managers
def remove(request: StaffRequest, pk: int) -> HttpResponse:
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
