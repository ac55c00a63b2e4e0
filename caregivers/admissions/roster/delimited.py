"""Rows from a CSV file, whatever separates its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from caregivers.admissions.roster.columns import HEADING_WITHIN, recognise
from caregivers.admissions.roster.values import MAX_COLUMNS, MAX_FILLED_ROWS, TOO_LONG, RosterRefusal, Row

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)
_SAMPLE = 100_000


def read_delimited(text: str) -> list[Row]:
    text = text.replace("\0", "")
    # A spreadsheet hides this line, so it has no row number.
    if (declared := _DECLARED.match(text)) and declared[1] not in '"\r ':
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text[:_SAMPLE], candidate))
    rows: list[Row] = []
    number = 0
    try:
        for number, cells in enumerate(_split(text, separator), 1):
            if not any(map(str.strip, cells)):
                continue
            if len(rows) == MAX_FILLED_ROWS:
                raise RosterRefusal(TOO_LONG)
            if any(cells[MAX_COLUMNS:]):
                raise RosterRefusal(f"Row {number} is over the limit of {MAX_COLUMNS} columns.")
            rows.append(Row(number, cells[:MAX_COLUMNS]))
    except csv.Error:
        raise RosterRefusal(f"Row {number + 1} has a huge cell, or a quotation mark that is never closed.") from None
    _refuse_swallowed_rows(rows, separator)
    return rows


def _split(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _fit(sample: str, separator: str) -> tuple[int, int]:
    """Known headings say most. Failing those, the right separator gives many rows of one width."""
    rows = list(islice((cells for cells in _split(sample, separator) if any(cells)), HEADING_WITHIN))
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    known = max((len(recognise(cells[:MAX_COLUMNS])) for cells in rows), default=0)
    return known if known > 1 else 0, max((count * width for width, count in widths.items()), default=0)


def _refuse_swallowed_rows(rows: list[Row], separator: str) -> None:
    """A stray quotation mark makes one cell of the rows after it, and those people would be missed."""
    width = max((len(row.cells) for row in rows), default=0)
    for row in rows:
        for cell in row.cells:
            if "\n" not in cell and "\r" not in cell:
                continue
            later = [line.count(separator) + 1 for line in cell.splitlines()[1:]]
            whole_rows = bool(later) and later[-1] >= width > 2 and cell.endswith(("\n", "\r"))
            if whole_rows or (later and later[-1] > 1 and _joins_two_rows(row, cell, separator, width)):
                raise RosterRefusal(f"Row {row.number} has a quotation mark that is never closed. Remove it.")


def _joins_two_rows(row: Row, cell: str, separator: str, width: int) -> bool:
    lines = cell.splitlines()
    position = row.cells.index(cell)
    first = position + lines[0].count(separator) + 1
    last = lines[-1].count(separator) + len(row.cells) - position
    return first == last == width and cell.count(separator) >= width - 1
