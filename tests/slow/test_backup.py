"""Backup and restore as an operator runs them, read back without Django."""

import json
import signal
import sqlite3
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, date, datetime

import psycopg
import pytest

from benchmarks.model import FOLDER
from tests.clara_site.backup import store_home as stored
from tests.clara_site.backup.archives import FIRST
from tests.clara_site.backup.homes import files_in
from tests.slow.processes import Installation

pytestmark = pytest.mark.slow

# The worst moment: every row is written and the files are in place, but nothing is committed.
KILLED_RESTORE = """
import django, os, signal
os.environ["DJANGO_SETTINGS_MODULE"] = "clara_site.settings"
django.setup()
from clara_site import cli
from clara_site.backup import disk
disk.sync_folder = lambda folder: os.kill(os.getpid(), signal.SIGKILL)
cli.main()
"""
FROM_SQLITE = {
    "datetime": lambda text: datetime.fromisoformat(text).replace(tzinfo=UTC),
    "date": date.fromisoformat,
    "json": json.loads,
}


@pytest.fixture(scope="module")
def new_home(request, tmp_path_factory):
    def make(kind):
        database = {"DATABASE_URL": request.getfixturevalue("postgres").new_database()} if kind == "postgres" else {}
        return Installation(tmp_path_factory.mktemp(kind), **database)

    return make


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def source(request, new_home):
    home = new_home(request.param)
    home.run("restore", FIRST)
    return home


def connect(home):
    if url := home.environment.get("DATABASE_URL"):
        return closing(psycopg.connect(url))
    return closing(sqlite3.connect(home.folder / "data" / "clara.sqlite3"))


def tables_of(home):
    with connect(home) as database:
        read = sqlite_tables if isinstance(database, sqlite3.Connection) else postgres_tables
        # Each home has its own record of when it was migrated.
        return {name: sorted(rows, key=key_of) for name, rows in read(database) if name != "django_migrations"}


def key_of(row):
    return row.get("id") or row.get("session_key") or row["access_attempt_id"]


def sqlite_tables(database):
    for name, sql in database.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'").fetchall():
        columns = {
            column: FROM_SQLITE.get("json" if f'JSON_VALID("{column}")' in sql else kind.lower(), lambda value: value)
            for column, kind in database.execute("SELECT name, type FROM pragma_table_info(?)", [name])
        }
        rows = (zip(columns, row, strict=True) for row in database.execute(f"SELECT * FROM {name}"))
        if name != "sqlite_sequence":
            yield name, [{key: value if value is None else columns[key](value) for key, value in row} for row in rows]


def postgres_tables(database):
    database.adapters.register_loader("inet", psycopg.types.string.TextLoader)
    for (name,) in database.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall():
        yield name, database.cursor(row_factory=psycopg.rows.dict_row).execute(f"SELECT * FROM {name}").fetchall()


def files_of(home):
    files = files_in(home.folder / "data")
    return {name: content for name, content in files.items() if not name.startswith(("clara.sqlite3", "models"))}


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_a_home_moves_whole_even_after_a_killed_restore(source, new_home, kind, tmp_path):
    tables, target, archive = tables_of(source), new_home(kind), tmp_path / "home.zip"
    source.run("backup", archive)

    # Once for each kind of target is enough.
    if "DATABASE_URL" not in source.environment:
        killed = subprocess.run([sys.executable, "-c", KILLED_RESTORE, "restore", archive], env=target.environment)
        assert killed.returncode == -signal.SIGKILL
        assert tables_of(target)["companion_resident"] == tables_of(target)["caregivers_user"] == []
    target.run("restore", archive)

    restored = tables_of(target)
    assert restored["caregivers_auditentry"].pop()["what"].startswith("restored the backup")
    assert restored.keys() == tables.keys()
    for name, rows in tables.items():
        assert restored[name] == rows, name
    assert files_of(target) == files_of(source)
    with connect(target) as database:
        columns = ", ".join(set(tables["companion_turn"][0]) - {"id", "message_id", "reply_to_id"})
        copy = f"INSERT INTO companion_turn (message_id, {columns}) SELECT '', {columns} FROM companion_turn LIMIT 1"
        assert database.execute(f"{copy} RETURNING id").fetchone()[0] > stored.LAST_TURN_ID


def test_a_backup_taken_while_a_resident_talks_is_of_one_instant(source, embedder, tmp_path):
    finished = threading.Event()

    def call(number):
        tablet.wait_for("received", id=tablet.say(f"I've fallen, call {number}", id=f"call-{number}"))

    def keep_calling():
        number = 0
        while not finished.is_set():
            call(number := number + 1)
        return number

    with source, ThreadPoolExecutor(1) as resident:
        source.serve("--model-dir", str(FOLDER))
        tablet = source.open("/ws/chat/", stored.DEVICE_TOKEN)
        call(0)
        calling = resident.submit(keep_calling)
        try:
            source.run("backup", tmp_path / "home.zip")
        finally:
            finished.set()
        last = calling.result()
        tablet.socket.close()

    with zipfile.ZipFile(tmp_path / "home.zip") as archive:
        file = archive.extract("database.sqlite3", tmp_path)
    with closing(sqlite3.connect(file)) as database:
        assert database.execute("PRAGMA foreign_key_check").fetchall() == []
        tables = dict(sqlite_tables(database))
    calls = [turn for turn in tables["companion_turn"] if turn["message_id"].startswith("call-")]
    assert 1 <= len(calls) <= last + 1
    assert [turn["message_id"] for turn in calls] == [f"call-{number}" for number in range(len(calls))]
    # A turn and its alert's event are stored in one transaction.
    assert {turn["id"] for turn in calls} <= {event["turn_id"] for event in tables["companion_alertevent"]}


def test_a_refusal_names_its_cause_without_a_traceback(new_home, tmp_path):
    home, archive = new_home("sqlite"), tmp_path / "home.zip"
    archive.write_bytes(half := FIRST.read_bytes()[:100_000])

    for command, cause in (("restore", "cut short"), ("backup", "no home to back up")):
        done = home.run(command, archive, check=False)
        assert done.returncode == 1
        assert cause in done.stderr
        assert "Traceback" not in done.stderr
    assert archive.read_bytes() == half
