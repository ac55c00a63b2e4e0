"""The home's database at one instant, as a SQLite file. No writer waits for it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from clara_site.backup import counters, disk, rows, schema
from clara_site.backup.errors import Refused
from clara_site.backup.schema import Table


def connect(file: Path) -> closing[sqlite3.Connection]:
    """Without Django's converters, so that values pass through as they are stored."""
    return closing(sqlite3.connect(file))


def take(file: Path) -> list[Table]:
    file.unlink(missing_ok=True)
    return _of_sqlite(file) if connection.vendor == "sqlite" else _of_postgres(file)


def _of_sqlite(file: Path) -> list[Table]:
    connection.ensure_connection()
    home = connection.connection
    (size,) = home.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()
    disk.require_room(file.parent, size)
    with connect(file) as copy:
        copy.execute("PRAGMA synchronous=OFF")
        # In one step, which is one read transaction. In several it would start again after every write.
        home.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")
        # Pages are copied unread, and a corrupt copy must not replace a good backup.
        if copy.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise Refused("The home's database is corrupt: it fails SQLite's quick_check. No backup was written.")
    with schema.as_default_database(file):
        return _tables()


def _of_postgres(file: Path) -> list[Table]:
    with transaction.atomic(durable=True):
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        tables = _tables()
        stored = [*tables, MigrationRecorder(connection).migration_qs.model]
        with schema.as_default_database(file), connection.schema_editor() as editor:
            for table in stored:
                # A many-to-many table is made with its owner.
                if not table._meta.auto_created:
                    editor.create_model(table)
        with connect(file) as copy, copy:
            copy.execute("PRAGMA synchronous=OFF")
            for table in stored:
                rows.copy_out(table, copy)
            counters.advance_sqlite(copy, counters.of_postgres(tables))
    return tables


def _tables() -> list[Table]:
    found = schema.Schema()
    if not found.applied:
        raise Refused(
            f"There is no home to back up in {settings.CLARA_DATA_DIR}. Check CLARA_DATA_DIR and DATABASE_URL."
        )
    if found.unknown:
        raise Refused(f"A newer release of Clara has upgraded this home ({found.unknown[0]}). Back up with that one.")
    return found.tables()
