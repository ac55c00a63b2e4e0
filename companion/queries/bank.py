"""The bank entries that Clara may use."""

from functools import lru_cache

from django.db.models import Q

from companion.core.bank import Entry
from companion.models import BankEntry, Home


def usable_entries(home: Home) -> tuple[Entry, ...]:
    return entries_at(home.bank_version, home.approved_only)


@lru_cache(maxsize=2)
def entries_at(version: int, approved_only: bool) -> tuple[Entry, ...]:
    """Every change to the bank raises the version, so each process rereads it on its next turn."""
    return tuple(row.as_entry() for row in BankEntry.objects.filter(in_use(approved_only)))


def in_use(approved_only: bool) -> Q:
    """What the home writes or rewords waits for approval. Starter text waits too, if the home has chosen that."""
    approved = Q(approved_at__isnull=False)
    return Q(withdrawn=False) & (approved if approved_only else approved | Q(is_starter=True))
