import errno
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.models import JSONField, Value

from caregivers.models import AuditEntry
from clara_site.backup.database import bring_up_to_date, current_tables
from clara_site.backup.disk import Refused
from companion.models import Resident, Turn
from moderator.models import Line
from tests.clara_site.backup.archives import FIRST, after_sql, members_of
from tests.clara_site.backup.homes import clara, every_row, files_in
from tests.factories import HomeFactory, ResidentFactory, TurnFactory

pytestmark = pytest.mark.django_db(transaction=True)

# SQLite stores each of these as text or a number that PostgreSQL reads. A duration, for one, it does not.
CARRIED = {"Auto", "BigAuto", "Binary", "Boolean", "Char", "Date", "DateTime", "File", "Float", "GenericIPAddress"}
CARRIED |= {"JSON", "Slug", "Text", "ForeignKey", "OneToOne"}


def empty_the_home(folder):
    call_command("flush", interactive=False, inhibit_post_migrate=True, verbosity=0)
    shutil.rmtree(folder)
    folder.mkdir()
    (folder / "secret-key").write_text("another key")


@pytest.mark.django_db
def test_every_column_is_of_a_type_that_both_databases_spell_alike():
    kinds = {field.get_internal_type() for table in current_tables() for field in table._meta.concrete_fields}

    assert {kind.removesuffix("Field") for kind in kinds if not kind.endswith("IntegerField")} <= CARRIED


def test_every_row_and_file_comes_back(folder, tmp_path):
    clara("restore", FIRST)
    Line.objects.filter(pk=Line.objects.first().pk).update(move=Value(None, JSONField()))
    (folder / "models").mkdir()
    (folder / "models" / "model.onnx").write_text("fetched again by setup")
    (folder / "uploads" / "named by no row é").write_bytes(b"")
    (folder / "certificate-authorities.pem").write_text("the keys that the tablets trust")
    rows, files = every_row(), files_in(folder)
    del files["models/model.onnx"]

    assert "2 uploads" in clara("backup", tmp_path / "home.zip")
    assert AuditEntry.objects.latest("pk").kind == "export"
    assert stat.S_IMODE((tmp_path / "home.zip").stat().st_mode) == 0o600
    empty_the_home(folder)
    (folder / "certificate-authorities.pem").write_text("made by the new machine")
    (folder / "uploads").mkdir()
    (folder / "uploads" / "left by a killed restore").write_text("another home's photo")
    clara("restore", tmp_path / "home.zip")

    AuditEntry.objects.latest("pk").delete()
    assert every_row() == rows
    assert Line.objects.filter(move=Value(None, JSONField())).count() == 1
    assert files_in(folder) == files
    for name in ("secret-key", "certificate-authorities.pem"):
        assert stat.S_IMODE((folder / name).stat().st_mode) == 0o600


def test_a_home_that_awaits_its_upgrade_is_backed_up_as_it_is_and_restored_up_to_date(folder, tmp_path):
    ResidentFactory(first_name="Edith")
    # The next one drops the column `date_order`.
    call_command("migrate", "caregivers", "0005_flags_and_handover", verbosity=0)
    try:
        clara("backup", tmp_path / "home.zip")
    finally:
        bring_up_to_date()
    (tmp_path / "inside").write_bytes(members_of(tmp_path / "home.zip")["database.sqlite3"])
    with closing(sqlite3.connect(tmp_path / "inside")) as inside:
        assert inside.execute("SELECT count(date_order) FROM caregivers_rosterupload").fetchone() == (0,)
    empty_the_home(folder)

    clara("restore", tmp_path / "home.zip")

    assert Resident.objects.get().first_name == "Edith"


def test_a_failure_half_way_changes_nothing_and_the_next_restore_works(folder, tmp_path, monkeypatch):
    HomeFactory()
    before, move = (every_row(), files_in(folder)), shutil.move

    def full_at_the_photo(source, place):
        if place.suffix == ".jpg":
            raise OSError(errno.ENOSPC, "No space left on device")
        return move(source, place)

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "move", full_at_the_photo)
        with pytest.raises(Refused, match="No space left on device"):
            clara("restore", FIRST)
    assert (every_row(), files_in(folder)) == before

    clara("restore", FIRST)
    assert Resident.objects.count() == 6


def test_rows_that_cannot_be_stored_are_refused_without_being_quoted(folder, tmp_path):
    turn = TurnFactory()
    clara("backup", tmp_path / "home.zip")
    empty_the_home(folder)
    faults = [("conversation_id", 987654, "refers to one that is missing")]
    if connection.vendor == "postgresql":
        faults += [
            ("speaker_name", "private " * 20, f"longer than .*companion_turn, id {turn.pk}, column speaker_name"),
            ("text", "private\0", f"character .*companion_turn, id {turn.pk}"),
            ("trace", '["private\\u0000"]', f"character .*companion_turn, id {turn.pk}, column trace"),
        ]

    for column, value, cause in faults:
        change = f"UPDATE companion_turn SET {column} = ?"
        with pytest.raises(Refused, match=cause) as refused:
            clara("restore", after_sql(tmp_path / "bad.zip", change, value, source=tmp_path / "home.zip"))
        assert "private" not in str(refused.value)
        assert not Turn.objects.exists()
