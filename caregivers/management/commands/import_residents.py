from pathlib import Path
from shlex import quote
from typing import Any

from django.core.management import CommandError, CommandParser

from caregivers import audit
from caregivers.admissions.actions import admit_roster
from caregivers.admissions.queries import plan_import
from caregivers.admissions.roster.columns import lacking, recognise
from caregivers.admissions.roster.dates import ORDERS
from caregivers.admissions.roster.plan import ImportPlan
from caregivers.admissions.roster.questions import LEAVE_OUT, NEW, READMIT, Answers, RosterQuestion, describe, same_as
from caregivers.admissions.roster.table import Table, read_table
from caregivers.admissions.roster.values import MAX_BYTES, Field, Mapping, Remark, RosterRefusal
from caregivers.admissions.roster.words import key
from companion.management.base import HomeCommand

SHOWN = 50
ASK_ORDER = "Give --date-order dmy or --date-order mdy."


class Command(HomeCommand):
    help = "Admits and updates residents from a CSV or XLSX roster."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="say what would change, and change nothing")
        parser.add_argument("--json", action="store_true")
        parser.add_argument("--date-order", choices=ORDERS, help="for dates that the file leaves ambiguous")
        parser.add_argument("--sheet", default="", help="which sheet of a workbook")
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            metavar="FIELD=HEADING",
            help=f"names a column, or with no heading leaves it out. Fields: {', '.join(Field)}",
        )
        settling = parser.add_argument_group("saying who a doubtful row is, by its record id in the file")
        for flag, metavar, meaning in [
            ("--same", "ID[=ID_IN_CLARA]", "it is the resident who has that id in Clara"),
            ("--different", "ID", "it is someone new. Whoever has the id now keeps their record, as ID-old"),
            ("--leave-out", "ID", "skip it without an error"),
            ("--readmit", "ID", "it is someone who was erased, and a manager says that they are back"),
        ]:
            settling.add_argument(flag, action="append", default=[], metavar=metavar, help=meaning)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            table = read_table(_content(options["file"]), options["sheet"])
            mapping = _mapping(table, options["column"])
            plan = plan_import(table.narrow(mapping), options["date_order"], _answers(options))
            if not plan.errors and not options["dry_run"]:
                admit_roster(plan=plan, actor=audit.CONSOLE)
        except RosterRefusal as refusal:
            if options["json"]:
                self.emit(_as_json(ImportPlan([], [Remark(0, str(refusal))], [], "")))
            raise CommandError(f"{options['file']}: {refusal}") from refusal
        if options["json"]:
            self.emit(_as_json(plan))
        elif not plan.errors:
            self.emit("Columns: " + ", ".join(f"{field}={table.headings[at]}" for field, at in mapping.items()))
            self.emit(_summary(plan, options["dry_run"]))
        if plan.errors:
            ask = [ASK_ORDER] if plan.ambiguous_date else []
            raise CommandError("\n".join(["Nothing was imported.", *_listed(plan.errors), *ask]))
        if plan.open_questions:
            raise CommandError("\n".join(["These rows were skipped.", *_listed(_unsettled(plan))]))


def _answers(options: dict[str, Any]) -> Answers:
    given = [
        *((row_id, same_as(theirs or row_id)) for row_id, _, theirs in (one.partition("=") for one in options["same"])),
        *((row_id, NEW) for row_id in options["different"]),
        *((row_id, LEAVE_OUT) for row_id in options["leave_out"]),
        *((row_id, READMIT) for row_id in options["readmit"]),
    ]
    answers: Answers = {}
    for row_id, answer in given:
        if answers.setdefault(row_id, answer) != answer:
            raise RosterRefusal(f"The flags give two answers for the record id “{row_id}”. Give one.")
    return answers


def _unsettled(plan: ImportPlan) -> list[Remark]:
    return [Remark(question.entry.row, _how_to_settle(question)) for question in plan.open_questions]


def _how_to_settle(question: RosterQuestion) -> str:
    ways = [
        *(
            f"--same {quote(f'{question.record_id}={known.record_id}')} if it is {describe(known.details)}"
            for known in question.candidates
        ),
        f"--different {quote(question.record_id)} if it is someone new",
    ]
    return (
        f"The row has {describe(question.entry.details)}. {question.doubt} "
        f"Correct the row, import the file in the portal, or give {'; or '.join(ways)}."
    )


def _notices(plan: ImportPlan) -> list[Remark]:
    erased = [
        Remark(question.entry.row, f"{question.doubt} If they are back, give --readmit {quote(question.record_id)}.")
        for question in plan.questions
        if question.was_erased and question.answer == LEAVE_OUT
    ]
    return sorted([*plan.notices, *erased])


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise RosterRefusal(f"Cannot read it: {error.strerror}.") from error


def _mapping(table: Table, chosen: list[str]) -> Mapping:
    mapping = recognise(table.headings)
    keys = [key(heading) for heading in table.headings]
    headings = ", ".join(f"“{heading[:40]}”" for heading in table.headings[:30] if heading)
    for choice in chosen:
        name, _, heading = choice.partition("=")
        if name not in list(Field):
            raise RosterRefusal(f"--column takes FIELD=HEADING, and the fields are {', '.join(Field)}.")
        if not heading:
            mapping.pop(Field(name), None)
        elif key(heading) in keys:
            column = keys.index(key(heading))
            mapping = {field: at for field, at in mapping.items() if at != column} | {Field(name): column}
        else:
            raise RosterRefusal(f"No column is headed “{heading}”. The headings are {headings}.")
    if missing := lacking(mapping):
        raise RosterRefusal(
            f"No column was recognised as the {' or the '.join(missing)}. The headings are {headings}. "
            f"Name it with --column {missing[0].replace(' ', '_')}=HEADING."
        )
    return mapping


def _as_json(plan: ImportPlan) -> dict[str, Any]:
    steps = [] if plan.errors else plan.steps
    return {
        "created": plan.created if steps else 0,
        "updated": plan.updated if steps else 0,
        "unchanged": plan.unchanged if steps else 0,
        "skipped": len(plan.skipped),
        "errors": [
            {"row": row, "message": f"{message} {ASK_ORDER}" if message.endswith("month first.") else message}
            for row, message in sorted([*plan.errors, *_unsettled(plan)])
        ],
        "notices": [notice._asdict() for notice in _notices(plan)],
        "new_units": plan.new_units if steps else [],
        "residents": [step.details | {"date_of_birth": step.details["date_of_birth"] or None} for step in steps],
    }


def _summary(plan: ImportPlan, dry_run: bool) -> str:
    skipped = [Remark(skip.row, f"Skipped: {skip.reason}.") for skip in plan.skipped]
    kept = [Remark(step.row, f"Kept what staff entered: {', '.join(step.kept)}.") for step in plan.steps if step.kept]
    lines = [*_listed(_notices(plan)), *_listed(kept), *_listed(skipped)]
    if plan.new_units:
        lines.append(f"New units, which no carer sees until a manager assigns one: {', '.join(plan.new_units)}.")
    lines.append(f"{plan.created} new, {plan.updated} updated, {plan.unchanged} unchanged, {len(skipped)} skipped.")
    if dry_run:
        lines.append("This was a dry run: nothing was changed.")
    elif plan.created:
        lines.append("Chat stays off for each new resident until their consent is recorded in the portal.")
    return "\n".join(lines)


def _listed(remarks: list[Remark]) -> list[str]:
    more = [f"…and {len(remarks) - SHOWN} more."] if len(remarks) > SHOWN else []
    return [*(f"Row {row}: {message}" for row, message in remarks[:SHOWN]), *more]
