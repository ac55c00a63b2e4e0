import io
from datetime import date

from openpyxl import Workbook

from caregivers.admissions.roster.columns import recognise
from caregivers.admissions.roster.reading import read_roster
from caregivers.admissions.roster.table import read_table

TODAY = date(2026, 6, 1)


def read(content, order=None, sheet=""):
    table = read_table(content.encode() if isinstance(content, str) else content, sheet)
    return read_roster(table.narrow(recognise(table.headings)), today=TODAY, date_order=order)


def column(roster, name):
    assert roster.errors == []
    return [entry.details[name] for entry in roster.entries]


def workbook(adjust=lambda book: None, **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    adjust(book)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
