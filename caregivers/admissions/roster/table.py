"""From a file's bytes to its table, and from there to the few columns that Clara needs."""

import re
from dataclasses import dataclass

from caregivers.admissions.roster.columns import find_headings, lacking, recognise
from caregivers.admissions.roster.delimited import read_delimited
from caregivers.admissions.roster.values import MAX_BYTES, TOO_LARGE, Mapping, RosterRefusal, RosterRow, Row, Sheet
from caregivers.admissions.roster.words import WORDS, key, mentions, tidy
from companion.core.text.plain import text_from_bytes

_FOOTER = re.compile(WORDS["footer"], re.IGNORECASE)
_NOT_ROSTERS = {
    b"\xd0\xcf\x11\xe0": "an old Excel file (.xls), or a workbook with a password",
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a compressed file",
    b"{\\rtf": "a word processor's document",
}
_SAVE_AS = "Save the roster as .xlsx or CSV, without a password."


@dataclass(frozen=True)
class Table:
    sheet: str
    headings: list[str]
    rows: list[Row]

    def narrow(self, mapping: Mapping) -> list[RosterRow]:
        """Leaves out the other columns, repeated headings and footers."""
        width = len(self.headings)
        headings = {field.value: key(self.headings[column]) for field, column in mapping.items()}
        lines = []
        for number, cells in self.rows:
            values = {field.value: tidy(cells[at]) if at < len(cells) else "" for field, at in mapping.items()}
            repeats = key(values["record_id"]) == headings["record_id"] and (
                sum(key(values[field]) == heading != "" for field, heading in headings.items()) > 1
            )
            if not repeats and not _is_footer(cells, values):
                lines.append(RosterRow(number, values, overflows=not self.sheet and any(map(str.strip, cells[width:]))))
        return lines


def read_table(content: bytes, sheet_name: str = "") -> Table:
    tables = [_table(sheet) for sheet in _sheets(content) if sheet.rows]
    if not tables:
        raise RosterRefusal("The file is empty. Export the roster again.")
    if sheet_name and tables[0].sheet:
        named = [table for table in tables if key(table.sheet) == key(sheet_name)]
        if not named:
            raise RosterRefusal(f"No sheet is called “{sheet_name}”. The workbook has {_names(tables)}.")
        return named[0]
    rosters = [table for table in tables if table.rows and not lacking(recognise(table.headings))]
    rosters = [table for table in rosters if not mentions(table.sheet, "other_sheets")] or rosters
    if len(rosters) > 1:
        raise RosterRefusal(f"Several sheets look like rosters: {_names(rosters)}. Name the sheet to import.")
    return rosters[0] if rosters else max(tables, key=lambda table: (len(recognise(table.headings)), len(table.rows)))


def _sheets(content: bytes) -> list[Sheet]:
    if len(content) > MAX_BYTES:
        raise RosterRefusal(TOO_LARGE)
    if content.startswith(b"PK\x03\x04"):
        # Late, because openpyxl would add a third of a second to the start of every command.
        from caregivers.admissions.roster.workbook import read_workbook

        return read_workbook(content)
    for mark, kind in _NOT_ROSTERS.items():
        if content.startswith(mark):
            raise RosterRefusal(f"This is {kind}. {_SAVE_AS}")
    text = text_from_bytes(content)
    if text is None:
        raise RosterRefusal("This is not a text file or a workbook that Clara can read. Save it as .xlsx or CSV UTF-8.")
    if text[:2000].lstrip().lower().startswith(("<?xml", "<!doctype", "<html", "<table", '{"', "[{", "{\n", "[\n")):
        raise RosterRefusal(f"This is a web page, XML or JSON. {_SAVE_AS}")
    return [Sheet("", read_delimited(text))]


def _table(sheet: Sheet) -> Table:
    position, headings = find_headings(sheet.rows)
    return Table(sheet.name, headings, sheet.rows[position + 1 :])


def _is_footer(cells: list[str], values: dict[str, str]) -> bool:
    filled = [cell.strip() for cell in cells if cell.strip()]
    if not any(character.isalnum() for cell in filled for character in cell):
        return True
    if len(filled) > 3 or not _FOOTER.match(filled[0]):
        return False
    # Someone called Count or Source still has an id of their own.
    first_is_a_name = any(tidy(filled[0]) == value for field, value in values.items() if field.endswith("_name"))
    return not (first_is_a_name and values["record_id"] and not re.match(r"(?i).{0,6}total|.*:", filled[0][:40]))


def _names(tables: list[Table]) -> str:
    return ", ".join(f"“{table.sheet}”" for table in tables)
