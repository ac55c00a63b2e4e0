"""Rows as SQLite stores them, which is also text that PostgreSQL reads.

They pass the ORM by, which would reset `auto_now` columns, fire signals and take JSON's null for SQL's.
"""

import re
import sqlite3
from collections.abc import Iterator
from datetime import UTC, date, datetime
from typing import Any

from django import db
from django.db import connection

from clara_site.backup.errors import Refused
from clara_site.backup.schema import Table

BATCH = 2000
# By SQLSTATE. PostgreSQL's own message quotes the value.
_FAULTS = {
    "22001": "is longer than its column allows",
    "22003": "is a number out of range",
    "22P05": "holds a character that the database cannot store",
}


def quoted(table: Table) -> str:
    return f'"{table._meta.db_table}"'


def count(snapshot: sqlite3.Connection, table: Table) -> int:
    return int(snapshot.execute(f"SELECT count(*) FROM {quoted(table)}").fetchone()[0])


def copy_out(table: Table, snapshot: sqlite3.Connection) -> None:
    """From the home's PostgreSQL database."""
    with connection.chunked_cursor() as cursor, connection.wrap_database_errors:
        cursor.execute(_select(table))
        while batch := cursor.fetchmany(BATCH):
            snapshot.executemany(_insert(table), ([_for_sqlite(value) for value in row] for row in batch))


def copy_in(table: Table, snapshot: sqlite3.Connection) -> None:
    """Into the home's database."""
    rows = snapshot.execute(_select(table))
    if connection.vendor == "sqlite":
        connection.connection.executemany(_insert(table), rows)
    else:
        _copy_to_postgres(table, rows, snapshot)


def _copy_to_postgres(table: Table, rows: Iterator[Any], snapshot: sqlite3.Connection) -> None:
    sent = 0
    try:
        with (
            connection.wrap_database_errors,
            connection.cursor() as cursor,
            cursor.copy(f"COPY {quoted(table)} ({_columns(table)}) FROM STDIN") as copy,
        ):
            for row in rows:
                sent += 1
                copy.write_row(row)
    except db.DataError as error:
        # SQLite enforces no lengths or ranges, so it can hold what PostgreSQL will not.
        cause: Any = error.__cause__
        # With no SQLSTATE it is psycopg that refused the row, for a NUL.
        fault = _FAULTS.get(cause.sqlstate or "22P05", "is not of its column's type")
        where = f"table {table._meta.db_table}"
        if found := re.search(r"^COPY \w+, line (\d+), column (\w+)", cause.diag.context or "", re.MULTILINE):
            where += f", id {_key_at(table, int(found[1]), snapshot)}, column {found[2]}"
        elif not cause.sqlstate:
            where += f", id {_key_at(table, sent, snapshot)}"
        raise Refused(f"PostgreSQL cannot take a value that {fault} ({where}).") from None


def _key_at(table: Table, line: int, snapshot: sqlite3.Connection) -> Any:
    row = snapshot.execute(f"{_select(table)} LIMIT 1 OFFSET ?", [line - 1]).fetchone()
    return row[table._meta.local_concrete_fields.index(table._meta.pk)]


def _for_sqlite(value: Any) -> Any:
    if not isinstance(value, date):
        return value
    return str(value.astimezone(UTC).replace(tzinfo=None) if isinstance(value, datetime) else value)


def _columns(table: Table) -> str:
    return ", ".join(f'"{field.column}"' for field in table._meta.local_concrete_fields)


def _select(table: Table) -> str:
    return f'SELECT {_columns(table)} FROM {quoted(table)} ORDER BY "{table._meta.pk.column}"'


def _insert(table: Table) -> str:
    places = ", ".join("?" for _ in table._meta.local_concrete_fields)
    return f"INSERT INTO {quoted(table)} ({_columns(table)}) VALUES ({places})"
