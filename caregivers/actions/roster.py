"""Holding an uploaded roster, and admitting the people on it."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

from django.db import IntegrityError, connections, transaction
from django.utils import timezone

from caregivers.actions import audit
from caregivers.core.roster.columns import lacking, recognise
from caregivers.core.roster.plan import Plan, Step
from caregivers.core.roster.table import Table
from caregivers.core.roster.values import STORED, Mapping, RosterRefusal
from caregivers.models import User
from caregivers.models.admission import RosterUpload
from companion import events
from companion.models import Resident, Unit

UPLOAD_LIFE = timedelta(minutes=30)
# Under SQLite's limit of 32,766 values in a statement, with room for more columns.
_ROWS_PER_STATEMENT = 500


def hold_upload(*, table: Table, actor: User, choose_columns: bool = False) -> RosterUpload:
    """Replaces this person's earlier upload."""
    upload = RosterUpload(user=actor, sheet=table.sheet[:100], headings=table.headings, rows=table.rows)
    mapping = recognise(table.headings)
    if not choose_columns and not lacking(mapping):
        upload.mapping, upload.rows = mapping, table.narrow(mapping)
    upload.expires_at = timezone.now() + UPLOAD_LIFE
    with transaction.atomic():
        RosterUpload.objects.filter(user=actor).delete()
        upload.save()
    return upload


def map_upload(*, upload: RosterUpload, mapping: Mapping) -> None:
    rows = Table(upload.sheet, upload.headings, upload.rows).narrow(mapping)
    RosterUpload.objects.filter(pk=upload.pk).update(mapping=mapping, rows=rows)


def discard_expired_uploads(*, now: datetime) -> None:
    expired = RosterUpload.objects.filter(expires_at__lte=now)
    if expired.exists():
        expired.delete()


def admit_roster(*, plan: Plan, actor: User | str) -> None:
    """All or nothing. Newcomers have no consent recorded, so their chat is off.

    The ORM's bulk calls convert every value inside the transaction, and an alert would wait seconds for SQLite's
    write lock. Here the rows are made ready first.
    """
    if plan.errors:
        raise RosterRefusal("The roster has errors, so nothing was imported.")
    database = connections["default"]
    fields = [field for field in Resident._meta.concrete_fields if not field.primary_key]
    blank = Resident()
    defaults = {field.name: field.get_db_prep_save(field.pre_save(blank, True), database) for field in fields}
    imported = Resident._meta.get_field("imported")
    groups: dict[tuple[str, ...], list[dict[str, Any]]] = defaultdict(list)
    for step in plan.steps:
        if step.known is None or step.changed or step.imported != step.known.imported:
            row = defaults | {name: step.details[name] for name in STORED}
            row["date_of_birth"] = row["date_of_birth"] or None
            row["imported"] = imported.get_db_prep_save(step.imported, database)
            groups[_columns_to_update(step)].append(row)
    try:
        with transaction.atomic():
            Unit.objects.bulk_create([Unit(name=name) for name in plan.new_units], ignore_conflicts=True)
            units = dict(Unit.objects.values_list("name", "pk"))
            for updated, rows in groups.items():
                for row in rows:
                    row["unit"] = units.get(row["unit"])
                _write(rows, updated)
            audit.changed(actor, f"roster import: {plan.created} admitted, {plan.updated} updated")
            events.nudge(events.BOARDS)
    except IntegrityError as error:
        raise RosterRefusal("Someone on the roster has just been added. Nothing was imported; try again.") from error


def _columns_to_update(step: Step) -> tuple[str, ...]:
    """Only what changed, so that an edit to anything else since the plan was made survives."""
    return (*step.changed, "imported") if step.known else ()


def _write(rows: list[dict[str, Any]], updated: tuple[str, ...]) -> None:
    database = connections["default"]
    quote = database.ops.quote_name
    column = {field.name: quote(str(field.column)) for field in Resident._meta.concrete_fields}
    insert = f"INSERT INTO {quote(Resident._meta.db_table)} ({', '.join(column[name] for name in rows[0])}) VALUES "
    places = f"({', '.join(['%s'] * len(rows[0]))})"
    changes = ", ".join(f"{column[name]} = EXCLUDED.{column[name]}" for name in updated)
    conflict = f" ON CONFLICT ({column['record_id']}) DO UPDATE SET {changes}" if updated else ""
    with database.cursor() as cursor:
        for start in range(0, len(rows), _ROWS_PER_STATEMENT):
            batch = rows[start : start + _ROWS_PER_STATEMENT]
            values = [value for row in batch for value in row.values()]
            cursor.execute(insert + ", ".join([places] * len(batch)) + conflict, values)
