"""How long conversations are kept, and deleting the older ones."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import islice

from django.db import transaction

from caregivers.actions import audit
from caregivers.actions.deletion import BATCH, delete_rows, short_transaction
from caregivers.models import User
from caregivers.queries.retention import expired
from companion.models import Home


@transaction.atomic
def set_retention(*, days: int | None, actor: User) -> None:
    Home.objects.update(retention_days=days)
    audit.changed(actor, f"retention: {days} days" if days else "retention: keep everything")


def purge(*, now: datetime, actor: User | str, most_batches: int | None = None) -> Counter[str]:
    removed: Counter[str] = Counter()
    try:
        for name, count in islice(_batches(now), most_batches):
            removed[name] += count
    finally:
        if removed.total():
            audit.changed(actor, "purge: " + ", ".join(f"{count} {name}" for name, count in removed.items()))
    return removed


def _batches(now: datetime) -> Iterator[tuple[str, int]]:
    days = Home.load().retention_days
    if not days:
        return
    for name, rows in expired(days, now).items():
        # Searched for outside the write lock, then checked again inside it: a hold may have been placed since.
        while keys := list(rows.values_list("pk", flat=True)[:BATCH]):
            with short_transaction():
                if Home.load().retention_days != days:
                    return
                count = delete_rows(rows.filter(pk__in=keys))
            yield name, count
