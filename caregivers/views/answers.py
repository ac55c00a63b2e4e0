"""A resident's approved answers."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from caregivers.actions import audit
from caregivers.forms.knowledge import AnswerForm
from caregivers.queries.knowledge import waiting_questions
from caregivers.views.guards import StaffRequest, for_care_staff, open_resident
from companion.actions.knowledge import Unfit, save_answer
from companion.models.knowledge import Answer


@for_care_staff
@require_safe
def answers(request: StaffRequest, pk: int) -> HttpResponse:
    resident = open_resident(request, pk, "answers")
    context = {
        "resident": resident,
        "tab": "answers",
        "answers": resident.answers.select_related("approved_by"),
        "questions": waiting_questions(request.user).filter(resident=resident),
    }
    return render(request, "caregivers/knowledge/answers.html", context)


@for_care_staff
@require_http_methods(["GET", "POST"])
def write_answer(
    request: StaffRequest, pk: int, answer: int | None = None, question: int | None = None
) -> HttpResponse:
    resident = open_resident(request, pk, "an answer")
    row = get_object_or_404(resident.answers, pk=answer) if answer else Answer(resident=resident)
    # A colleague may have answered it meanwhile, which must not lose what was typed.
    asked = waiting_questions(request.user).filter(resident=resident, pk=question or 0).first()
    initial = {"question": getattr(asked, "wording", "")} if asked else {}
    form = AnswerForm(request.POST if request.method == "POST" else None, instance=row, initial=initial)
    if form.is_valid():
        try:
            with transaction.atomic():
                save_answer(answer=form.instance, actor=request.user, changed=form.changed_columns)
                resident.questions.filter(pk=question or 0).delete()
                audit.changed(request.user, f"saved answer {row.pk}", resident)
        except Unfit as unfit:
            form.add_error(None, str(unfit))
        else:
            messages.success(request, "Saved. Clara gives this answer from now on.")
            return redirect("answers", pk)
    return render(request, "caregivers/knowledge/answer.html", {"resident": resident, "tab": "answers", "form": form})


@for_care_staff
@require_POST
def remove_answer(request: StaffRequest, pk: int, answer: int) -> HttpResponse:
    resident = open_resident(request, pk, "an answer")
    get_object_or_404(resident.answers, pk=answer).delete()
    audit.changed(request.user, f"removed answer {answer}", resident)
    messages.success(request, "Removed. Clara no longer gives that answer.")
    return redirect("answers", pk)
