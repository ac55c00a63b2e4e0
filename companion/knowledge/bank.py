"""The bank as the home keeps it: the entries that Clara may use, curating them, and loading the starter text."""

import secrets
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from companion.core.entry import Entry
from companion.core.replies.bank import starter_entries
from companion.models import BankEntry, Home

_WORDING = ("intent", "subtype", "text", "theme", "mood")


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


@transaction.atomic
def load_starter_text(*, entries: Iterable[Entry] | None = None) -> int:
    """Adds, rewords and retires starter text, leaving all that the home has edited or approved. Counts changes."""
    stored = {row.key: row for row in BankEntry.objects.all()}
    added, changed = [], 0
    for entry in starter_entries() if entries is None else entries:
        wording = {field: str(getattr(entry, field)) for field in _WORDING}
        row = stored.pop(entry.key, None)
        if row is None:
            added.append(BankEntry(key=entry.key, is_starter=True, **wording))
        elif row.is_starter and row.as_entry() != entry:
            changed += BankEntry.objects.filter(pk=row.pk).update(**wording)
        elif not row.is_starter and not row.approved_at and row.as_entry() == entry:
            # It is word for word the starter text, so there is no wording of the home's to wait for approval.
            changed += BankEntry.objects.filter(pk=row.pk).update(is_starter=True)
    BankEntry.objects.bulk_create(added)
    changed += len(added) + BankEntry.objects.filter(key__in=stored, is_starter=True).delete()[0]
    if changed:
        _bank_changed()
    return changed


@transaction.atomic
def save_entry(*, entry: BankEntry) -> None:
    """Raises ValidationError if the entry breaks its contract. New wording needs a new approval."""
    entry.key = entry.key or f"home-{secrets.token_hex(5)}"
    entry.clean()
    before = BankEntry.objects.filter(pk=entry.pk).first()
    columns = ["tags"]
    if before is None or before.as_entry() != entry.as_entry():
        entry.approved_by = entry.approved_at = None
        entry.is_starter = False
        columns += [*_WORDING, "approved_by", "approved_at", "is_starter"]
    entry.save(update_fields=columns if before else None)
    _bank_changed()


@transaction.atomic
def approve_entries(*, entries: QuerySet[BankEntry], actor: Any) -> int:
    """A withdrawn entry stays withdrawn."""
    _bank_changed()
    return entries.update(approved_by=actor, approved_at=timezone.now(), is_starter=False)


@transaction.atomic
def set_withdrawn(*, entries: QuerySet[BankEntry], withdrawn: bool) -> int:
    _bank_changed()
    return entries.update(withdrawn=withdrawn)


def _bank_changed() -> None:
    Home.objects.filter(pk=Home.load().pk).update(bank_version=F("bank_version") + 1)
