"""The home's database as a SQLite file: taking that snapshot, and loading one into the home.

Rows are copied as SQLite stores them, which is also text that PostgreSQL reads. They do not go through the ORM, which
would reset `auto_now` columns, fire signals and take JSON's null for SQL's. Each table's last id is copied too, so
that an old link or bookmark never comes to point at a new row.
"""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from django import db
from django.apps import apps
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from django.db.utils import ConnectionHandler

from clara_site.backup import disk
from clara_site.backup.disk import Refused

Table = type[Model]
BATCH = 2000
# By SQLSTATE. PostgreSQL's own message is not shown, because it quotes the value.
_FAULTS = {
    "22001": "is longer than its column allows",
    "22003": "is a number out of range",
    "22P05": "holds a character that the database cannot store",
}
LastIds = dict[str, int]


class Schema:
    """Which migrations the default database has."""

    def __init__(self) -> None:
        self._loader = loader = MigrationLoader(connection)
        self.applied = set(loader.applied_migrations)
        squashed = {key for migration in loader.replacements.values() for key in migration.replaces}
        self.unknown = sorted(".".join(key) for key in self.applied - squashed - set(loader.disk_migrations))
        self.is_current = self.applied.issuperset(loader.graph.nodes)

    def tables(self) -> list[Table]:
        """With the columns of its own migrations, so that a home can be backed up before its upgrade."""
        if self.is_current:
            return current_tables()
        state = self._loader.project_state(sorted(self.applied.intersection(self._loader.graph.nodes)))
        return _stored(state.apps.get_models(include_auto_created=True))


def current_tables() -> list[Table]:
    return _stored(apps.get_models(include_auto_created=True))


def bring_up_to_date() -> None:
    if Schema().is_current:
        return
    # Django records a migration after committing it. Without one transaction, a kill in between could not be mended.
    with connection.constraint_checks_disabled(), transaction.atomic():
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


@contextmanager
def as_default_database(file: Path) -> Iterator[None]:
    """For this thread. A second alias would not do: a data migration that names none would reach the home itself."""
    options = {"init_command": "PRAGMA synchronous=OFF"}
    config = {"ENGINE": "django.db.backends.sqlite3", "NAME": file, "OPTIONS": options}
    home, stand_in = connections[DEFAULT_DB_ALIAS], ConnectionHandler({DEFAULT_DB_ALIAS: config})[DEFAULT_DB_ALIAS]
    connections[DEFAULT_DB_ALIAS] = stand_in
    try:
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = home
        ContentType.objects.clear_cache()
        stand_in.close()


def _stored(models: list[Table]) -> list[Table]:
    return [model for model in models if model._meta.managed and not model._meta.proxy]


def connect(file: Path) -> closing[sqlite3.Connection]:
    """Without Django's converters, so that values pass through as they are stored."""
    return closing(sqlite3.connect(file))


def snapshot(file: Path) -> list[Table]:
    """Copies the database as it is at one instant, without holding up any writer, and gives its tables."""
    file.unlink(missing_ok=True)
    return _snapshot_sqlite(file) if connection.vendor == "sqlite" else _snapshot_postgres(file)


def _snapshot_sqlite(file: Path) -> list[Table]:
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
    with as_default_database(file):
        return _tables()


def _snapshot_postgres(file: Path) -> list[Table]:
    with transaction.atomic(durable=True):
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        tables = _tables()
        stored = [*tables, MigrationRecorder(connection).migration_qs.model]
        with as_default_database(file), connection.schema_editor() as editor:
            for table in stored:
                # A many-to-many table is made with its owner.
                if not table._meta.auto_created:
                    editor.create_model(table)
        with connect(file) as copy, copy:
            copy.execute("PRAGMA synchronous=OFF")
            for table in stored:
                _copy_from_postgres(table, copy)
            advance_ids(copy, _last_ids_in_postgres(tables))
    return tables


def _tables() -> list[Table]:
    found = Schema()
    if not found.applied:
        raise Refused(
            f"There is no home to back up in {settings.CLARA_DATA_DIR}. Check CLARA_DATA_DIR and DATABASE_URL."
        )
    if found.unknown:
        raise Refused(f"A newer release of Clara has upgraded this home ({found.unknown[0]}). Back up with that one.")
    return found.tables()


def _quoted(table: Table) -> str:
    return f'"{table._meta.db_table}"'


def count_rows(copy: sqlite3.Connection, table: Table) -> int:
    return int(copy.execute(f"SELECT count(*) FROM {_quoted(table)}").fetchone()[0])


def _copy_from_postgres(table: Table, copy: sqlite3.Connection) -> None:
    with connection.chunked_cursor() as cursor, connection.wrap_database_errors:
        cursor.execute(_select(table))
        while batch := cursor.fetchmany(BATCH):
            copy.executemany(_insert(table), ([_for_sqlite(value) for value in row] for row in batch))


