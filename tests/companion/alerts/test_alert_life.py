from datetime import UTC, datetime, timedelta

import pytest

from companion.alerts import actions
from companion.knowledge.situation import call_of
from companion.models import Alert
from tests.factories import ResidentFactory, StaffFactory, call_for_help

START = datetime(2026, 3, 1, 3, tzinfo=UTC)


def at(seconds):
    return START + timedelta(seconds=seconds)


def after(seconds):
    actions.take_due_steps(now=at(seconds))
    return Alert.objects.get()


@pytest.fixture
def resident(home):
    return ResidentFactory()


@pytest.fixture
def carer(home):
    return StaffFactory()


def test_each_step_has_a_person_and_a_time(resident, carer):
    alert = call_for_help(resident, now=START)
    actions.mark_delivered(alert_id=alert.pk, ring=1, actor=carer, by="A staff screen", now=at(1))
    actions.acknowledge(alert=alert, actor=carer, now=at(2))
    actions.attend(alert=alert, actor=carer, now=at(3))
    actions.resolve(alert=alert, actor=carer, outcome="helped", now=at(4))

    assert list(alert.events.values_list("kind", "actor", "at")) == [
        ("raised", None, START),
        *((kind, carer.pk, at(n)) for n, kind in enumerate(["delivered", "acknowledged", "attended", "resolved"], 1)),
    ]
    assert call_for_help(resident, now=at(5)).pk != alert.pk


def test_an_immediate_alert_goes_to_the_nurse_then_everyone_and_never_closes(resident):
    call_for_help(resident, now=START)
    steps = [(alert.reach, alert.ring) for alert in map(after, (59, 60, 179, 180, 240, 86400))]

    assert steps == [(0, 1), (1, 2), (1, 2), (2, 3), (2, 4), (2, 5)]
    assert Alert.objects.get().is_unanswered


def test_a_soon_alert_goes_to_the_nurse_at_ten_minutes(resident):
    call_for_help(resident, "toilet", now=START)
    assert [after(599).reach, after(600).reach] == [0, 1]


def test_time_spent_shut_down_counts(resident):
    call_for_help(resident, now=START)
    assert after(600).reach == Alert.Reach.EVERYONE


def test_a_repeat_joins_and_never_postpones(resident):
    call_for_help(resident, now=START)
    call_for_help(resident, now=at(50))

    assert Alert.objects.get().ring == 1
    assert after(60).reach == Alert.Reach.NURSE


def test_a_worse_tier_sounds_again(resident):
    call_for_help(resident, tier="soon", now=START)
    alert = call_for_help(resident, now=at(5))

    assert (alert.tier, alert.ring, alert.next_step_at) == ("immediate", 2, at(65))


def test_a_repeat_after_acknowledgement_restarts_escalation(resident, carer):
    actions.acknowledge(alert=call_for_help(resident, now=START), actor=carer, now=at(10))
    alert = call_for_help(resident, now=at(90))

    assert (alert.state, alert.ring, alert.responder) == ("raised", 2, None)
    assert after(150).reach == Alert.Reach.NURSE


def test_a_repeat_within_the_minute_waits_for_the_minute(resident, carer):
    actions.acknowledge(alert=call_for_help(resident, now=START), actor=carer, now=at(10))

    assert call_for_help(resident, now=at(20)).ring == 1
    assert [after(59).state, after(60).state] == ["acknowledged", "raised"]


@pytest.mark.parametrize(("category", "wait"), [("fall", 300), ("pain", 1200)])
def test_acknowledged_but_not_attended_sounds_again(resident, carer, category, wait):
    actions.acknowledge(alert=call_for_help(resident, category, now=START), actor=carer, now=at(10))
    assert [after(9 + wait).state, after(10 + wait).state] == ["acknowledged", "raised"]


def test_the_second_carer_is_told_who_answered(resident, carer):
    alert = call_for_help(resident)
    actions.acknowledge(alert=alert, actor=carer)

    with pytest.raises(actions.AlertRefusal, match="Sam Okafor"):
        actions.acknowledge(alert=alert, actor=StaffFactory(name="Priya Nair"))


def test_the_status_follows_what_has_really_happened(resident, carer):
    def status(seconds):
        after(seconds)
        return call_of(resident, at(seconds)).status

    alert = call_for_help(resident, now=START)
    assert [status(1), status(31)] == ["calling", "unreached"]
    actions.mark_delivered(alert_id=alert.pk, ring=1, by="Pager")
    assert [status(32), status(180)] == ["asked", "unreached"]
    actions.acknowledge(alert=alert, actor=carer, now=at(181))
    assert (status(182), call_of(resident, at(182)).carer) == ("coming", "Sam")
