"""Rows from an Excel workbook."""

import io
import warnings
import zipfile
from datetime import date
from typing import Any

from openpyxl import load_workbook

from caregivers.admissions.roster.values import MAX_COLUMNS, MAX_FILLED_ROWS, TOO_LONG, RosterRefusal, Row, Sheet

MAX_UNPACKED = 100 * 1024 * 1024
MAX_CELLS = 4_000_000
_TOO_MUCH = "The workbook unpacks to more than 100 MB or 4 million cells. Copy the roster alone to a new file."


def read_workbook(content: bytes) -> list[Sheet]:
    """The sheets that are not hidden."""
    try:
        _check_package(content)
        with warnings.catch_warnings(action="ignore"):
            return _read_sheets(load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False))
    except RosterRefusal:
        raise
    except Exception as error:
        # openpyxl has no error of its own: damage comes up as whatever zip, XML or a conversion raises.
        raise RosterRefusal("The workbook is damaged. Open it in a spreadsheet and save it again.") from error


def _check_package(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        # zipfile never reads past the size that a part declares.
        if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED:
            raise RosterRefusal(_TOO_MUCH)
        if not any(name.startswith("xl/workbook") and name.endswith(".xml") for name in package.namelist()):
            raise RosterRefusal(
                "This is a zip file or another kind of document, such as .ods, .numbers or .docx. "
                "Save the roster as .xlsx or CSV."
            )


def _read_sheets(workbook: Any) -> list[Sheet]:
    sheets, cells_read = [], 0
    for sheet in workbook.worksheets:
        if sheet.sheet_state != "visible":
            continue
        # Many programs write a wrong size, which would cut the sheet short.
        sheet.reset_dimensions()
        rows: list[Row] = []
        for number, cells in enumerate(sheet.iter_rows(), 1):
            cells_read += len(cells) + 1
            if cells_read > MAX_CELLS:
                raise RosterRefusal(_TOO_MUCH)
            texts = [_text(cell) for cell in cells[:MAX_COLUMNS]]
            if any(map(str.strip, texts)):
                if len(rows) == MAX_FILLED_ROWS:
                    raise RosterRefusal(TOO_LONG)
                rows.append(Row(number, texts))
        sheets.append(Sheet(sheet.title, rows))
    return sheets


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, date):
        return value.isoformat()[:10]
    if type(value) in (int, float) and value == int(value) and abs(value) < 1e15:
        # A format of zeros is how a spreadsheet shows 12 as 0012.
        shown = cell.number_format or ""
        return str(int(value)).zfill(len(shown) if set(shown) == {"0"} else 0)
    return str(value)
