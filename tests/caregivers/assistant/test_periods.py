from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from caregivers.assistant.periods import read_part_of_day, read_period
from caregivers.assistant.reports.core.artifacts import Person, Request
from caregivers.assistant.reports.core.charter import MOST_DAYS, Directory, frame

ZONE = "Europe/London"
WEDNESDAY = datetime(2026, 4, 15, 15, tzinfo=ZoneInfo(ZONE))
PHRASES = {
    "today": "on Wednesday 15 April 2026",
    "this morning": "on Wednesday 15 April 2026, between 06:00 and 12:00",
    "yesterday afternoon": "on Tuesday 14 April 2026, between 12:00 and 17:00",
    "the day before yesterday": "on Monday 13 April 2026",
    "since the day before yesterday": "from 13 April to 15 April 2026",
    "2 days ago": "on Monday 13 April 2026",
    "a couple of days ago": "on Monday 13 April 2026",
    "two weeks ago": "from 29 March to 5 April 2026",
    "last night": "from 14 April to 15 April 2026, between 20:00 and 08:00",
    "overnight": "from 14 April to 15 April 2026, between 20:00 and 08:00",
    "the night before last": "from 13 April to 14 April 2026, between 20:00 and 08:00",
    "sunday night": "from 12 April to 13 April 2026, between 20:00 and 08:00",
    "last 3 nights": "from 12 April to 15 April 2026, between 22:00 and 06:00",
    "evenings this week": "from 8 April to 15 April 2026, between 17:00 and 22:00",
    "last week": "from 6 April to 12 April 2026",
    "last weekend": "from 11 April to 12 April 2026",
    "last wednesday": "on Wednesday 8 April 2026",
    "past three days": "from 12 April to 15 April 2026",
    "last twelve days": "from 3 April to 15 April 2026",
    "past fortnight": "from 1 April to 15 April 2026",
    "recently": "from 1 April to 15 April 2026",
    "this month": "from 1 April to 15 April 2026",
    "last month": "from 1 March to 31 March 2026",
    "this year": "from 1 January to 15 April 2026",
    "since monday": "from 13 April to 15 April 2026",
    "since feb": "from 1 February to 15 April 2026",
    "3rd of december": "on Wednesday 3 December 2025",
    "monday 2 march": "on Monday 2 March 2026",
    "sept 3, 2025": "on Wednesday 3 September 2025",
    "in march": "from 1 March to 31 March 2026",
}


def asked(text):
    return read_part_of_day(*read_period(text, WEDNESDAY))


def report(text):
    return frame(Request(text), Directory([Person(1, "Mary", "Mary Hale", "4")]), WEDNESDAY, ZONE)


@pytest.mark.parametrize(("words", "meaning"), PHRASES.items())
def test_ask_and_a_report_agree(words, meaning):
    period, rest = asked(f"falls {words}")
    assert (str(period), rest.split()) == (meaning, ["falls"])
    charter = report(f"falls {words}")
    assert (charter.start, charter.end) == (period.start, min(period.end, WEDNESDAY))


def test_a_report_for_the_day_before_yesterday_leaves_out_yesterday():
    charter = report("handover for the day before yesterday")
    assert f"{charter.start:%A %H:%M} to {charter.end:%A %H:%M}" == "Monday 00:00 to Tuesday 00:00"


@pytest.mark.parametrize("words", ["", "8 hours", "twice a week", "in mary's room", "in may's room", "room 4 may"])
def test_these_words_give_a_question_no_period(words):
    assert str(asked(f"sleep {words}")[0]) == "on any date"


@pytest.mark.parametrize(
    ("text", "hours"),
    [("falls, 3 days", 72), ("weekly falls", 168), ("recent falls over a fortnight", 336), ("night handover", 19)],
)
def test_a_request_may_give_its_period_in_shorthand(text, hours):
    charter = report(text)
    assert (charter.start, charter.end) == (WEDNESDAY - timedelta(hours=hours), WEDNESDAY)


def test_a_report_reaches_no_further_back_than_its_limit():
    charter = report("falls in the last 999999 years")
    assert (charter.end - charter.start, charter.period) == (timedelta(days=MOST_DAYS), "this period")
