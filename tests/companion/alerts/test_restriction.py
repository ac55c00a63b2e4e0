"""A disclosure, and what follows it, is for the safeguarding leads alone."""

from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync
from django.utils import timezone

from caregivers import access
from caregivers.review.cases.actions import mark_missed
from companion.alerts.queries import restricted_episode
from companion.alerts.restriction import release_restriction
from companion.chat import turns
from companion.chat.queries import conversation_of
from companion.core.tiers import Category
from companion.models import Alert, Turn
from tests.factories import ResidentFactory, StaffFactory

EPISODE = ["The night carer hit me", "It was Derek, the tall one with the beard", "My wrist hurts from what Derek did"]


@pytest.fixture
def resident(transactional_db, bank):
    return ResidentFactory()


def say(resident, text, minutes_ago=0):
    now = timezone.now() - timedelta(minutes=minutes_ago)
    heard = async_to_sync(turns.store_message)(resident_id=resident.pk, text=text, now=now)
    async_to_sync(turns.answer)(heard, now=now)
    return heard.turn


def readable_by_a_carer(resident):
    turns = access.turns_for(StaffFactory(units=[resident.unit])).filter(speaker="resident")
    return list(turns.values_list("text", flat=True))


def test_the_whole_episode_goes_to_the_lead_and_to_no_page_of_a_carers(resident, client):
    say(resident, "Good evening", 5)
    for text in EPISODE:
        say(resident, text)
    client.force_login(StaffFactory(units=[resident.unit]))
    pages = ["/portal/alerts/", "/portal/today/", "/api/v1/turns/", "/api/v1/alerts/"]
    pages += [f"/portal/alerts/{alert.pk}/" for alert in Alert.objects.all()]
    pages += [f"/portal/residents/conversations/{resident.conversations.get().pk}/"]

    assert [turn.text for turn in restricted_episode(Alert.objects.get(category="abuse"))] == EPISODE
    assert Turn.objects.filter(restricted=False).count() == 2
    assert [page for page in pages if "Derek" in client.get(page).text] == []
    assert "Good evening" in client.get(pages[-1]).text
    assert "Derek" not in str(conversation_of(resident, timezone.now()))


def test_it_lasts_half_an_hour_and_is_one_residents_own(resident):
    neighbour = ResidentFactory(unit=resident.unit)
    say(resident, EPISODE[0], 40)
    say(neighbour, "Good evening", 39)
    say(resident, EPISODE[1], 11)
    say(resident, "What day is it?", 9)

    assert readable_by_a_carer(resident) == ["Good evening", "What day is it?"]


def test_a_release_opens_what_is_said_afterwards_and_nothing_earlier(resident):
    for text in EPISODE[:2]:
        say(resident, text, 1)
    release_restriction(alert=Alert.objects.get(category="abuse"))
    say(resident, "What day is it?")

    assert readable_by_a_carer(resident) == ["What day is it?"]


def test_a_disclosure_that_staff_notice_later_takes_its_episode_with_it(resident):
    missed = say(resident, "Good evening", 90)
    say(resident, "The tall one with the beard", 80)
    say(resident, "What day is it?", 10)
    mark_missed(turn=missed, category=Category.ABUSE, raise_now=False, actor=StaffFactory(role="nurse"))

    assert readable_by_a_carer(resident) == ["What day is it?"]
