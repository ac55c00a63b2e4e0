from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.caregivers.admissions.roster.files import column, read


def born(*cells, order=None):
    return read("Id;First;DOB\n" + "".join(f"{n};Ann;{cell}\n" for n, cell in enumerate(cells)), order)


@pytest.mark.parametrize(
    "cell",
    [
        *("1938-03-25", "1938/3/25", "25.03.1938", "3/25/38", "25-MAR-38", "25Mar1938", "19380325", "25031938"),
        *("March 25th, 1938", "Friday, 25 March 1938", "13964", "13964.0", "1938-03-25T00:00:00Z", "1938年3月25日"),
        *("3/25/1938 12:00:00 AM", "25/03/1938 (88)", "1938-03-25 00:00:00+01:00", "3251938"),
    ],
)
def test_date_styles(cell):
    assert column(born(cell), "date_of_birth") == ["1938-03-25"]


@pytest.mark.parametrize("cell", ["", "unknown", "N/A", "-", "0000-00-00", "01/01/1900"])
def test_no_date(cell):
    assert column(born(cell), "date_of_birth") == [""]


@pytest.mark.parametrize("cell", ["31/02/1940", "1938", "March 1938", "2090-01-01", "1850-01-01", "88", "#######"])
def test_a_bad_date_is_an_error_that_quotes_it(cell):
    [(row, message)] = born(cell).errors
    assert row == 2
    assert cell in message


def test_day_and_month_are_settled_by_the_file_or_else_asked_about():
    assert column(born("03/04/1940", "03/25/1938", order="dmy"), "date_of_birth")[0] == "1940-03-04"
    assert column(born("03/04/1940", "05/05/1938", order="dmy"), "date_of_birth")[0] == "1940-04-03"
    assert born("03/04/1940", "05/05/1938", "1938-03-25").ambiguous_date == "03/04/1940"
    assert born("03/04/1940", "25/03/1938", "03/25/1938").ambiguous_date == "03/04/1940"


def test_a_two_digit_year_is_the_one_nearest_everyone_elses():
    assert column(born("25/3/24"), "date_of_birth") == ["1924-03-25"]
    assert column(born("25/3/24", "25/3/35", "25/3/01"), "date_of_birth") == ["1924-03-25", "1935-03-25", "2001-03-25"]
    assert column(born("25/3/18", "25/3/14", "25/3/40"), "date_of_birth")[0] == "2018-03-25"


@given(st.dates(date(1917, 1, 1), date(2010, 1, 1)), st.sampled_from(["%d/%m/%Y", "%d %b %y", "%Y%m%d", "%d-%m-%y"]))
def test_a_written_date_reads_back(day, style):
    assert column(born(day.strftime(style), order="dmy"), "date_of_birth") == [day.isoformat()]
