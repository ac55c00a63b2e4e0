"""Moving all that points at one row to another. Relations come from the models, so a new table cannot be forgotten."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from django.db.models import Model, Q, UniqueConstraint

# Given two rows that cannot both be kept as they are, makes room for the second. It may join them with `join_rows`.
Rule = Callable[[Any, Any], None]


class MergeRefusal(Exception):
    """The message is for the manager who tried."""


def links_to(table: type[Model]) -> list[Any]:
    """Every foreign key to the table, including hidden ones and those of many-to-many tables."""
    relations = table._meta.get_fields(include_hidden=True)
    return [one.remote_field for one in relations if not one.concrete and (one.one_to_many or one.one_to_one)]


def unique_sets(link: Any) -> Iterator[tuple[list[str], Q]]:
    """For each uniqueness that the link is part of: its other columns, and the rows to which it applies."""
    meta = link.model._meta
    constraints = [(one.fields, one.condition) for one in meta.constraints if isinstance(one, UniqueConstraint)]
    constraints += [(names, None) for names in meta.unique_together]
    if link.unique:
        constraints.append(([link.name], None))
    for names, condition in constraints:
        if link.name in names:
            yield [name for name in names if name != link.name], condition or Q()


def join_rows(kept: Model, dropped: Model, rules: Mapping[type[Model], Rule]) -> None:
    """Gives `kept` everything that hangs from `dropped`, and deletes `dropped`."""
    for link in links_to(type(kept)):
        table = link.model
        for ours, theirs in _clashes(link, kept, dropped):
            if table._meta.auto_created:
                theirs.delete()
            elif table in rules:
                rules[table](ours, theirs)
            else:
                raise MergeRefusal(f"Both records have a {table._meta.verbose_name}, and Clara cannot keep the two.")
        table._base_manager.filter(**{link.name: dropped}).update(**{link.name: kept})
    # An ordinary delete sends signals that take the row for erased, and remove things that are to be kept.
    emptied: Any = type(dropped)._base_manager.filter(pk=dropped.pk)
    emptied._raw_delete(emptied.db)


def _clashes(link: Any, kept: Model, dropped: Model) -> Iterator[tuple[Model, Model]]:
    for columns, condition in unique_sets(link):
        rows = link.model._base_manager.filter(condition)
        ours, theirs = (
            {tuple(values): pk for pk, *values in rows.filter(**{link.name: owner}).values_list("pk", *columns)}
            for owner in (kept, dropped)
        )
        for values in ours.keys() & theirs.keys():
            # To a database, two empty values are not the same value.
            if None not in values:
                yield rows.select_for_update().get(pk=ours[values]), rows.select_for_update().get(pk=theirs[values])
