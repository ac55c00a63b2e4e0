"""Removing a resident, and everything derived from them, for good."""

from django.contrib.admin.models import LogEntry
from django.db import transaction
from django.db.models import CharField
from django.db.models.functions import Cast

from caregivers.actions import audit
from caregivers.actions.deletion import BATCH, delete_rows, short_transaction
from caregivers.models import User
from caregivers.models.admission import RosterUpload
from caregivers.queries import belongings
from companion import events
from companion.models import Check, Resident


class ErasureRefusal(Exception):
    pass


def obstacle(resident: Resident) -> str:
    """Why they cannot be erased now, if there is a reason."""
    if resident.legal_hold:
        return "This record is under a legal hold, so it cannot be erased."
    if Resident.objects.filter(legal_hold=True, reports__residents=resident).exists():
        return "Erasure would delete a report that also covers someone under a legal hold."
    if resident.presence not in (Resident.Presence.DISCHARGED, Resident.Presence.DIED):
        return "Record their discharge or death first. Erasure would take away their Help button."
    if resident.alerts.filter(resolved_at=None).exists() or Check.objects.filter(resident=resident).exists():
        return "A call of theirs is still open. It must be resolved first."
    return ""


def erase_resident(*, resident: Resident, actor: User) -> None:
    """The resident's own row goes last, so an erasure that is cut short can be run again."""
    _check(resident)
    # Listed first, because deleting one table can cut the route to another.
    found = [(rows.model, list(rows.values_list("pk", flat=True))) for rows in belongings.to_erase(resident)]
    audit.changed(actor, "erasure begun", resident)
    for table, keys in found:
        for start in range(0, len(keys), BATCH):
            with short_transaction():
                _check(resident)
                delete_rows(table._base_manager.filter(pk__in=keys[start : start + BATCH]))
    with transaction.atomic():
        _check(resident)
        delete_rows(Resident.objects.filter(pk=resident.pk))
        _forget_what_the_admin_deleted()
        RosterUpload.objects.filter(rows__icontains=resident.record_id).delete()
        audit.changed(actor, f"erased resident number {resident.pk}")
        events.alert_changed(resident.pk)


@transaction.atomic
def _check(resident: Resident) -> None:
    current = Resident.objects.select_for_update().filter(pk=resident.pk).first()
    if reason := obstacle(current) if current else "This record has already been erased.":
        raise ErasureRefusal(reason)


def _forget_what_the_admin_deleted() -> None:
    """The history of a row that has gone still quotes it, and no longer says whose it was."""
    for table in belongings.routes():
        history = LogEntry.objects.filter(
            content_type__app_label=table._meta.app_label, content_type__model=table._meta.model_name
        )
        if history.exists():
            living = table._base_manager.annotate(as_text=Cast("pk", CharField())).values("as_text")
            history.exclude(object_id__in=living).delete()
