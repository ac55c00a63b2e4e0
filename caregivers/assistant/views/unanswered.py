"""What staff asked and the library could not answer."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from caregivers.assistant.actions.questions import dismiss_question
from caregivers.assistant.models.questions import UnansweredQuestion
from caregivers.views.guards import StaffRequest, for_managers

PAGE = 50


@for_managers
@require_safe
def unanswered(request: StaffRequest) -> HttpResponse:
    page = Paginator(UnansweredQuestion.objects.all(), PAGE).get_page(request.GET.get("page"))
    return render(request, "assistant/unanswered.html", {"tab": "unanswered", "page_obj": page})


@for_managers
@require_POST
def dismiss(request: StaffRequest, pk: int) -> HttpResponse:
    if question := UnansweredQuestion.objects.filter(pk=pk).first():
        dismiss_question(question=question, actor=request.user)
    return redirect("unanswered")
