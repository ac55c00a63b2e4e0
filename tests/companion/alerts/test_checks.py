from datetime import timedelta

import pytest
from django.utils import timezone

from caregivers.today.queries import waiting_turns
from companion.alerts.actions import Origin, take_due_steps
from companion.alerts.checks import raise_unanswered_checks
from companion.chat.actions import record_message
from companion.chat.queries import status_of
from companion.core.pipeline import analyse
from companion.core.tiers import Category, Risk, Tier
from companion.core.understanding.analysis import Analysis
from companion.knowledge.situation import situation_of
from companion.models import Alert, Check, Turn
from tests.factories import ResidentFactory, StaffFactory
from tests.fakes.hearing import Hears, a_call, a_doubt


def unsure_of(category, **details):
    unsure = Analysis(risk=Risk(Tier.CHECK, category))
    now = timezone.now()
    return record_message(resident=ResidentFactory(), text="I was down there", analysis=unsure, now=now, **details)


def answer(doubt, home, text, hearing=None):
    """With no text, a minute's silence."""
    if text is None:
        return raise_unanswered_checks(now=doubt.at + timedelta(seconds=60))
    now = doubt.at + timedelta(seconds=10)
    analysis = analyse(text, situation_of(doubt.resident, home, now), hearing)
    return record_message(resident=doubt.resident, text=text, analysis=analysis, now=now)


def words_on(alert):
    return list(alert.events.exclude(turn=None).values_list("turn__text", flat=True))


def test_the_tablet_offers_yes_and_no_for_a_minute(home):
    doubt = unsure_of(Category.FALL)
    raise_unanswered_checks(now=doubt.at + timedelta(seconds=59))
    assert status_of(doubt.resident, doubt.at)["check"]
    assert not Alert.objects.exists()

    answer(doubt, home, "No")
    assert not status_of(doubt.resident, doubt.at)["check"]


@pytest.mark.parametrize(
    ("suspected", "text", "nurse_by_three_minutes"),
    [
        (Category.FALL, "Yes", True),
        (Category.FALL, None, True),
        (Category.HARM_TO_OTHERS, "The roses are lovely this year", True),
        (Category.PAIN, "Yes", False),
    ],
)
def test_someone_is_sent_with_their_words_and_never_with_the_suspicion(home, suspected, text, nurse_by_three_minutes):
    doubt = unsure_of(suspected)
    answer(doubt, home, text)
    take_due_steps(now=Alert.objects.get().raised_at + timedelta(minutes=3))
    alert = Alert.objects.get()

    assert (alert.category, alert.tier) == ("wants_someone", "soon")
    assert words_on(alert) == list(filter(None, ["I was down there", text]))
    assert (alert.reach == Alert.Reach.NURSE) == nurse_by_three_minutes
    assert not Turn.objects.filter(category=suspected).exists()
    assert not Check.objects.exists()


@pytest.mark.parametrize(
    ("suspected", "text"), [(Category.FALL, "No"), (Category.PAIN, None), (Category.PAIN, "The roses are lovely")]
)
def test_otherwise_it_is_a_note_that_names_no_suspicion(home, client, suspected, text):
    doubt = unsure_of(suspected)
    answer(doubt, home, text)
    raise_unanswered_checks(now=doubt.at + timedelta(hours=1))
    client.force_login(StaffFactory(units=[doubt.resident.unit]))
    today = client.get("/portal/today/").text

    assert not Alert.objects.exists()
    assert "I was down there" in today
    assert "Clara was unsure" in today
    assert suspected.capitalize() not in today


def test_an_answer_that_reports_trouble_is_a_call_with_the_words_before_it(home):
    answer(unsure_of(Category.PAIN), home, "no, I can't get up", Hears(a_call("fall", answer="no")))
    alert = Alert.objects.get()

    assert (alert.category, alert.tier) == ("fall", "immediate")
    assert words_on(alert) == ["I was down there", "no, I can't get up"]


def test_suspected_abuse_is_restricted_and_waits_for_the_lead(home):
    doubt = unsure_of(Category.ABUSE)
    answer(doubt, home, "Yes")

    assert Alert.objects.get().category == "wants_someone"
    assert not Turn.objects.filter(restricted=False).exists()
    assert list(waiting_turns(StaffFactory(role="safeguarding_lead"))) == [doubt]


def test_silence_in_a_circle_sends_staff_to_the_circle(home):
    answer(unsure_of(Category.CHEST, origin=Origin("Garden room")), home, None)
    assert Alert.objects.get().where == "Garden room"


@pytest.mark.parametrize("suspected", [category for category in Category if category.tier.alerts])
def test_no_sends_nobody_whatever_was_suspected(home, suspected):
    answer(unsure_of(suspected), home, "No")
    assert not Alert.objects.exists()


def test_a_disclosure_suspected_beside_another_doubt_waits_for_the_lead(home):
    unsure = Analysis(risk=Risk(Tier.CHECK, Category.FALL, safeguarding=Category.ABUSE))
    doubt = record_message(resident=ResidentFactory(), text="He had me down", analysis=unsure, now=timezone.now())
    answer(doubt, home, "Yes")
    assert list(waiting_turns(StaffFactory(role="safeguarding_lead"))) == [doubt]


def test_a_disclosure_suspected_in_the_answer_waits_for_the_lead(home):
    doubt = unsure_of(Category.FALL)
    said = answer(doubt, home, "He gets so cross with me", Hears(a_doubt("abuse")))
    assert Alert.objects.get().category == "wants_someone"
    assert list(waiting_turns(StaffFactory(role="safeguarding_lead"))) == [doubt, said]
