"""Taking an erased resident out of the reports that they share with others."""

from django.db.models import QuerySet

from caregivers.assistant.models.reports import Report
from caregivers.assistant.reports.core import artifacts, process
from caregivers.assistant.reports.core.artifacts import Work
from caregivers.assistant.reports.core.redaction import Redaction
from caregivers.models import User
from caregivers.records.deletion import delete_rows, note_deletion
from companion.models import Alert, Note, Resident, Turn


def shared_reports(resident: Resident) -> QuerySet[Report, int]:
    return Report.objects.filter(residents=resident).exclude(resident=resident).values_list("pk", flat=True)


def remove_from_report(*, report: int, resident: Resident) -> None:
    """Within a transaction. The report keeps its state and its signature."""
    row = Report.objects.select_for_update().filter(pk=report).first()
    if row is None or not row.residents.filter(pk=resident.pk).exists():
        return
    row.residents.remove(resident)
    if not row.residents.exists():
        delete_rows(Report.objects.filter(pk=report))
        return
    work = artifacts.load(row.work)
    staff = User.objects.values_list("name", flat=True)
    work = Redaction(work, resident.pk, _owners(work), staff).result()
    if row.state == Report.State.WRITING:
        work, row.held_until = process.begin(Work(work.charter)), None
    # The new version also stops a stage that is under way from storing what it has read.
    row.work, row.title, row.version = artifacts.dump(work), work.charter.title[:200], row.version + 1
    row.save(update_fields=["work", "title", "version", "held_until"])
    note_deletion()


def _owners(work: Work) -> dict[str, int | None]:
    """Whose record each source is, for those that have not been purged."""
    owners: dict[str, int | None] = {}
    for kind, table in (("turn", Turn), ("note", Note), ("alert", Alert)):
        keys = [source.partition(":")[2] for source in work.sources if source.startswith(f"{kind}:")]
        rows = table._base_manager.filter(pk__in=keys).values_list("pk", "resident")
        owners |= {f"{kind}:{key}": owner for key, owner in rows}
    return owners
