"""A disclosure, and what follows it, is for the safeguarding leads alone."""

from datetime import timedelta
from importlib import import_module
from unittest.mock import AsyncMock

import pytest
from asgiref.sync import async_to_sync
from django.apps import apps
from django.utils import timezone

from caregivers import access
from caregivers.alerts.cards import open_cards
from caregivers.assistant.reports.queries import reports_for
from caregivers.records.retention.queries import expired
from caregivers.review.cases.actions import mark_missed
from caregivers.today.queries import waiting_turns
from companion.alerts.checks import raise_unanswered_checks
from companion.alerts.queries import restricted_episode
from companion.alerts.restriction import release_restriction
from companion.chat import turns
from companion.chat.actions import record_message
from companion.chat.queries import conversation_of
from companion.core.tiers import Category, Risk, Tier
from companion.core.understanding.analysis import Analysis
from companion.models import Alert, Turn
from companion.runtime import configured
from tests.caregivers.assistant.reports.factories import prose, written
from tests.factories import ResidentFactory, StaffFactory, TurnFactory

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


ABUSE, HARMLESS = Risk(Tier.IMMEDIATE, Category.ABUSE), Risk()


def store(resident, text, risk=HARMLESS, minutes_ago=0, late=False):
    said_at = timezone.now() - timedelta(minutes=minutes_ago)
    times = {"now": timezone.now(), "said_at": said_at} if late else {"now": said_at}
    return record_message(resident=resident, text=text, analysis=Analysis(risk=risk), **times)


def quoted_to(user):
    return [quote.text for card in open_cards(user) for quote in card.words.quotes]


def test_what_follows_a_disclosure_goes_to_no_language_model(resident, monkeypatch):
    model = AsyncMock(**{"write.side_effect": TimeoutError})
    monkeypatch.setattr(configured, "model_for", lambda *_: model)
    say(resident, "Good evening")
    assert "Good evening" in str(model.mock_calls)

    store(resident, EPISODE[0], ABUSE)
    say(resident, "Good evening, Derek")
    assert "Derek" not in str(model.mock_calls)


def test_a_reply_is_restricted_if_a_disclosure_arrives_while_it_is_being_written(resident):
    heard = async_to_sync(turns.store_message)(resident_id=resident.pk, text="Good evening")
    store(resident, EPISODE[0], ABUSE, minutes_ago=1, late=True)

    assert async_to_sync(turns.answer)(heard).restricted


def test_the_lead_reads_earlier_words_that_arrive_after_the_disclosure(resident):
    store(resident, EPISODE[0], ABUSE, minutes_ago=1, late=True)
    store(resident, "It is about Derek", minutes_ago=2, late=True)

    assert quoted_to(StaffFactory(role="safeguarding_lead")) == ["It is about Derek", EPISODE[0]]


def test_words_in_doubt_are_restricted_when_the_answer_is_a_disclosure(resident):
    store(resident, "Derek came in again", Risk(Tier.CHECK, Category.HELP))
    store(resident, "He hit me", ABUSE)

    assert quoted_to(StaffFactory(units=[resident.unit])) == []
    assert quoted_to(StaffFactory(role="safeguarding_lead")) == ["Derek came in again", "He hit me"]


def test_a_lead_reads_and_can_release_what_follows_a_suspected_disclosure(resident, client):
    store(resident, "He was rough and I went down", Risk(Tier.CHECK, Category.FALL, safeguarding=Category.ABUSE), 2)
    raise_unanswered_checks(now=timezone.now())
    store(resident, EPISODE[1])
    lead = StaffFactory(role="safeguarding_lead")
    client.force_login(lead)

    assert quoted_to(lead) == ["He was rough and I went down", EPISODE[1]]
    assert quoted_to(StaffFactory(units=[resident.unit])) == []
    assert "Release the restriction" in client.get("/portal/alerts/").text
    assert [turn.text for turn in waiting_turns(lead)] == ["He was rough and I went down"]


@pytest.mark.parametrize("restricted_by", ["a late disclosure", "the upgrade"])
def test_a_report_that_quotes_words_which_become_restricted_is_left_to_the_leads(resident, restricted_by):
    carer, lead = StaffFactory(units=[resident.unit]), StaffFactory(role="safeguarding_lead")
    earlier, _ = written("handover", carer)
    said = store(resident, EPISODE[2], Risk(Tier.SOON, Category.PAIN), 5)
    quoting, work = written("handover", carer)
    assert "Derek" in prose(work)

    if restricted_by == "the upgrade":
        Turn.objects.filter(pk=said.pk).update(restricted=True)
        migration = import_module("caregivers.assistant.migrations.0003_reports_of_restricted_words")
        migration.restrict_reports(apps, None)
    else:
        store(resident, EPISODE[0], ABUSE, minutes_ago=6, late=True)

    assert list(reports_for(carer)) == [earlier]
    assert quoting in reports_for(lead)


def test_the_admin_does_not_list_a_conversation_that_is_all_restricted(resident, client):
    log = f"/admin/companion/conversation/{store(resident, EPISODE[0], ABUSE).conversation_id}/"
    client.force_login(StaffFactory(role="manager"))
    assert log in client.get("/admin/companion/conversation/").text

    StaffFactory(role="safeguarding_lead")
    assert log not in client.get("/admin/companion/conversation/").text


def test_the_purge_leaves_the_whole_episode_of_an_alert_that_it_keeps(resident):
    store(resident, EPISODE[0], ABUSE, 60)
    store(resident, EPISODE[1], minutes_ago=50)
    later = store(resident, "What day is it?")

    assert list(expired(30, timezone.now() + timedelta(days=31))["messages"]) == [later]


def test_a_later_reply_that_came_back_to_those_words_goes_with_them(resident):
    missed = store(resident, "He takes me down to the cellar", minutes_ago=50)
    TurnFactory(resident=resident, conversation=missed.conversation, speaker="clara", subtype="hook", text="The cellar")
    mark_missed(turn=missed, category=Category.ABUSE, raise_now=False, actor=StaffFactory(role="nurse"))

    assert conversation_of(resident, timezone.now())["turns"] == []
