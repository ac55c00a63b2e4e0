"""A backup on a home that is changing, and on a disk that is failing."""

import errno
import json
import os

import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError

from caregivers.records.traces import BACKUP_WORKSPACE
from clara_site.backup import database
from clara_site.backup.disk import Refused
from companion.models.knowledge import Memory
from tests.clara_site.backup.archives import members_of
from tests.clara_site.backup.homes import clara, files_in
from tests.factories import ResidentFactory


def add_photo(name):
    memory = Memory(resident=ResidentFactory(), title=name, text="A day out")
    memory.photo.save(name, ContentFile(name.encode()))
    return memory


def contents(archive):
    """How many memories, and which photos."""
    members = members_of(archive)
    photos = {content.decode() for name, content in members.items() if name.startswith("uploads/")}
    return json.loads(members["manifest.json"])["rows"]["companion_memory"], photos


def around_the_first_snapshot(monkeypatch, before, after):
    take = database.snapshot

    def take_amid_changes(file):
        monkeypatch.setattr(database, "snapshot", take)
        before()
        tables = take(file)
        after()
        return tables

    monkeypatch.setattr(database, "snapshot", take_amid_changes)


def test_uploads_are_those_of_the_snapshots_instant(transactional_db, folder, tmp_path, monkeypatch):
    early, late = add_photo("deleted-before"), add_photo("deleted-after")
    around_the_first_snapshot(
        monkeypatch,
        lambda: (early.delete(), add_photo("added-before")),
        lambda: (late.delete(), add_photo("added-after")),
    )

    clara("backup", tmp_path / "home.zip")

    assert contents(tmp_path / "home.zip") == (2, {"added-before", "deleted-after"})


def test_an_upload_that_comes_and_goes_brings_a_new_snapshot_and_a_lost_one_a_warning(
    transactional_db, folder, tmp_path, monkeypatch
):
    os.unlink(add_photo("lost").photo.path)
    around_the_first_snapshot(
        monkeypatch, lambda: add_photo("fleeting"), lambda: Memory.objects.get(title="fleeting").delete()
    )

    said = clara("backup", tmp_path / "home.zip")

    assert contents(tmp_path / "home.zip") == (1, set())
    assert "uploads/memories/lost is missing" in said
    assert "fleeting" not in said


def test_a_full_disk_leaves_the_earlier_backup_and_nothing_else(transactional_db, folder, tmp_path, monkeypatch):
    (backups := tmp_path / "backups").mkdir()
    (backups / "home.zip").write_text("last night's")
    (folder / BACKUP_WORKSPACE).mkdir()
    (folder / BACKUP_WORKSPACE / "database.sqlite3").write_text("left by a killed backup")

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Refused, match=r"home\.zip: No space left on device"):
        clara("backup", backups / "home.zip")

    assert files_in(backups) == {"home.zip": b"last night's"}
    assert list(files_in(folder)) == ["secret-key"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("nowhere/home.zip", "no folder"),
        ("data", "folder or a device"),
        ("pipe", "folder or a device"),
        ("data/secret-key", "home's own files"),
        ("link", "home's own files"),
        ("data/clara.sqlite3", "home's own files"),
        ("data/uploads/home.zip", "home's own files"),
        ("x" * 300, "too long"),
        ("-", "standard output"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_destination_is_refused(folder, tmp_path, monkeypatch, name, cause):
    monkeypatch.chdir(tmp_path)
    os.mkfifo("pipe")
    os.symlink("data/secret-key", "link")
    (folder / "uploads").mkdir()
    before = files_in(tmp_path)

    with pytest.raises(CommandError, match=cause):
        clara("backup", name)

    assert files_in(tmp_path) == before
