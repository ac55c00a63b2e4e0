"""Holding an uploaded roster, admitting the people on it, and keeping it from admitting someone who was erased."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any
from uuid import uuid4

from django.db import IntegrityError, connections, transaction
from django.utils import timezone

from caregivers import audit
from caregivers.admissions.queries import details_of, erasure_digests, known_residents, was_erased
from caregivers.admissions.roster.columns import lacking, recognise
from caregivers.admissions.roster.identity import IDENTIFYING
from caregivers.admissions.roster.plan import ImportPlan, ImportStep
from caregivers.admissions.roster.questions import READMIT, Answers
from caregivers.admissions.roster.table import Table
from caregivers.admissions.roster.values import STORED, Details, Mapping, RosterRefusal
from caregivers.models import AuditEntry, User
from caregivers.models.admission import ErasedIdentity, FormerRecord, RosterUpload
from caregivers.residents.actions import admit
from companion.models import Resident, Unit
from companion.runtime import nudges

UPLOAD_LIFE = timedelta(minutes=30)
# Under SQLite's limit of 32,766 values in a statement, with room for more columns.
_ROWS_PER_STATEMENT = 500
_OVERTAKEN = "Someone on the roster has just been added or changed. Nothing was imported; try again."


def remember_erased(*, resident: Resident) -> None:
    """Call it before any of their rows is deleted, because their former ids are among those. It can be repeated."""
    described = [
        one for known in known_residents(Resident.objects.filter(pk=resident.pk)) for one in known.descriptions
    ]
    digests = {digest for details in described for digest in erasure_digests(details)}
    ErasedIdentity.objects.bulk_create([ErasedIdentity(digest) for digest in digests], ignore_conflicts=True)


def _readmit(resident: Resident, details: Details, actor: User | str) -> None:
    """They have really come back, so later rosters need not ask about them."""
    ErasedIdentity.objects.filter(digest__in=erasure_digests(details)).delete()
    audit.changed(actor, "admitted again after erasure", resident)


@transaction.atomic
def admit_by_hand(*, details: dict[str, object], actor: User) -> Resident:
    """The caller has already asked about anyone who looks like a double, or like someone who was erased."""
    resident = admit(details=details, actor=actor)
    if was_erased(resident):
        _readmit(resident, details_of(resident), actor)
    return resident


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


def save_answers(*, upload: RosterUpload, answers: Answers) -> None:
    RosterUpload.objects.filter(pk=upload.pk).update(answers=upload.answers | answers)


def discard_expired_uploads(*, now: datetime) -> None:
    expired = RosterUpload.objects.filter(expires_at__lte=now)
    if expired.exists():
        expired.delete()


def admit_roster(*, plan: ImportPlan, actor: User | str) -> None:
    """All or nothing, but for the rows that the plan skips. Newcomers have no consent recorded, so their chat is off.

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
    changes_of_identity = _changes_of_identity(plan, actor)
    try:
        with transaction.atomic():
            _check_still_current(plan)
            _change_ids(plan)
            Unit.objects.bulk_create([Unit(name=name) for name in plan.new_units], ignore_conflicts=True)
            units = dict(Unit.objects.values_list("name", "pk"))
            for updated, rows in groups.items():
                for row in rows:
                    row["unit"] = units.get(row["unit"])
                _write(rows, updated)
            _remember_answers(plan, actor)
            AuditEntry.objects.bulk_create(changes_of_identity)
            audit.changed(actor, f"roster import: {plan.created} admitted, {plan.updated} updated")
            nudges.nudge(nudges.BOARDS)
    except IntegrityError as error:
        raise RosterRefusal(_OVERTAKEN) from error


def _check_still_current(plan: ImportPlan) -> None:
    """Rows are written by record id, so each id must still belong to the resident whom the plan has in mind."""
    holders = dict(Resident.objects.order_by().values_list("record_id", "pk"))
    planned = [*(step.known for step in plan.steps if step.known), *plan.new_ids]
    if any(holders.get(known.record_id) != known.pk for known in planned):
        raise RosterRefusal(_OVERTAKEN)


def _change_ids(plan: ImportPlan) -> None:
    """Everyone lets go of their id first, because two residents may be exchanging them."""
    new_ids = {known.pk: record_id for known, record_id in plan.new_ids.items() if known.pk is not None}
    for pk in new_ids:
        Resident.objects.filter(pk=pk).update(record_id=uuid4().hex)
    for pk, record_id in new_ids.items():
        Resident.objects.filter(pk=pk).update(record_id=record_id)


def _remember_answers(plan: ImportPlan, actor: User | str) -> None:
    for known, details in plan.former_records:
        resident = Resident.objects.get(record_id=plan.new_ids.get(known, known.record_id))
        FormerRecord.objects.create(resident=resident, record_id=details["record_id"], details=details)
    for question in plan.questions:
        if question.answer == READMIT:
            _readmit(Resident.objects.get(record_id=question.record_id), question.entry.details, actor)


def _changes_of_identity(plan: ImportPlan, actor: User | str) -> list[AuditEntry]:
    """An entry for each resident whose id, name or birthday changes, so that it can be traced to this import."""
    changed = {known: ["record_id"] for known in plan.new_ids}
    for step in plan.steps:
        if step.known and (names := [name for name in step.changed if name in IDENTIFYING]):
            changed.setdefault(step.known, []).extend(names)
    return [
        AuditEntry(
            actor=actor if isinstance(actor, User) else None,
            actor_name=str(actor),
            kind=AuditEntry.Kind.CHANGE,
            what=f"roster import: {', '.join(names).replace('_', ' ')}",
            resident_id=known.pk,
        )
        for known, names in changed.items()
    ]


def _columns_to_update(step: ImportStep) -> tuple[str, ...]:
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
