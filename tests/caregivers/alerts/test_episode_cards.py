from datetime import timedelta

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from caregivers.alerts.cards import open_cards
from caregivers.insights.queries import timed
from companion.alerts import actions
from companion.alerts.restriction import restrict_from
from companion.chat.queries import status_of
from companion.core.tiers import Category, Tier
from companion.models import Alert, Conversation, Turn
from moderator.models import Circle, Member, Theme
from tests.factories import ResidentFactory, StaffFactory, TurnFactory, UnitFactory, call_for_help

AS_BOARD = {"headers": {"Accept": "application/json"}}


@pytest.fixture
def resident(home):
    return ResidentFactory()


@pytest.fixture
def carer(resident, client):
    carer = StaffFactory(units=[resident.unit])
    client.force_login(carer)
    return carer


@pytest.fixture
def lead(home):
    return StaffFactory(role="safeguarding_lead", name="Lee Grant", units=[UnitFactory()])


def disclose(resident):
    alert = call_for_help(resident, "abuse", "He hit me")
    restrict_from(turn=alert.events.get().turn)
    return alert


def step(client, alert, name, **details):
    return client.post(f"/portal/alerts/{alert.pk}/{name}/", details, **AS_BOARD)


def test_a_resident_has_one_card_with_all_that_they_said(resident, carer):
    for category, text in [("toilet", "The loo"), ("help", "Help me"), ("fall", "I fell"), ("help", "Help me")]:
        call_for_help(resident, category, text)
    [card] = open_cards(carer)

    assert (card.label, card.tier) == ("Fall · Called for help · Needs the toilet", "immediate")
    assert [(quote.text, quote.times) for quote in card.words.quotes] == [("The loo", 1), ("Help me", 2), ("I fell", 1)]


def test_someone_called_from_another_unit_gets_the_whole_episode_and_can_undo_closing_it(client, resident, carer):
    stranger = StaffFactory(units=[UnitFactory()])
    fall = call_for_help(resident, now=timezone.now() - timedelta(minutes=4))
    actions.take_due_steps(now=timezone.now())
    call_for_help(resident, "chest")
    [card] = open_cards(stranger)
    assert (card.label, card.words.quotes) == ("Fall · Chest pain", [])

    client.force_login(stranger)
    undo = step(client, fall, "resolve", outcome="helped", seen=card.words.last_call).json()["undo"]
    assert open_cards(stranger) == []
    assert client.post(undo, **AS_BOARD).status_code == 200
    assert len(open_cards(stranger)[0].alerts) == 2


def test_the_wait_is_counted_from_when_an_offline_call_was_made(resident, carer):
    alert = call_for_help(resident)
    said_at = alert.raised_at - timedelta(minutes=25)
    Turn.objects.update(at=said_at, received_at=alert.raised_at)

    assert open_cards(carer)[0].since == said_at


def test_calls_about_one_thing_are_grouped_below_a_later_one_about_another(resident, carer):
    neighbours = ResidentFactory.create_batch(6, unit=resident.unit)
    for neighbour in neighbours:
        call_for_help(neighbour, "fire")
    call_for_help(neighbours[0], "help")
    call_for_help(neighbours[1], "breathing")
    call_for_help(resident, "chest")
    cards = open_cards(carer)

    assert [card.label for card in cards if not card.group] == [cards[0].label, "Chest pain"]
    assert cards[1].label == "Chest pain"
    assert len({card.group for card in cards[2:]}) == 1


def test_a_refused_resolution_keeps_the_note_and_shows_the_new_words(client, resident, carer):
    fall = call_for_help(resident)
    seen = open_cards(carer)[0].words.last_call
    call_for_help(resident, "chest", "My chest is tight")
    page = client.post(f"/portal/alerts/{fall.pk}/resolve/", {"outcome": "helped", "note": "Back in bed", "seen": seen})

    assert all(text in page.text for text in ("called again", "Back in bed", "My chest is tight"))
    assert f'name="seen" value="{open_cards(carer)[0].words.last_call}"' in page.text
    assert not Alert.objects.exclude(resolved_at=None).exists()


def test_the_api_answers_corrects_and_undoes_an_episode(client, resident, carer):
    def post(alert, name, **body):
        return client.post(f"/api/v1/alerts/{alert.pk}/{name}/", body, "application/json", **AS_BOARD)

    fall, pressed = call_for_help(resident), call_for_help(resident, "help")
    assert post(pressed, "acknowledge").json()["state"] == "acknowledged"
    assert post(fall, "undo").json()["state"] == "raised"
    assert {alert.wait for alert in timed(Alert.objects.all(), timezone.now())} == {None}
    assert post(pressed, "correct", category="grief").status_code == 400
    assert post(pressed, "correct", category="bleeding").json()["category"] == "bleeding"
    assert post(fall, "resolve", outcome="helped", seen=0).status_code == 409
    assert post(fall, "resolve", outcome="helped").status_code == 200
    assert set(Alert.objects.values_list("category", "state")) == {("fall", "resolved"), ("bleeding", "resolved")}


def test_a_category_is_corrected_from_the_alerts_page(client, resident, carer):
    alert = call_for_help(resident, "help")
    address = f"/portal/alerts/{alert.pk}/correct/"
    assert address in client.get(f"/portal/alerts/{alert.pk}/").text
    assert "What it was really about" in client.get(address).text

    assert "Called for help to Fall" in client.post(address, {"category": "fall"}, follow=True).text
    assert Alert.objects.get().category == "fall"


