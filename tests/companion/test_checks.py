from datetime import timedelta

import pytest
from django.utils import timezone

from companion.actions.checks import raise_unanswered_checks
from companion.actions.turns import record_message
from companion.core.pipeline import Hearing, listen
from companion.core.risk.tiers import Category, Risk, Tier
from companion.models import Alert, Check, Turn
from companion.queries.situation import situation_of
from companion.queries.tablet import status_of
from tests.factories import ResidentFactory


@pytest.fixture
def doubt(home):
    unsure = Hearing(risk=Risk(Tier.CHECK, Category.FALL))
    return record_message(resident=ResidentFactory(), text="I was down there", hearing=unsure, now=timezone.now())


def answer(doubt, home, text):
    now = doubt.at + timedelta(seconds=10)
    hearing = listen(text, situation_of(doubt.resident, home, now), None)
    return record_message(resident=doubt.resident, text=text, hearing=hearing, now=now)


def test_the_tablet_offers_yes_and_no_until_it_is_answered(doubt, home):
    assert status_of(doubt.resident, doubt.at)["check"]
    answer(doubt, home, "No")
    assert not status_of(doubt.resident, doubt.at)["check"]


def test_yes_raises_the_suspected_category_with_the_first_words(doubt, home):
    answer(doubt, home, "Yes")
    alert = Alert.objects.get()

    assert (alert.category, alert.tier, alert.events.get().turn) == ("fall", "immediate", doubt)


def test_a_minutes_silence_raises_it_as_soon(doubt):
    raise_unanswered_checks(now=doubt.at + timedelta(seconds=59))
    assert not Alert.objects.exists()

    raise_unanswered_checks(now=doubt.at + timedelta(seconds=60))
    assert list(Alert.objects.values_list("category", "tier")) == [("fall", "soon")]
    assert not Check.objects.exists()


@pytest.mark.parametrize("text", ["No", "The roses are lovely this year"])
def test_no_or_talking_on_leaves_a_note(doubt, home, text):
    answer(doubt, home, text)
    raise_unanswered_checks(now=doubt.at + timedelta(hours=1))

    assert not Alert.objects.exists()
    assert Turn.objects.filter(tier="note", category="fall").exists()
