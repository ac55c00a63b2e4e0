"""The home's own trigger phrases."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from caregivers.portal.guards import StaffRequest, for_senior_staff
from caregivers.review.phrases import actions
from caregivers.review.phrases.forms import PhraseForm
from caregivers.review.phrases.queries import commonness
from companion.core.tiers import Category
from companion.models import TriggerPhrase


@for_senior_staff
@require_http_methods(["GET", "POST"])
def trigger_phrases(request: StaffRequest) -> HttpResponse:
    form, common = PhraseForm(request.POST if request.method == "POST" else None), None
    if form.is_valid():
        phrase = form.cleaned_data["phrase"]
        # The button carries the phrase that was warned of, so that an edited one is weighed afresh.
        if request.POST.get("despite_warning") == phrase or not (common := commonness(phrase)).cries_wolf:
            actions.add_phrase(**form.cleaned_data, actor=request.user)
            messages.success(request, "Added. Clara listens for it from the next message.")
            return redirect("trigger_phrases")
    listed = [(row, Category(row.category).tier) for row in TriggerPhrase.objects.select_related("added_by")]
    context = {"tab": "phrases", "form": form, "common": common, "phrases": listed}
    return render(request, "caregivers/screening/phrases.html", context)


@for_senior_staff
@require_POST
def remove_phrase(request: StaffRequest, pk: int) -> HttpResponse:
    actions.remove_phrase(phrase=get_object_or_404(TriggerPhrase, pk=pk), actor=request.user)
    messages.success(request, "Removed. Clara's built-in listening is unchanged.")
    return redirect("trigger_phrases")
