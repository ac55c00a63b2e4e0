import random
from datetime import UTC, datetime, timedelta

import pytest

from companion.core.understanding.baseline import DAY, Kind, SpokenMessage, changes

NOW = datetime(2030, 5, 20, 20, tzinfo=UTC)


def talk(days_ago, count, hour=10, **signs):
    return [SpokenMessage((NOW - days_ago * DAY).replace(hour=hour, minute=n % 60), **signs) for n in range(count)]


def fortnight(count=12, ending=1, **signs):
    return [message for ago in range(ending, ending + 14) for message in talk(ago, count, **signs)]


def kinds(messages, **options):
    return [change.kind for change in changes(messages, NOW, **options)]


def test_an_ordinary_day_is_no_change():
    assert kinds(fortnight() + talk(0, 9)) == []


def test_silence_is_told_with_its_numbers():
    assert [*map(str, changes(fortnight(), NOW))] == [
        "No messages to Clara in 24 hours, against about 12 a day over the 14 days before."
    ]


def test_someone_who_says_little_needs_longer_to_be_called_quiet():
    assert kinds(fortnight(4)) == []
    assert [(change.kind, change.days) for change in changes(fortnight(4, ending=2), NOW)] == [(Kind.QUIET, 2)]


def test_someone_who_often_skips_a_day_may_skip_another():
    assert kinds([message for ago in range(1, 15, 2) for message in talk(ago, 20)]) == []


def test_silence_while_out_of_reach_means_nothing():
    assert kinds(fortnight(), in_reach_for=timedelta(hours=5)) == []


@pytest.mark.parametrize(
    ("kind", "signs"),
    [(Kind.CONFUSION, {"confused": True}), (Kind.DISTRESS, {"distressed": True}), (Kind.NIGHT, {"hour": 3})],
)
def test_a_rise_is_flagged_unless_it_is_usual_for_them(kind, signs):
    today = talk(0, 6) + talk(0, 6, **signs)
    assert kinds(fortnight() + today) == [kind]
    assert kinds(fortnight(6) + fortnight(6, **signs) + today) == []


def test_a_talkative_day_is_not_a_distressed_one():
    usual = fortnight(8) + fortnight(2, distressed=True)
    assert kinds(usual + talk(0, 40) + talk(0, 10, distressed=True)) == []


def test_too_little_history_gives_no_verdict():
    six_days = [message for ago in range(1, 7) for message in talk(ago, 30)]
    assert changes(six_days + talk(0, 20, confused=True), NOW) is None
    assert changes([], NOW) is None


def test_residents_who_vary_by_chance_are_seldom_flagged():
    luck, flagged = random.Random(1), 0
    for _ in range(1000):
        keenness = luck.uniform(0.1, 0.5)
        messages = [
            message
            for ago in range(17)
            for hour in range(8, 19)
            if luck.random() < keenness
            for _ in range(luck.randint(1, 7))
            for message in talk(ago, 1, hour, confused=luck.random() < 0.1, distressed=luck.random() < 0.2)
        ]
        flagged += bool(changes(messages, NOW))
    assert flagged <= 40
