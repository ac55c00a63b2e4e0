"""Queries that are compiled once. On the path of a message, building a query costs ten times more than running it."""

from collections.abc import Callable
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models import Expression, QuerySet


class Slot(Expression):
    """Stands for a value that is given, by this name, each time the query is run."""

    def __init__(self, name: str, kind: type[models.Field] = models.BigIntegerField) -> None:
        super().__init__(output_field=kind())
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]


class Prepared:
    """Takes a `values_list` query, or a plain one with no `select_related`. The rows are read afresh each time."""

    def __init__(self, query: Callable[[], QuerySet[Any, Any]]) -> None:
        self._query = query
        self._compiled: Any = None

    def __call__(self, **values: object) -> list[Any]:
        connection = connections[DEFAULT_DB_ALIAS]
        sql, parameters, converters, model = self._compiled or self._compile()
        given = [
            each.output_field.get_db_prep_value(values[each.name], connection) if isinstance(each, Slot) else each
            for each in parameters
        ]
        with connection.cursor() as cursor:
            cursor.execute(sql, given)
            with connection.wrap_database_errors:
                rows = [list(row) for row in cursor.cursor.fetchall()]
        for column, (steps, expression) in converters.items():
            for row in rows:
                for convert in steps:
                    row[column] = convert(row[column], expression, connection)
        # With every column present, `from_db` does not read their names.
        return [model.from_db(DEFAULT_DB_ALIAS, (), row) if model else tuple(row) for row in rows]

    def first(self, **values: object) -> Any:
        return next(iter(self(**values)), None)

    def _compile(self) -> Any:
        query = self._query()
        compiler = query.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([column[0] for column in compiler.select])
        self._compiled = sql, parameters, converters, query.model if query.query.default_cols else None
        return self._compiled
