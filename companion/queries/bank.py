"""The bank entries that Clara may use."""

from functools import lru_cache

from companion.core.bank import Entry
from companion.models import BankEntry, Home


def usable_entries(home: Home) -> tuple[Entry, ...]:
    return entries_at(home.bank_version, home.approved_only)


@lru_cache(maxsize=2)
def entries_at(version: int, approved_only: bool) -> tuple[Entry, ...]:
    """Every change to the bank raises the version, so each process rereads it on its next turn."""
    rows = BankEntry.objects.filter(withdrawn=False)
    if approved_only:
        rows = rows.exclude(approved_at=None)
    return tuple(row.as_entry() for row in rows)
