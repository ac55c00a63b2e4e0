from dataclasses import replace

import pytest

from companion.core.entry import Entry
from companion.core.vocabulary import Intent
from companion.knowledge.bank import approve_entries, load_starter_text, save_entry, set_withdrawn, usable_entries
from companion.models import BankEntry, Home
from tests.factories import StaffFactory

OLD, NEW, OURS = "I am here with you.", "I am right here with you.", "I am here, and I am listening."
KEYS = ["approved", "edited", "retired", "untouched", "withdrawn"]


@pytest.fixture
def curated(home):
    entries = [Entry(key, Intent.REASSURANCE, "general", OLD) for key in KEYS]
    load_starter_text(entries=entries)
    edited = BankEntry.objects.get(key="edited")
    edited.text = OURS
    save_entry(entry=edited)
    approve_entries(entries=BankEntry.objects.filter(key="approved"), actor=StaffFactory())
    set_withdrawn(entries=BankEntry.objects.filter(key="withdrawn"), withdrawn=True)
    return entries


def in_use():
    return {entry.key: entry.text for entry in usable_entries(Home.load())}


def test_an_upgrade_changes_only_untouched_starter_text(curated):
    upgrade = [replace(entry, text=NEW) for entry in curated if entry.key != "retired"]
    assert "retired" in in_use()
    load_starter_text(entries=upgrade)

    assert in_use() == {"approved": OLD, "untouched": NEW}
    assert BankEntry.objects.get(key="edited").text == OURS
    assert load_starter_text(entries=upgrade) == 0


def test_a_home_can_keep_to_approved_entries(curated):
    Home.objects.update(approved_only=True)
    assert in_use() == {"approved": OLD}