def load(copy: sqlite3.Connection) -> None:
    """Replaces every row of the home with the snapshot's. The caller holds the transaction."""
    tables = current_tables()
    with connection.cursor() as cursor:
        for statement in connection.ops.sql_flush(no_style(), [table._meta.db_table for table in tables]):
            cursor.execute(statement)
    for table in tables:
        if connection.vendor == "sqlite":
            connection.connection.executemany(_insert(table), copy.execute(_select(table)))
        else:
            _copy_to_postgres(table, copy)
    try:
        connection.check_constraints()
    except db.IntegrityError:
        raise Refused("The archive's database is damaged: a row refers to one that is missing.") from None
    _advance_home_ids(tables, last_ids(copy))
    # Until autovacuum came round, queries would be planned for empty tables.
    _on_every_postgres_table("ANALYZE")


def shut_out_writers() -> None:
    """Until the caller's transaction ends. On SQLite, the transaction itself has done so."""
    _on_every_postgres_table("LOCK TABLE")


def _on_every_postgres_table(command: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"{command} {', '.join(map(_quoted, current_tables()))}")


def _copy_to_postgres(table: Table, copy: sqlite3.Connection) -> None:
    sent = 0
    try:
        with (
            connection.wrap_database_errors,
            connection.cursor() as cursor,
            cursor.copy(f"COPY {_quoted(table)} ({_columns(table)}) FROM STDIN") as stream,
        ):
            for row in copy.execute(_select(table)):
                sent += 1
                stream.write_row(row)
    except db.DataError as error:
        # SQLite enforces no lengths or ranges, so it can hold what PostgreSQL will not.
        cause: Any = error.__cause__
        # With no SQLSTATE it is psycopg that refused the row, for a NUL.
        fault = _FAULTS.get(cause.sqlstate or "22P05", "is not of its column's type")
        where = f"table {table._meta.db_table}"
        if found := re.search(r"^COPY \w+, line (\d+), column (\w+)", cause.diag.context or "", re.MULTILINE):
            where += f", id {_key_at(table, int(found[1]), copy)}, column {found[2]}"
        elif not cause.sqlstate:
            where += f", id {_key_at(table, sent, copy)}"
        raise Refused(f"PostgreSQL cannot take a value that {fault} ({where}).") from None


def _key_at(table: Table, line: int, copy: sqlite3.Connection) -> Any:
    row = copy.execute(f"{_select(table)} LIMIT 1 OFFSET ?", [line - 1]).fetchone()
    return row[table._meta.local_concrete_fields.index(table._meta.pk)]


def _for_sqlite(value: Any) -> Any:
    if not isinstance(value, date):
        return value
    return str(value.astimezone(UTC).replace(tzinfo=None) if isinstance(value, datetime) else value)


def _columns(table: Table) -> str:
    return ", ".join(f'"{field.column}"' for field in table._meta.local_concrete_fields)


def _select(table: Table) -> str:
    return f'SELECT {_columns(table)} FROM {_quoted(table)} ORDER BY "{table._meta.pk.column}"'


def _insert(table: Table) -> str:
    places = ", ".join("?" for _ in table._meta.local_concrete_fields)
    return f"INSERT INTO {_quoted(table)} ({_columns(table)}) VALUES ({places})"


def last_ids(database: sqlite3.Connection) -> LastIds:
    return dict(database.execute("SELECT name, seq FROM sqlite_sequence"))


def _last_ids_in_postgres(tables: list[Table]) -> LastIds:
    ids = {}
    with connection.cursor() as cursor:
        for table in tables:
            if key := table._meta.auto_field:
                query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
                cursor.execute(query, [_quoted(table), key.column])
                ids[table._meta.db_table] = cursor.fetchone()[0] or 0
    return ids


def advance_ids(database: sqlite3.Connection, ids: LastIds) -> None:
    for name, last in ids.items():
        if not database.execute("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", [last, name]).rowcount:
            database.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (?, ?)", [name, last])


def _advance_home_ids(tables: list[Table], ids: LastIds) -> None:
    wanted = {table: ids.get(table._meta.db_table, 0) for table in tables if table._meta.auto_field}
    if connection.vendor == "sqlite":
        advance_ids(connection.connection, {table._meta.db_table: last for table, last in wanted.items()})
        return
    present = _last_ids_in_postgres(tables)
    with connection.cursor() as cursor:
        for table, last in wanted.items():
            # Never backwards: a rollback does not undo setval, and the rows that it brings back keep their ids.
            if last > present[table._meta.db_table]:
                query = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
                cursor.execute(query, [_quoted(table), table._meta.pk.column, last])