def test_a_carer_cannot_silence_recategorise_or_learn_of_a_disclosure(client, resident, carer, lead):
    fall, disclosure = call_for_help(resident, now=timezone.now() - timedelta(seconds=1)), disclose(resident)
    assert open_cards(carer)[0].label == "Fall"
    for name in ("correct", "release"):
        assert step(client, disclosure, name, category="pain").status_code == 403
    step(client, fall, "attend")
    assert step(client, fall, "resolve", outcome="false_alarm").status_code == 200
    actions.take_due_steps(now=timezone.now() + timedelta(minutes=2))

    assert open_cards(carer) == []
    for path in (f"/portal/alerts/{fall.pk}/", f"/portal/alerts/{disclosure.pk}/", "/api/v1/alerts/"):
        text = client.get(path).text.lower()
        assert not any(word in text for word in ("abuse", "safeguarding", "lead_", "hit me")), path
    assert [(card.sounds, card.next_step) for card in open_cards(lead)] == [(True, "follow_up")]

    client.force_login(lead)
    step(client, disclosure, "acknowledge")
    assert [(card.sounds, card.next_step) for card in open_cards(lead)] == [(False, "resolve")]


def test_the_lead_reads_all_that_followed_before_resolving_and_can_release(client, resident, lead):
    disclosure = disclose(resident)
    shown = open_cards(lead)[0].words
    TurnFactory(resident=resident, text="It was the tall one", restricted=True)
    client.force_login(lead)

    seen = {"seen": shown.last_call, "seen_turn": shown.last_restricted_turn}
    assert step(client, disclosure, "resolve", outcome="referred", **seen).status_code == 409
    for path in ("/portal/alerts/", f"/portal/alerts/{disclosure.pk}/"):
        assert all(text in client.get(path).text for text in ("the tall one", "Release the restriction"))
    step(client, disclosure, "release")
    assert open_cards(lead)[0].restricted_until is None


def test_a_guests_call_sounds_for_all_and_its_words_stay_within_the_circle(client, resident, carer):
    talk = Conversation.objects.create()
    Member.objects.create(
        circle=Circle.objects.create(conversation=talk, theme=Theme.objects.create()), resident=resident
    )
    turn = TurnFactory(resident=None, conversation=talk, speaker="guest", speaker_name="Jo", text="My chest hurts")
    origin = actions.Origin("The lounge", talk.pk, "Jo")
    call = {"category": Category.CHEST, "tier": Tier.IMMEDIATE, "turn": turn, "now": timezone.now(), "origin": origin}
    alert = actions.raise_alert(resident=None, **call)
    [stranger_sees] = open_cards(StaffFactory(units=[UnitFactory()]))

    assert (stranger_sees.sounds, stranger_sees.words.quotes) == (True, [])
    assert "My chest hurts" in client.get("/portal/alerts/").text
    assert step(client, alert, "resolve", outcome="nurse").status_code == 200
    for path in ("/portal/alerts/history/", f"/portal/alerts/{alert.pk}/"):
        assert all(text in client.get(path).text for text in ("Jo (a guest)", "The lounge"))
    [row] = client.get("/api/v1/alerts/", **AS_BOARD).json()["results"]
    assert (row["resident"], row["place"]) == (None, "The lounge")


def test_upgrading_keeps_deferred_rings_and_calls_the_lead_about_open_disclosures(resident, carer):
    now = timezone.now()
    attended = {"resident": resident, "tier": "immediate", "state": "attended", "sounded_at": now}
    Alert.objects.create(category="help", next_step_at=now + timedelta(minutes=1), **attended)
    Alert.objects.create(category="abuse", **attended)
    loader = MigrationExecutor(connection).loader
    migration = loader.get_migration("companion", "0010_episodes")
    migration.operations[-1].code(loader.project_state().apps, connection.schema_editor())
    actions.take_due_steps(now=now + timedelta(minutes=1))

    rung = Alert.objects.values_list("category", "state", "ring")
    assert set(rung) == {("help", "raised", 2), ("abuse", "attended", 2)}


@pytest.mark.parametrize("why", ["they call again", "nobody arrives"])
def test_a_helper_from_another_unit_keeps_a_call_that_sounds_again(client, resident, carer, why):
    helper, now = StaffFactory(name="Bo Lind", units=[UnitFactory()]), timezone.now()
    fall = call_for_help(resident, now=now - timedelta(minutes=10))
    actions.take_due_steps(now=now - timedelta(minutes=6))
    actions.acknowledge(alert=fall, actor=helper, now=now - timedelta(minutes=6))
    call_for_help(resident) if why == "they call again" else actions.take_due_steps(now=now)

    [card] = open_cards(helper)
    assert (card.sounds, card.is_mine) == (True, True)
    client.force_login(helper)
    assert step(client, fall, "attend", seen=card.words.last_call).status_code == 200


def test_past_alerts_name_whoever_answered_before_it_sounded_again(client, resident, carer):
    fall = call_for_help(resident)
    actions.attend(alert=fall, actor=StaffFactory(name="Bo Lind"))
    call_for_help(resident)
    step(client, fall, "resolve", outcome="helped", seen=open_cards(carer)[0].words.last_call)
    assert 'data-label="Answered by">Bo Lind' in client.get("/portal/alerts/history/").text


@pytest.mark.parametrize(("first", "told"), [("toilet", "unreached"), ("fall", "coming")])
def test_a_promise_about_a_lesser_matter_does_not_hide_an_unreached_emergency(resident, carer, first, told):
    actions.acknowledge(alert=call_for_help(resident, first), actor=carer)
    chest = call_for_help(resident, "chest")
    assert status_of(resident, chest.raised_at + timedelta(minutes=1))["call"]["status"] == told
