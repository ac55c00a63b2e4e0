"""The server's clock is set back, while Clara runs or between two runs."""

from datetime import timedelta

import pytest
from django.utils import timezone

from caregivers.accounts.queries import ACTIVE_AT, seconds_idle
from caregivers.alerts.jobs import run_timers
from caregivers.models import AuditEntry
from companion.alerts.actions import raise_alert
from companion.chat import turns
from companion.core.tiers import Category, Tier
from companion.models import Alert, Home, Turn
from companion.runtime import clock
from tests.factories import ResidentFactory, StaffFactory, TurnFactory

HOUR = timedelta(hours=1)


@pytest.fixture
def set_back(monkeypatch):
    true_now = timezone.now
    monkeypatch.setattr(clock, "_known_epoch", clock._epoch())
    return lambda by: monkeypatch.setattr(timezone, "now", lambda: true_now() - by)


@pytest.fixture
def fall(home):
    resident, now = ResidentFactory(), timezone.now()
    run_timers(now)
    turn = TurnFactory(resident=resident, at=now)
    return raise_alert(resident=resident, category=Category.FALL, tier=Tier.IMMEDIATE, turn=turn, now=now)


@pytest.mark.parametrize("restarted", [False, True])
def test_a_call_still_escalates_on_time_and_only_one_worker_moves_it(fall, set_back, restarted):
    before = clock._known_epoch
    set_back(HOUR)
    for _worker in range(2):
        clock._known_epoch = clock._epoch() if restarted else before
        clock.follow(starting=restarted)

    run_timers(timezone.now())
    assert Alert.objects.get().reach == Alert.Reach.UNIT
    run_timers(timezone.now() + timedelta(seconds=61))
    assert Alert.objects.get().reach == Alert.Reach.NURSE
    assert timezone.now() - timedelta(minutes=1) < Turn.objects.get().at <= timezone.now()
    assert AuditEntry.objects.filter(what__contains="clock was set back").count() == 1


def test_another_machines_clock_moves_nothing_but_shows_in_health(fall, client):
    Home.objects.update(escalation_ran_at=timezone.now() + HOUR)
    clock.follow()

    assert Alert.objects.get().next_step_at == fall.next_step_at
    assert client.get("/healthz").json()["clock"] == "behind the records"


def test_a_clock_that_lost_its_date_moves_timers_but_not_records(fall, set_back, client):
    said_at = Turn.objects.get().at
    set_back(timedelta(days=9000))
    clock.follow()

    assert Alert.objects.get().next_step_at <= timezone.now() + timedelta(seconds=61)
    assert Turn.objects.get().at == said_at
    assert client.get("/healthz").json()["clock"] == "behind the records"


def test_an_idle_screen_gains_no_time(fall, set_back, client):
    user, session = StaffFactory(), client.session
    session[ACTIVE_AT] = timezone.now().timestamp() - 600
    session.save()
    set_back(HOUR)
    clock.follow()

    assert seconds_idle(client.session, user) == pytest.approx(600, abs=60)


def test_chat_goes_on_in_order_straight_afterwards(set_back, site):
    resident = ResidentFactory()
    tablet = site.tablet(resident)
    TurnFactory.create_batch(turns.MESSAGES_A_MINUTE, resident=resident, at=timezone.now() - timedelta(minutes=10))
    tablet.ask("Good morning")
    set_back(HOUR)
    tablet.ask("I like roses")

    latest = Turn.objects.filter(speaker="resident").order_by("-at")[:2]
    assert [turn.text for turn in latest] == ["I like roses", "Good morning"]
    assert latest[0].conversation_id == latest[1].conversation_id
    assert timezone.now() - latest[0].at < timedelta(minutes=1)
