"""Reading and exporting the audit log."""

import csv

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_safe

from caregivers import audit
from caregivers.models import AuditEntry
from caregivers.portal.guards import StaffRequest, for_managers
from caregivers.records.audit_log.forms import AuditFilter
from caregivers.records.audit_log.queries import entries_for

PAGE = 50
EXPORT_ROWS = 200_000


@for_managers
@require_safe
def audit_log(request: StaffRequest) -> HttpResponse:
    form = AuditFilter(request.GET)
    page = Paginator(form.narrow(entries_for(request.user)), PAGE).get_page(request.GET.get("page"))
    return render(request, "caregivers/home/audit.html", {"form": form, "page_obj": page, "tab": "audit"})


@for_managers
@require_safe
def export(request: StaffRequest) -> HttpResponse:
    form = AuditFilter(request.GET)
    entries = form.narrow(entries_for(request.user))
    if too_many := entries.count() > EXPORT_ROWS:
        messages.error(request, f"An export holds up to {EXPORT_ROWS:,} entries. Choose fewer days.")
    if too_many or form.errors:
        return redirect(reverse("audit_log", query=request.GET))
    attachment = f'attachment; filename="clara-audit-{timezone.localdate()}.csv"'
    sheet = HttpResponse(content_type="text/csv; charset=utf-8", headers={"Content-Disposition": attachment})
    # Without the byte-order mark, Excel misreads accented names.
    sheet.write("\ufeff")
    writer = csv.writer(sheet, quoting=csv.QUOTE_ALL)
    writer.writerow(["Time", "Person", "Kind", "What", "Resident", "Record id"])
    writer.writerows(map(_inert, _row(entry)) for entry in entries.iterator())
    audit.record(
        actor=request.user, kind=AuditEntry.Kind.EXPORT, what="audit log", resident=form.cleaned_data["resident"]
    )
    return sheet


def _row(entry: AuditEntry) -> list[str]:
    resident = [str(entry.resident), entry.resident.record_id] if entry.resident else ["", ""]
    at = timezone.localtime(entry.at).isoformat(" ", "seconds")
    return [at, entry.actor_name, entry.get_kind_display(), entry.what, *resident]


def _inert(cell: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) or cell.startswith(("\t", "\r")) else cell
