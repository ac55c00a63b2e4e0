"""Removing a resident, and everything derived from them, for good."""

from contextlib import suppress

from django.contrib.admin.models import LogEntry
from django.db import transaction
from django.db.models import CharField
from django.db.models.functions import Cast
from django.utils import timezone

from caregivers import audit
from caregivers.admissions.actions import remember_erased
from caregivers.models import User
from caregivers.models.admission import RosterUpload
from caregivers.models.deletion import Erasure
from caregivers.records import belongings
from caregivers.records.deletion import BATCH, delete_rows, short_transaction
from caregivers.records.erasure import ledger
from caregivers.records.erasure.queries import awaiting_clean_disk, partly_erased
from caregivers.records.erasure.shared_reports import remove_from_report, shared_reports
from caregivers.records.traces import clear_traces
from companion.models import Alert, Check, Device, Resident
from companion.runtime import nudges
from moderator.models import Member


class ErasureRefusal(Exception):
    pass


def obstacle(resident: Resident) -> str:
    """Why they cannot be erased now, if there is a reason."""
    if resident.legal_hold:
        return "This record is under a legal hold, so it cannot be erased."
    if Resident.objects.filter(legal_hold=True, reports__residents=resident).exists():
        return "Erasure would change a report that also covers someone under a legal hold."
    if resident.presence not in (Resident.Presence.DISCHARGED, Resident.Presence.DIED):
        return "Record their discharge or death first. Erasure would take away their Help button."
    if resident.alerts.filter(resolved_at=None).exists() or Check.objects.filter(resident=resident).exists():
        return "A call of theirs is still open. It must be resolved first."
    # The circle goes with its last member, and would take the guest's words from the staff who are answering.
    circles = Member.objects.filter(resident=resident).values("circle__conversation")
    if Alert.objects.filter(resident=None, conversation__in=circles, resolved_at=None).exists():
        return "A call from one of their circles is still open. It must be resolved first."
    return ""


def erase_resident(*, resident: Resident, actor: User) -> None:
    """That it has begun is stored first, so that one which is cut short is shown as unfinished, and is finished."""
    with transaction.atomic():
        if not _may_go_on(resident):
            raise ErasureRefusal("This record has already been erased.")
        if Erasure.objects.get_or_create(resident_number=resident.pk)[1]:
            audit.changed(actor, "erasure begun", resident)
    _delete_everything(resident, actor)
    transaction.on_commit(finish_on_disk)


def begin_erasing_again(*, numbers: list[int]) -> None:
    """For erased residents whom a backup holds. Whatever stood in the way then was settled before they were erased."""
    now = timezone.now()
    Resident.objects.filter(pk__in=numbers).update(presence=Resident.Presence.DISCHARGED, legal_hold=False)
    Device.objects.filter(resident__in=numbers, revoked_at=None).update(revoked_at=now)
    Check.objects.filter(resident__in=numbers).delete()
    delete_rows(Alert.objects.filter(resident__in=numbers, resolved_at=None))
    Erasure.objects.bulk_create([Erasure(resident_number=number) for number in numbers], ignore_conflicts=True)


def resume_erasures(*, actor: str) -> None:
    """One that a legal hold has overtaken waits until the hold is lifted."""
    for resident in partly_erased():
        with suppress(ErasureRefusal):
            _delete_everything(resident, actor)


def finish_on_disk(*, at_once: bool = False) -> bool:
    """Says whether the data folder is now free of everything that has been erased or purged."""
    waiting = list(awaiting_clean_disk().values_list("pk", flat=True))
    if clean := clear_traces(at_once=at_once):
        Erasure.objects.filter(pk__in=waiting).delete()
    return clean


def _delete_everything(resident: Resident, actor: User | str) -> None:
    """The resident's own row goes last, so this can be run again, even by two processes at once."""
    with transaction.atomic():
        if _may_go_on(resident):
            remember_erased(resident=resident)
    ledger_lines = ledger.lines_for(resident)
    for report in list(shared_reports(resident)):
        with short_transaction():
            if _may_go_on(resident):
                remove_from_report(report=report, resident=resident)
    # Listed first, because deleting one table can cut the route to another.
    found = [(rows.model, list(rows.values_list("pk", flat=True))) for rows in belongings.to_erase(resident)]
    for table, keys in found:
        for start in range(0, len(keys), BATCH):
            with short_transaction():
                if _may_go_on(resident):
                    delete_rows(table._base_manager.filter(pk__in=keys[start : start + BATCH]))
    with transaction.atomic():
        if not _may_go_on(resident):
            return
        # Any that was asked for in the meantime.
        for report in list(shared_reports(resident)):
            remove_from_report(report=report, resident=resident)
        # Only now, because a restore takes the ledger's word over a legal hold in the backup.
        ledger.add(ledger_lines)
        delete_rows(Resident.objects.filter(pk=resident.pk))
        _forget_what_the_admin_deleted()
        RosterUpload.objects.filter(rows__icontains=resident.record_id).delete()
        audit.changed(actor, f"erased resident number {resident.pk}")
        nudges.alert_changed(resident.pk)


def _may_go_on(resident: Resident) -> bool:
    """False once they are gone. It locks their row, so that a legal hold cannot slip in unseen."""
    current = Resident.objects.select_for_update().filter(pk=resident.pk).first()
    if current and (reason := obstacle(current)):
        raise ErasureRefusal(reason)
    return current is not None


def _forget_what_the_admin_deleted() -> None:
    """The history of a row that has gone still quotes it, and no longer says whose it was."""
    for table in belongings.routes():
        history = LogEntry.objects.filter(
            content_type__app_label=table._meta.app_label, content_type__model=table._meta.model_name
        )
        if history.exists():
            living = table._base_manager.annotate(as_text=Cast("pk", CharField())).values("as_text")
            history.exclude(object_id__in=living).delete()
