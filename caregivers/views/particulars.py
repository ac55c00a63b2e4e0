"""Adding, changing and removing a key person, a comfort topic or a topic to avoid."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import ModelForm
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from caregivers.actions.particulars import remove_particular, save_particular
from caregivers.views.guards import StaffRequest, for_care_staff, open_resident


@for_care_staff
@require_http_methods(["GET", "POST"])
def particular(request: StaffRequest, pk: int, form_class: type[ModelForm], item: int | None = None) -> HttpResponse:
    resident, model = open_resident(request, pk, "profile"), form_class._meta.model
    instance = model(resident=resident) if item is None else get_object_or_404(model, resident=resident, pk=item)
    if instance.pk and "remove" in request.POST:
        remove_particular(particular=instance, actor=request.user)
        messages.success(request, f"Removed: {instance}.")
        return redirect("resident", pk)
    form = form_class(request.POST if request.method == "POST" else None, instance=instance)
    if form.is_valid():
        try:
            save_particular(particular=instance, actor=request.user, changed=form.changed_data)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, f"Saved: {instance}.")
            return redirect(request.path) if "another" in request.POST else redirect("resident", pk)
    context = {"resident": resident, "tab": "profile", "form": form, "kind": model._meta.verbose_name}
    return render(request, "caregivers/residents/particular.html", context)
