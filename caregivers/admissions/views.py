"""Admitting one resident by hand, and importing a roster: upload, choose columns if need be, preview, confirm."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from caregivers import audit
from caregivers.admissions.actions import admit_by_hand, admit_roster, hold_upload, map_upload, save_answers
from caregivers.admissions.forms import AdmissionForm, ColumnsForm, QuestionsForm, RosterUploadForm
from caregivers.admissions.queries import plan_import, uploads_of
from caregivers.admissions.roster.dates import ORDERS
from caregivers.admissions.roster.values import Field, RosterRefusal, RosterRow
from caregivers.models import AuditEntry
from caregivers.models.admission import RosterUpload
from caregivers.portal.guards import StaffRequest, for_senior_staff

PER_PAGE = 100
MOST_ACCENTED_NAMES = 6


@for_senior_staff
@require_http_methods(["GET", "POST"])
def admit_resident(request: StaffRequest) -> HttpResponse:
    form = AdmissionForm(request.POST if request.method == "POST" else None, request.user)
    if form.is_valid():
        try:
            with transaction.atomic():
                resident = admit_by_hand(details=form.changes(), actor=request.user)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, f"{resident} is admitted. Next, record consent and pair a tablet.")
            return redirect("resident", resident.pk)
    return render(request, "caregivers/residents/admit.html", {"form": form})


@for_senior_staff
def upload(request: StaffRequest) -> HttpResponse:
    form = RosterUploadForm(request.POST, request.FILES) if request.method == "POST" else RosterUploadForm()
    if form.is_valid():
        held = hold_upload(table=form.table, actor=request.user, choose_columns=form.cleaned_data["choose_columns"])
        return redirect("review_roster", held.pk)
    return render(request, "caregivers/roster/upload.html", {"form": form})


@for_senior_staff
def review(request: StaffRequest, pk: int) -> HttpResponse:
    held = uploads_of(request.user).filter(pk=pk).first()
    if held is None:
        messages.warning(request, "That upload has been imported, cancelled or left too long. Choose a file to go on.")
        return redirect("import_roster")
    try:
        return _preview(request, held) if held.mapping else _choose_columns(request, held)
    except RosterRefusal as refusal:
        held.delete()
        messages.error(request, str(refusal))
        return redirect("import_roster")


@for_senior_staff
@require_POST
def cancel(request: StaffRequest) -> HttpResponse:
    uploads_of(request.user).delete()
    messages.info(request, "Nothing was imported, and the upload is deleted.")
    return redirect("import_roster")


def _choose_columns(request: StaffRequest, held: RosterUpload) -> HttpResponse:
    form = ColumnsForm(request.POST if request.method == "POST" else None, held)
    if form.is_valid():
        map_upload(upload=held, mapping=form.mapping)
        return redirect("review_roster", held.pk)
    return render(request, "caregivers/roster/columns.html", {"form": form})


def _preview(request: StaffRequest, held: RosterUpload) -> HttpResponse:
    order = next((order for order in ORDERS if order == request.GET.get("date_order")), None)
    plan = plan_import([RosterRow(*row) for row in held.rows], order, held.answers)
    questions = QuestionsForm(request.POST if "answer" in request.POST else None, plan.questions, request.user)
    if questions.is_bound:
        complete = questions.is_valid()
        save_answers(upload=held, answers=questions.answers)
        if complete:
            return redirect(request.get_full_path())
    if "confirm" in request.POST and not plan.errors and not plan.open_questions:
        admit_roster(plan=plan, actor=request.user)
        held.delete()
        consent = " Chat stays off for each new resident until their consent is recorded." if plan.created else ""
        messages.success(request, f"Roster imported: {plan.created} admitted, {plan.updated} updated.{consent}")
        return redirect("residents")
    audit.record(actor=request.user, kind=AuditEntry.Kind.READ, what="roster preview")
    # Changes to people already here need the closest look.
    steps = sorted(plan.steps, key=lambda step: (not step.changed and not step.kept, step.known is not None))
    # A file in another code page reads without error, and only a person can see that its letters are wrong.
    names = (f"{step.details['first_name']} {step.details['last_name']}".strip() for step in steps)
    context = {
        "plan": plan,
        "questions": questions,
        "page_obj": Paginator(steps, PER_PAGE).get_page(request.GET.get("page")),
        "accented": [name for name in names if not name.isascii()][:MOST_ACCENTED_NAMES],
        "sheet": held.sheet,
        "date_order": order,
        "used": [(field.label, held.headings[held.mapping[field]]) for field in Field if field in held.mapping],
        "unused": [name for at, name in enumerate(held.headings) if name and at not in held.mapping.values()],
    }
    return render(request, "caregivers/roster/preview.html", context)
