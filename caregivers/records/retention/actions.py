"""How long conversations are kept, and deleting the older ones."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import islice

from django.db import transaction

from caregivers import audit
from caregivers.models import User
from caregivers.models.deletion import DeletionState
from caregivers.records.deletion import BATCH, delete_rows, short_transaction
from caregivers.records.retention.queries import clock_has_jumped, expired
from companion.models import Home

_STORE_EVERY = timedelta(minutes=10)


class WrongDate(Exception):
    pass


@transaction.atomic
def set_retention(*, days: int | None, actor: User) -> None:
    Home.objects.update(retention_days=days)
    audit.changed(actor, f"retention: {days} days" if days else "retention: keep everything")


def follow_clock(now: datetime) -> None:
    """Trust moves on in small steps only, so no length of running on a wrong clock earns it.

    It follows the clock backwards too. What is said then gets an early date, and must not go when the clock is mended.
    """
    if not clock_has_jumped(now) and abs(now - DeletionState.load().clock_trusted_at) > _STORE_EVERY:
        DeletionState.objects.update(clock_trusted_at=now)


@transaction.atomic
def confirm_date(*, today: date, actor: User | str) -> None:
    """`today` is the date that they agreed to, in case the clock has moved again since they saw it."""
    now = Home.load().local_time()
    if today != now.date():
        raise WrongDate(f"The computer's clock says {now.date()}, not {today}. Nothing has been deleted.")
    DeletionState.objects.update_or_create(pk=1, defaults={"clock_trusted_at": now})
    audit.changed(actor, f"confirmed the date for the purge: {today}")


def purge(*, now: datetime, actor: User | str, most_batches: int | None = None) -> Counter[str]:
    """Removes nothing while the clock is in doubt."""
    removed: Counter[str] = Counter()
    if clock_has_jumped(now):
        return removed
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
