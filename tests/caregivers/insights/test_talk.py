from collections import Counter
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from caregivers.insights.mood import daily_charts, hourly_charts
from caregivers.insights.queries import Followed, Mood, mood_by_day, mood_by_hour, repeated, what_came_before_calm
from companion.models import BankEntry, Turn
from tests.factories import TurnFactory

START = datetime(2030, 7, 2, 2, 30, tzinfo=UTC)


def mood(distressed, messages):
    return Mood(Counter(anxious=distressed, neutral=messages - distressed), distressed)


def exchange(resident, hour, before, after, wait=60, **reply):
    """A message with this distress, Clara's reply, and the next message if there was one."""
    at = START + timedelta(hours=hour)
    said = TurnFactory(resident=resident, at=at, distress=before)
    TurnFactory(resident=resident, at=at + timedelta(seconds=2), speaker="clara", reply_to=said, **reply)
    if after is not None:
        TurnFactory(resident=resident, at=at + timedelta(seconds=wait), distress=after)


def test_days_and_hours_are_the_homes_own(resident):
    TurnFactory(resident=resident, at=START, emotion="anxious", distress=0.7)
    TurnFactory(resident=resident, at=START, pressed_help=True)
    zone, days = ZoneInfo("America/Los_Angeles"), [date(2030, 7, 1), date(2030, 7, 2)]
    assert mood_by_hour(Turn.objects.all(), zone)[19] == mood(1, 1)
    assert [found.messages for found in mood_by_day(Turn.objects.all(), days, zone).values()] == [1, 0]


@pytest.mark.parametrize(
    ("hard", "said", "sundowning"),
    [
        ({16: 12, 17: 12}, "from 16:00 to 18:00 (60% of 40 messages), against 10%", True),
        ({3: 15, 17: 10}, "from 03:00 to 04:00 (75% of 20 messages) and from 17:00 to 18:00", True),
        ({23: 12, 0: 12}, "from 23:00 to 01:00", False),
        ({17: 4}, "No time of day stands out", False),
    ],
)
def test_the_hardest_hours_are_named_only_when_they_stand_out(hard, said, sundowning):
    finding = hourly_charts([mood(hard.get(hour, 2), 20) for hour in range(24)])[1].finding
    assert said in finding
    assert ("sundowning" in finding) == sundowning


@pytest.mark.parametrize(("lately", "said"), [(10, "rose"), (5, "no clear change"), (0, "fell")])
def test_the_trend_compares_the_halves_of_the_period(lately, said):
    days = {date(2030, 7, day): mood(lately if day > 7 else 4, 20) for day in range(1, 15)}
    assert said in daily_charts(days)[1].finding


def test_repeats_are_counted_by_subject(resident):
    for hour, (subtype, repeats) in enumerate([("visit", 0), ("visit", 1), ("visit", 2), ("place", 1)]):
        exchange(resident, hour, 0, None, subtype=subtype, repeats=repeats)
    assert [(row.subtype, row.times) for row in repeated(Turn.objects.all())] == [("visit", 2), ("place", 1)]


def test_only_replies_between_distress_and_a_next_message_are_counted(resident):
    BankEntry.objects.create(key="tide", intent="calming_story", theme="sea")
    for topic in ("hens", "roses"):
        resident.comfort_topics.create(topic=topic)
    story = {"intent": "calming_story", "entry_key": "tide"}
    exchange(resident, 0, 0.8, 0, **story)
    exchange(resident, 1, 0.8, 0.8, **story)
    exchange(resident, 2, 0, 0, **story)
    exchange(resident, 3, 0.8, None, **story)
    exchange(resident, 4, 0.8, 0, wait=1200, **story)
    exchange(resident, 5, 0.8, 0, subtype="comfort_topic", text="Kitchens aside, shall we talk of Roses?")
    exchange(resident, 6, 0.8, 0.8, intent="reassurance")
    assert set(what_came_before_calm(Turn.objects.all())) == {
        Followed("story", "sea", 2, 1),
        Followed("topic", "roses", 1, 1),
        Followed("", "", 1, 0),
    }
