from datetime import UTC, datetime, timedelta

import pytest

from companion.alerts import actions
from companion.alerts.actions import AlertRefusal
from companion.alerts.corrections import correct_category, undo_step
from companion.core.tiers import Category
from companion.knowledge.situation import call_of
from companion.models import Alert, AlertEvent, Turn
from tests.factories import ResidentFactory, StaffFactory, call_for_help

START = datetime(2026, 3, 1, 3, tzinfo=UTC)


def at(seconds):
    return START + timedelta(seconds=seconds)


def states(seconds=None):
    if seconds is not None:
        actions.take_due_steps(now=at(seconds))
    return dict(Alert.objects.values_list("category", "state"))


def latest_event():
    return AlertEvent.objects.latest("pk").pk


@pytest.fixture
def resident(home):
    return ResidentFactory()


@pytest.fixture
def carer(home):
    return StaffFactory()


@pytest.fixture
def fall(resident):
    return call_for_help(resident, now=START)


def test_each_step_is_taken_on_all_of_one_residents_alerts_and_nobody_elses(resident, carer, fall):
    call_for_help(resident, "help", now=at(5))
    call_for_help(ResidentFactory(), "chest", now=at(5))

    actions.acknowledge(alert=fall, actor=carer, now=at(10))
    assert states() == {"fall": "acknowledged", "help": "acknowledged", "chest": "raised"}
    actions.attend(alert=fall, actor=carer, now=at(20))
    assert states(600) == {"fall": "attended", "help": "attended", "chest": "raised"}
    actions.resolve(alert=fall, actor=carer, outcome="helped", now=at(601))
    assert states() == {"fall": "resolved", "help": "resolved", "chest": "raised"}


def test_a_call_that_joins_an_answered_episode_sounds_and_the_carer_is_still_coming(resident, carer, fall):
    actions.acknowledge(alert=fall, actor=carer, now=at(10))
    call_for_help(resident, "chest", now=at(15))

    assert states(75) == {"fall": "acknowledged", "chest": "raised"}
    assert Alert.objects.get(category="chest").reach == Alert.Reach.NURSE
    assert call_of(resident, at(75)).status == "coming"


@pytest.mark.parametrize("answered_at", [1, 10])
def test_a_promise_about_a_lesser_matter_lapses_with_the_urgent_one(resident, carer, answered_at):
    toilet = call_for_help(resident, "toilet", now=START)
    if answered_at < 5:
        actions.acknowledge(alert=toilet, actor=carer, now=at(answered_at))
    call_for_help(resident, "chest", now=at(5))
    if answered_at > 5:
        actions.acknowledge(alert=toilet, actor=carer, now=at(answered_at))

    assert states(310) == {"toilet": "raised", "chest": "raised"}


def test_an_answer_does_not_silence_an_alert_that_the_screen_had_not_shown(resident, carer, fall):
    seen = latest_event()
    call_for_help(resident, now=at(1))
    call_for_help(resident, "chest", now=at(2))
    actions.attend(alert=fall, actor=carer, seen=seen, now=at(3))

    assert states() == {"fall": "attended", "chest": "raised"}


@pytest.mark.parametrize("says_what_it_saw", [True, False])
@pytest.mark.parametrize("category", ["fall", "chest"])
def test_nobody_resolves_words_that_they_have_not_seen(resident, carer, fall, category, says_what_it_saw):
    actions.attend(alert=fall, actor=carer, now=at(10))
    seen = latest_event() if says_what_it_saw else None
    call_for_help(resident, category, now=at(11))

    with pytest.raises(AlertRefusal, match="called again"):
        actions.resolve(alert=fall, actor=carer, outcome="helped", seen=seen, now=at(12))
    assert "resolved" not in states().values()


def test_the_first_repeat_after_attending_sounds_at_once(resident, carer, fall):
    actions.attend(alert=fall, actor=carer, now=at(10))
    again = call_for_help(resident, now=at(20))

    assert (again.state, again.ring, call_of(resident, at(21)).status) == ("raised", 2, "calling")


def test_attending_keeps_a_deferred_ring(resident, carer, fall):
    actions.acknowledge(alert=fall, actor=carer, now=at(10))
    call_for_help(resident, now=at(20))
    actions.attend(alert=fall, actor=carer, now=at(30))

    assert [states(59), states(60)] == [{"fall": "attended"}, {"fall": "raised"}]


def test_resolving_sounds_a_deferred_ring_instead_of_cancelling_it(resident, carer, fall):
    actions.acknowledge(alert=fall, actor=carer, now=at(10))
    call_for_help(resident, now=at(20))

    with pytest.raises(AlertRefusal, match="called again"):
        actions.resolve(alert=fall, actor=carer, outcome="helped", seen=latest_event(), now=at(30))
    assert Alert.objects.values_list("state", "ring").get() == ("raised", 2)


