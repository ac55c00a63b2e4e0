from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from caregivers.actions.residents import change_profile
from caregivers.forms.residents import VoiceForm
from caregivers.views.guards import StaffRequest, for_care_staff, open_resident


@for_care_staff
@require_http_methods(["GET", "POST"])
def edit_voice(request: StaffRequest, pk: int) -> HttpResponse:
    resident = open_resident(request, pk, "voice and text size")
    form = VoiceForm(request.POST if request.method == "POST" else None, instance=resident)
    if form.is_valid():
        changes = {name: form.cleaned_data[name] for name in form.changed_data}
        change_profile(resident=resident, changes=changes, actor=request.user)
        messages.success(request, "Saved. Their tablet takes this up when it is reloaded, or after five quiet minutes.")
        return redirect("resident", resident.pk)
    return render(request, "caregivers/residents/voice.html", {"resident": resident, "tab": "profile", "form": form})
