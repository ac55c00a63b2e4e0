import io
import zipfile
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caregivers.admissions.roster import workbook as workbook_module
from caregivers.admissions.roster.columns import recognise
from caregivers.admissions.roster.table import read_table
from caregivers.admissions.roster.values import MAX_BYTES, RosterRefusal
from tests.caregivers.admissions.roster.files import column, read, workbook

HEAD = "Id,First name,Last name,Room,Date of birth\n"
ONE, TWO = "0012,Margaret,Hale,4,1938-03-25\n", "13,José,O'Neil,12A,1941-11-02\n"
CLEAN = HEAD + ONE + TWO
PEOPLE = [
    ["0012", "Margaret", "Hale", "", "4", "", "1938-03-25"],
    ["13", "José", "O'Neil", "", "12A", "", "1941-11-02"],
]

SAME = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").replace("'", "’").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "declared separator": "sep=^\n" + CLEAN.replace(",", "^"),
    "titles": "Birch House, residents, by name\nUnit:,Rose\n\n" + CLEAN,
    "pages": HEAD + ONE + "Page 1 of 2\n,,,,\n" + HEAD + TWO + "Total,2\nPrinted by Sam,1/6/2026\n",
    "sections and empty rooms": HEAD + "Rose wing\n" + ONE + ",Vacant,,5,\n,,,6,\n" + TWO,
    "headings": "Resident #,RESIDENT'S FORENAME,family_name,Room No.,D.O.B. (dd/mm/yyyy)\n" + ONE + TWO,
    "two rows of headings": "MRN,Name,,Room,DOB\n,First,Last,,\n" + ONE + TWO,
    "spreadsheet ids": CLEAN.replace("0012", '="0012"').replace("13,", "13.0,").replace(",4,", ",4.0,"),
    "a line break in a cell": HEAD[:-1] + ",Notes\n" + ONE[:-1] + ',"Tea, milk\nno sugar, thanks"\n' + TWO,
    "one name": 'Id,Name,Room,DOB\n0012,"Hale, Margaret A.",4,25 Mar 1938\n13,Mr José O\'Neil,12A,2-Nov-41\n',
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_every_layout_reads_like_the_clean_file(content):
    roster = read(content)
    assert roster.errors == []
    assert [list(entry.details.values()) for entry in roster.entries] == PEOPLE


def test_a_workbook_is_read_as_it_is_shown():
    def pad(book):
        book["Residents"]["A4"].number_format = "0000"

    rows = [["Birch House"], [], HEAD.strip().split(",")]
    rows += [[12, "Margaret", "Hale", 4.0, datetime(1938, 3, 25)], [13.0, "José", "O'Neil", "12A", 15282]]  # noqa: DTZ001
    roster = read(workbook(pad, Cover=[["Read me"]], Staff=[["Id", "Name"], [1, "Sam Okafor"]], Residents=rows))
    assert [(entry.row, list(entry.details.values())) for entry in roster.entries] == [(4, PEOPLE[0]), (5, PEOPLE[1])]


def test_two_rosters_in_a_workbook_are_asked_about():
    content = workbook(Rose=[["Id", "Name"], [1, "Ann Lee"]], Oak=[["Id", "Name"], [2, "Tom Ray"]])
    with pytest.raises(RosterRefusal, match="“Rose”, “Oak”"):
        read(content)
    assert column(read(content, sheet="oak"), "first_name") == ["Tom"]


def test_other_peoples_columns_are_not_taken_for_the_residents():
    headings = ["Name (next of kin)", "Contact name", "Marital status", "Birthplace", "NHS number", "Resident ID"]
    assert recognise(headings) == {"record_id": 5}


def test_errors_are_numbered_as_in_the_spreadsheet():
    content = 'sep=,\nTitle\n\nId,First,Last,Notes\n1,Ann,Lee,"two\nlines"\n\n,Tom,Ray,\n3,,Fox,\n1,Bea,Lee,\n'
    errors = dict(read(content + "1.23457E+11,Al,Day,\n7,Jo,Kay, Jr,x\n8\n").errors)
    causes = {
        6: "record id is missing",
        7: "first name",
        8: "also on row 4",
        9: "shortened",
        10: "more cells",
        11: "name",
    }
    assert errors.keys() == causes.keys()
    assert all(cause in errors[row] for row, cause in causes.items())