def test_an_undone_answer_rings_and_escalates_on_its_first_schedule(resident, carer, fall):
    call_for_help(resident, "help", now=at(1))
    actions.acknowledge(alert=fall, actor=carer, now=at(10))
    undone = undo_step(alert=fall, actor=carer, now=at(15))

    assert (undone.ring, undone.responder, undone.next_step_at) == (2, None, at(60))
    assert states() == {"fall": "raised", "help": "raised"}
    assert call_of(resident, at(16)).status == "calling"
    assert list(fall.events.values_list("kind", "undone"))[1:] == [("acknowledged", True), ("undone", False)]


def test_undo_takes_back_one_step_however_often_it_is_pressed(resident, carer, fall):
    actions.acknowledge(alert=fall, actor=carer, now=at(10))
    actions.attend(alert=fall, actor=carer, now=at(12))
    undo_step(alert=fall, actor=carer, now=at(15))
    with pytest.raises(AlertRefusal):
        undo_step(alert=fall, actor=carer, now=at(16))

    assert call_of(resident, at(17)).status == "coming"
    assert [states(309), states(310)] == [{"fall": "acknowledged"}, {"fall": "raised"}]


def test_a_resolution_is_undone_only_by_its_author_soon_and_before_a_new_call(resident, carer, fall):
    actions.resolve(alert=fall, actor=carer, outcome="false_alarm", now=at(10))
    for actor, seconds in [(StaffFactory(), 11), (carer, 311)]:
        with pytest.raises(AlertRefusal):
            undo_step(alert=fall, actor=actor, now=at(seconds))
    reopened = undo_step(alert=fall, actor=carer, now=at(12))
    assert (reopened.state, reopened.outcome, reopened.next_step_at) == ("raised", "", at(60))

    actions.resolve(alert=fall, actor=carer, outcome="helped", now=at(20))
    call_for_help(resident, now=at(21))
    with pytest.raises(AlertRefusal, match="called again"):
        undo_step(alert=fall, actor=carer, now=at(22))


def test_the_lead_is_called_until_a_lead_answers_whatever_a_carer_does(resident, carer, fall):
    disclosure = call_for_help(resident, "abuse", now=START)
    actions.attend(alert=fall, actor=carer, now=at(10))
    actions.resolve(alert=fall, actor=carer, outcome="false_alarm", now=at(20))
    rings = []
    for seconds in (69, 70, 140, 279, 280):
        assert states(seconds) == {"fall": "resolved", "abuse": "attended"}
        rings.append(Alert.objects.get(pk=disclosure.pk).ring)
    assert rings == [1, 2, 3, 3, 4]

    answered = actions.acknowledge(alert=disclosure, actor=StaffFactory(), as_lead=True, now=at(300))
    assert (answered.state, answered.responder, answered.next_step_at) == ("attended", carer, None)
    assert call_for_help(resident, "abuse", now=at(400)).awaits_lead


def test_a_leads_note_is_not_copied_to_alerts_that_carers_read(resident, carer, fall):
    call_for_help(resident, "abuse", now=START)
    actions.resolve(alert=fall, actor=carer, as_lead=True, outcome="referred", note="Names a carer.", now=at(9))

    assert dict(Alert.objects.values_list("category", "outcome_note")) == {"fall": "", "abuse": "Names a carer."}


def test_a_correction_can_raise_the_tier_but_never_lowers_it(resident, carer):
    alert = actions.acknowledge(alert=call_for_help(resident, "pain", now=START), actor=carer, now=at(1))
    alert = correct_category(alert=alert, category=Category.CHEST, actor=carer, now=at(2))
    assert (alert.category, alert.tier, alert.state, alert.ring) == ("chest", "immediate", "raised", 2)

    alert = correct_category(alert=alert, category=Category.TOILET, actor=carer, now=at(3))
    assert (alert.category, alert.tier, alert.next_step_at) == ("toilet", "immediate", at(62))


def test_a_correction_to_a_category_that_is_open_leaves_one_alert_with_every_call(resident, carer, fall):
    actions.attend(alert=fall, actor=carer, now=at(1))
    pressed = call_for_help(resident, "help", "Help", now=at(2))
    merged = correct_category(alert=pressed, category=Category.FALL, actor=carer, now=at(3))

    assert (merged, states()) == (fall, {"fall": "raised"})
    calls = merged.events.exclude(turn=None).values_list("kind", "turn__text")
    assert list(calls) == [("raised", "I have fallen"), ("repeated", "Help")]


def test_a_correction_to_abuse_restricts_the_words_and_calls_the_lead_even_once_resolved(carer, fall):
    actions.resolve(alert=fall, actor=carer, outcome="helped", now=at(1))
    alert = correct_category(alert=fall, category=Category.ABUSE, actor=carer, now=at(2))

    assert (alert.resolved_at, alert.awaits_lead, alert.ring, alert.next_step_at) == (None, True, 2, at(62))
    assert Turn.objects.get().restricted
