"""Deleting rows in steps short enough that no alert waits."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import FileField, QuerySet
from django.db.models.deletion import Collector
from django.utils import timezone

from caregivers.models.deletion import DeletionState

BATCH = 200


def note_deletion() -> None:
    """Call it in the transaction that deletes, so that a kill cannot separate the two."""
    DeletionState.objects.update_or_create(pk=1, defaults={"deleted_at": timezone.now()})


class _EveryRow(Collector):
    """Loads the rows that Django would delete unseen."""

    def can_fast_delete(self, *args: Any, **kwargs: Any) -> bool:
        return False


@contextmanager
def short_transaction() -> Iterator[None]:
    """Rests afterwards for as long as it took: SQLite's waiting writers poll, and would miss a brief gap."""
    with transaction.atomic():
        began = time.monotonic()
        yield
    time.sleep(time.monotonic() - began)


def delete_rows(rows: QuerySet[Any]) -> int:
    """Their files go too, and so does the admin's history, which quotes them."""
    collector = _EveryRow(using=rows.db)
    collector.collect(list(rows))
    for table, doomed in collector.data.items():
        kind = ContentType.objects.filter(app_label=table._meta.app_label, model=table._meta.model_name)
        LogEntry.objects.filter(content_type__in=kind, object_id__in=[str(row.pk) for row in doomed]).delete()
        for field in table._meta.fields:
            if isinstance(field, FileField):
                for file in filter(None, (getattr(row, field.name) for row in doomed)):
                    # Before the commit. After it, a kill would leave a file that no row leads to.
                    file.storage.delete(file.name)
    if collector.data:
        note_deletion()
    return collector.delete()[1].get(rows.model._meta.label, 0)