@pytest.mark.parametrize(
    ("heading", "gone", "here"),
    [
        ("DEATHDATE", "2020-01-02", "NULL"),
        ("Date of death", "1/2/20", "9999-12-31"),
        ("PAT_DEATH_DT", "20200102", ""),
        ("Deceased?", "Y", "FALSE"),
        ("Status", "Deceased.", "In hospital"),
        ("Status", "DISCHARGED", "Discharged to hospital"),
        ("Active", "0", "1"),
        ("Discharge date", "2026-01-02", "2026-12-25"),
    ],
)
def test_people_who_have_died_or_left_are_skipped(heading, gone, here):
    roster = read(f"Id,Name,{heading}\n1,Ann Lee,{gone}\n2,Tom Ray,{here}\n3,Bea Fox,\n")
    assert column(roster, "record_id") == ["2", "3"]
    assert [skip.row for skip in roster.skipped] == [2]


def test_a_repeated_row_is_taken_once_and_odd_names_are_names():
    roster = read("Last,First,Known as,Id\nNull,Nan,NULL,1\nCount,Na,n/a,2\nNull,Nan,NULL,1\n")
    assert [list(entry.details.values())[1:4] for entry in roster.entries] == [["Nan", "Null", ""], ["Na", "Count", ""]]
    assert (roster.errors, len(roster.skipped)) == ([], 1)


def test_one_column_of_names_is_split():
    roster = read("Id,Resident\n1,HALE Margaret\n2,Ludwig van der Berg\n3,Margaret (Peggy) Hale\n")
    assert column(roster, "first_name") == ["Margaret", "Ludwig", "Margaret"]
    assert column(roster, "last_name") == ["HALE", "van der Berg", "Hale"]
    assert column(roster, "preferred_name") == ["", "", "Peggy"]


def test_number_formats_are_taken_off_ids():
    roster = read("Id;Name\n1,012;Ann Lee\n1 013;Tom Ray\n1.014E+03;Bea Fox\n943 476 5919;Mrs Day\n")
    assert column(roster, "record_id") == ["1012", "1013", "1014", "943 476 5919"]


def test_name_beside_surname_may_be_the_first_name_or_the_whole():
    assert column(read("Id,Name,Surname\n1,Ann,Lee\n2,Tom Ray,Ray\n"), "first_name") == ["Ann", "Tom"]


def zipped(name):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, " " * 2000)
    return file.getvalue()


REFUSED = {
    "PDF": b"%PDF-1.7 ...",
    "old Excel": b"\xd0\xcf\x11\xe0\xa1\xb1",
    "web page": "<html><table>",
    "not a text file": bytes(range(256)),
    "another kind of document": zipped("content.xml"),
    "damaged": zipped("xl/workbook.xml"),
    "empty": " \n",
    "no residents": HEAD,
    "10 MB": b"x" * (MAX_BYTES + 1),
    "20,000 rows": HEAD + ONE * 23_000,
    "Row 2 has a quotation mark": HEAD + ONE.replace("Hale", '"Hale') + TWO,
    "quotation mark": HEAD + ONE.replace("Hale", '"Hale') + TWO.replace("O'Neil", 'Neil"'),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_used_is_refused_with_its_cause(cause):
    with pytest.raises(RosterRefusal, match=cause):
        read(REFUSED[cause])


def test_a_workbook_that_unpacks_too_far_is_not_opened(monkeypatch):
    monkeypatch.setattr(workbook_module, "MAX_UNPACKED", 1000)
    with pytest.raises(RosterRefusal, match="unpacks"):
        read(zipped("xl/workbook.xml"))


@given(st.text(',;"\n\r 019/-.aé²٣\0', max_size=80))
def test_every_row_is_taken_or_accounted_for(body):
    content = ("Id,Name,DOB,Date of death\n1,Ann Lee,,\n" + body).encode()
    try:
        roster, table = read(content), read_table(content)
    except RosterRefusal:
        return
    accounted = [item.row for item in roster.entries + roster.skipped + roster.errors + roster.notices]
    assert set(accounted) == {line.number for line in table.narrow(recognise(table.headings))}
