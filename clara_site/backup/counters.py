"""The last id that each table gave out. The highest one left is not enough: links and bookmarks outlive their rows."""

import sqlite3

from django.db import connection

from clara_site.backup.rows import quoted
from clara_site.backup.schema import Table

Counters = dict[str, int]


def of_sqlite(database: sqlite3.Connection) -> Counters:
    return dict(database.execute("SELECT name, seq FROM sqlite_sequence"))


def of_postgres(tables: list[Table]) -> Counters:
    counters = {}
    with connection.cursor() as cursor:
        for table in tables:
            if key := table._meta.auto_field:
                query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
                cursor.execute(query, [quoted(table), key.column])
                counters[table._meta.db_table] = cursor.fetchone()[0] or 0
    return counters


def advance_sqlite(database: sqlite3.Connection, counters: Counters) -> None:
    for name, last in counters.items():
        if not database.execute("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", [last, name]).rowcount:
            database.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (?, ?)", [name, last])


def advance_home(tables: list[Table], counters: Counters) -> None:
    wanted = {table: counters.get(table._meta.db_table, 0) for table in tables if table._meta.auto_field}
    if connection.vendor == "sqlite":
        advance_sqlite(connection.connection, {table._meta.db_table: last for table, last in wanted.items()})
        return
    present = of_postgres(tables)
    with connection.cursor() as cursor:
        for table, last in wanted.items():
            # Never backwards: a rollback does not undo setval, and the rows that it brings back keep their ids.
            if last > present[table._meta.db_table]:
                query = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
                cursor.execute(query, [quoted(table), table._meta.pk.column, last])
