"""Asking for a report, watching it being written, and reading, editing and signing it."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from caregivers.assistant.models.reports import Report
from caregivers.assistant.reports import actions
from caregivers.assistant.reports.core import artifacts, composition
from caregivers.assistant.reports.core.charter import BadRequest
from caregivers.assistant.reports.forms import AnswersForm, DraftForm, ReportForm
from caregivers.assistant.reports.page import laid_out
from caregivers.assistant.reports.queries import reports_for
from caregivers.models import AuditEntry
from caregivers.portal.guards import StaffRequest, for_care_staff

PAGE = 20
State = Report.State


@for_care_staff
@require_http_methods(["GET", "HEAD", "POST"])
def reports(request: StaffRequest) -> HttpResponse:
    form = ReportForm(request.user, request.POST or None, initial=request.GET.dict())
    if form.is_valid():
        try:
            return redirect("report", actions.request_report(request=form.request(), author=request.user).pk)
        except BadRequest as refusal:
            form.add_error(None, str(refusal))
    rows = reports_for(request.user).exclude(state=State.CANCELLED).select_related("author", "signed_by").defer("work")
    page = Paginator(rows, PAGE).get_page(request.GET.get("page"))
    return render(request, "assistant/reports/list.html", {"form": form, "page_obj": page})


@for_care_staff
@require_http_methods(["GET", "HEAD", "POST"])
def report(request: StaffRequest, pk: int) -> HttpResponse:
    row = _open(request, pk)
    work = artifacts.load(row.work)
    context = {"report": row, "work": work, "period": composition.period_of(work)}
    if row.state == State.ASKING:
        form = context["form"] = AnswersForm(request.user, work.charter, request.POST or None)
        if form.is_valid():
            given = form.cleaned_data
            answers = {"text": given.get("text", ""), "unit": given.get("unit", "")}
            resident = given["resident"].pk if given.get("resident") else None
            try:
                answered = actions.answer_questions(report=row, author=request.user, resident=resident, **answers)
                return redirect("report", answered.pk)
            except BadRequest as refusal:
                form.add_error(None, str(refusal))
    if row.state not in (State.DRAFT, State.SIGNED, State.UNSUPPORTED):
        context["percent"], context["doing"] = composition.progress(work)
        return render(request, "assistant/reports/waiting.html", context)
    actions.note_in_audit(row, request.user, AuditEntry.Kind.READ, "report")
    return render(request, "assistant/reports/report.html", context | laid_out(row, work, request.user))


@for_care_staff
@require_safe
def progress(request: StaffRequest, pk: int) -> HttpResponse:
    row = _open(request, pk)
    percent, doing = composition.progress(artifacts.load(row.work))
    return JsonResponse({"writing": row.state == State.WRITING, "percent": percent, "doing": doing})


@for_care_staff
@require_safe
def query(request: StaffRequest, pk: int, name: str) -> HttpResponse:
    row = _open(request, pk)
    work = artifacts.load(row.work)
    if not (source := work.sources.get(f"query:{name}")):
        raise Http404
    actions.note_in_audit(row, request.user, AuditEntry.Kind.READ, "figures of a report")
    rows = [line.partition(": ")[::2] for line in source.text.splitlines()]
    context = {"report": row, "work": work, "source": source, "rows": rows, "period": composition.period_of(work)}
    return render(request, "assistant/reports/query.html", context)


@for_care_staff
@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: StaffRequest, pk: int) -> HttpResponse:
    row = _open(request, pk)
    if row.state != State.DRAFT and request.method != "POST":
        messages.error(request, "Only a draft can be edited.")
        return redirect("report", pk)
    form = DraftForm(artifacts.load(row.work), request.POST or None, initial={"version": row.version})
    if form.is_valid():
        version, addition = form.cleaned_data["version"], form.cleaned_data["addition"]
        try:
            actions.edit(report=row, actor=request.user, version=version, texts=form.texts(), addition=addition)
            return redirect("report", pk)
        except actions.ReportRefusal as refusal:
            form.add_error(None, str(refusal))
    actions.note_in_audit(row, request.user, AuditEntry.Kind.READ, "report")
    return render(request, "assistant/reports/edit.html", {"report": row, "form": form})


@for_care_staff
@require_POST
def sign(request: StaffRequest, pk: int) -> HttpResponse:
    row, read = _open(request, pk), request.POST.get("version")
    try:
        actions.sign(report=row, actor=request.user, version=row.version if read == str(row.version) else -1)
        messages.success(request, "Signed. This report can no longer be changed.")
    except actions.ReportRefusal as refusal:
        messages.error(request, str(refusal))
    return redirect("report", pk)


@for_care_staff
@require_POST
def cancel(request: StaffRequest, pk: int) -> HttpResponse:
    try:
        actions.cancel(report=_open(request, pk), actor=request.user)
    except actions.ReportRefusal as refusal:
        messages.error(request, str(refusal))
    return redirect("report", pk)


def _open(request: StaffRequest, pk: int) -> Report:
    return get_object_or_404(reports_for(request.user).select_related("author", "signed_by"), pk=pk)
