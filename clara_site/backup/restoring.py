"""The steps of a restore. The home stays empty until one commit, so a failure or a kill leaves it ready for another."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from django import db
from django.contrib.contenttypes.models import ContentType
from django.core.management.color import no_style
from django.db import connection, transaction

from caregivers import audit
from clara_site.backup import counters, disk, layout, reading, rows, schema, snapshot, vacancy
from clara_site.backup.errors import Refused, explained
from clara_site.backup.manifest import RELEASE, Manifest
from clara_site.backup.placing import Placing
from companion.models import Home

SECRET_BYTES = 4096


def restore(path: Path) -> Manifest:
    with explained(f"Cannot restore {path}"), reading.opened(path) as archive, disk.workspace() as folder:
        vacancy.require_empty()
        vacancy.require_stopped()
        archive.unpack(folder)
        _check_secret(folder / layout.SECRET, archive)
        _upgrade(folder / layout.DATABASE, archive)
        schema.bring_up_to_date()
        files = Placing(folder, set(archive.manifest.members))
        try:
            with transaction.atomic(), snapshot.connect(folder / layout.DATABASE) as database:
                _replace_rows(database)
                # The beat was another server's, and would pass for a living loop.
                Home.objects.update(escalation_ran_at=None)
                audit.changed(audit.CONSOLE, f"restored the backup of {archive.manifest.made_at:%Y-%m-%d %H:%M} UTC")
                # Before the commit: files without rows are harmless, and rows without their files are not.
                files.move_in()
        except BaseException:
            # An interruption can arrive just after the commit, and then the files must stay.
            with suppress(db.Error):
                if not vacancy.has_people():
                    files.undo()
            raise
        finally:
            ContentType.objects.clear_cache()
        files.remove_others()
        return archive.manifest


def _check_secret(file: Path, archive: reading.Archive) -> None:
    """The settings read it, so a bad one would stop every command, this one included."""
    with file.open("rb") as secret:
        key = secret.read(SECRET_BYTES + 1)
    if len(key) > SECRET_BYTES or not key.strip() or key.decode(errors="replace").encode() != key:
        raise reading.damaged(archive.path, f"{layout.SECRET} holds no key")


def _upgrade(file: Path, archive: reading.Archive) -> None:
    """Migrates the unpacked copy, so that the home only ever sees this release's tables."""
    try:
        with snapshot.connect(file) as database:
            last_ids = counters.of_sqlite(database)
    except sqlite3.DatabaseError:
        raise reading.damaged(archive.path, f"{layout.DATABASE} is not Clara's database") from None
    with schema.as_default_database(file):
        found = schema.Schema()
        if found.unknown:
            raise Refused(
                f"{archive.path} is from a newer release of Clara: it has the migration {found.unknown[0]!r}. "
                f"This is {RELEASE}: upgrade it first."
            )
        if not found.applied:
            raise reading.damaged(archive.path, f"{layout.DATABASE} is not Clara's database")
        schema.bring_up_to_date()
    # A migration that rebuilds a table forgets the ids of its deleted rows.
    with snapshot.connect(file) as database, database:
        counters.advance_sqlite(database, last_ids)


def _replace_rows(database: sqlite3.Connection) -> None:
    if unknown := schema.Schema().unknown:
        raise Refused(f"A newer release of Clara has set this home up ({unknown[0]}). Restore with that one.")
    tables = schema.current_tables()
    names = ", ".join(map(rows.quoted, tables))
    with connection.cursor() as cursor:
        # SQLite's transaction has shut other writers out already.
        if connection.vendor == "postgresql":
            cursor.execute(f"LOCK TABLE {names}")
        vacancy.require_empty()
        for statement in connection.ops.sql_flush(no_style(), [table._meta.db_table for table in tables]):
            cursor.execute(statement)
        for table in tables:
            rows.copy_in(table, database)
        try:
            connection.check_constraints()
        except db.IntegrityError:
            raise Refused("The archive's database is damaged: a row refers to one that is missing.") from None
        counters.advance_home(tables, counters.of_sqlite(database))
        if connection.vendor == "postgresql":
            # Until autovacuum came round, queries would be planned for empty tables.
            cursor.execute(f"ANALYZE {names}")
