from datetime import timedelta

import pytest
from django.utils import timezone

from caregivers.insights.queries import response_to, timed
from companion.alerts import actions
from companion.core.tiers import Tier
from companion.models import Alert
from tests.factories import call_for_help


@pytest.fixture
def live(resident, nurse):
    """An alert raised an hour ago, then its steps at so many seconds."""
    start = timezone.now() - timedelta(hours=1)

    def play(steps, category="fall", tier=None):
        alert = call_for_help(resident, category, now=start, tier=tier)
        for step, seconds in steps:
            now = start + timedelta(seconds=seconds)
            if step == "timers":
                actions.take_due_steps(now=now)
            elif step == "urgent":
                call_for_help(resident, category, now=now)
            else:
                getattr(actions, step)(
                    alert=alert, actor=nurse, now=now, **{"outcome": "helped"} if step == "resolve" else {}
                )

    return play


@pytest.mark.parametrize(
    ("steps", "tier", "result", "seconds"),
    [
        ([("acknowledge", 20), ("attend", 200)], None, "quick", 20),
        ([("attend", 60)], None, "in_time", 60),
        ([("resolve", 45)], None, "in_time", 45),
        ([("timers", 60), ("acknowledge", 90)], None, "late", 90),
        ([("acknowledge", 90)], None, "late", 90),
        ([("acknowledge", 90)], "soon", "quick", 90),
        ([("acknowledge", 10), ("timers", 400), ("attend", 420)], None, "lapsed", 10),
        ([("urgent", 300), ("acknowledge", 310)], "soon", "quick", 10),
        ([("resolve", 900)], None, "never", None),
        ([], None, "never", None),
    ],
)
def test_how_an_alert_was_answered(live, steps, tier, result, seconds):
    live(steps, tier=tier)
    alert = timed(Alert.objects.all(), timezone.now()).get()
    assert (alert.result, alert.wait and alert.wait.total_seconds()) == (result, seconds)


def test_one_that_has_just_sounded_is_not_yet_a_miss(resident):
    call_for_help(resident)
    assert response_to(Tier.IMMEDIATE, timed(Alert.objects.all(), timezone.now())).results == {"waiting": 1}


def test_the_unanswered_are_counted_beside_the_median(live):
    live([("acknowledge", 10)])
    live([("acknowledge", 100)], "chest")
    live([], "fire")
    response = response_to(Tier.IMMEDIATE, timed(Alert.objects.all(), timezone.now()))
    assert (response.missed, response.median.seconds, response.longest.seconds) == (2, 55, 100)
