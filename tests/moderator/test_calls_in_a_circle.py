"""A call from a circle sends staff to the right place and person, and the room is not told whose it is."""

import json
from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync
from django.utils import timezone

from caregivers.review.cases.actions import mark_missed
from companion.alerts.actions import resolve
from companion.chat import turns
from companion.core.tiers import Category
from companion.models import Alert
from moderator.actions import start_circle
from moderator.jobs import take_turn
from moderator.queries import call_from, room_of
from tests.factories import StaffFactory, TurnFactory, UnitFactory
from tests.moderator.sitting import Sitting


@pytest.fixture
def sitting(transactional_db, bank, client):
    sitting = Sitting()
    start_circle(circle=sitting.plan(shared_screen=True, place="Garden room"))
    client.force_login(sitting.carer)
    return sitting


@pytest.fixture
def enter(client, sitting):
    def post(text="", step="say", speaker=sitting.arthur):
        member = sitting.circle.members.get(resident=speaker).pk if speaker else ""
        given = {"member": member, "step": step, "text": text}
        return client.post(f"/portal/circles/{sitting.circle.pk}/spoken/", given)

    return post


def shared_screen(sitting):
    async_to_sync(take_turn)(sitting.circle.pk)
    sitting.circle.refresh_from_db()
    return {"room": room_of(sitting.circle, timezone.now()), "call": call_from(sitting.circle, timezone.now())}


def test_the_lounges_help_button_is_nobodys_in_particular(sitting, enter, client):
    enter(step="help")
    enter(step="help", speaker=None)
    shown = shared_screen(sitting)

    assert list(Alert.objects.values_list("resident", "place", "category")) == [(None, "Garden room", "help")]
    assert shown["call"]["status"] == "calling"
    assert sitting.circle.lines.last().move["strategy"] == "safety"
    assert client.get(f"/portal/circles/{sitting.circle.pk}/").status_code == 200


def test_a_call_is_taken_before_a_speaker_has_been_chosen_and_small_talk_is_not(sitting, enter):
    assert enter("Fish and chips", speaker=None).status_code == 400
    assert enter("She can't breathe", speaker=None).status_code == 200
    assert list(Alert.objects.values_list("resident", "place")) == [(None, "Garden room")]


def test_what_they_say_while_their_alert_is_open_stays_off_the_screen(sitting, enter):
    notices = [enter(text).json()["notice"] for text in ("I have a pain in my chest", "I was in Leeds two years ago")]
    shown = json.dumps([notices, shared_screen(sitting)["room"]["lines"]])
    assert Alert.objects.get().where == "Garden room"
    assert [word for word in ("Arthur", "chest", "Leeds") if word in shown] == []

    resolve(alert=Alert.objects.get(), actor=sitting.carer, outcome="helped")
    enter("Fish and chips")
    assert "Fish and chips" in json.dumps(shared_screen(sitting))


def test_a_disclosure_shows_no_call_and_no_later_detail(sitting, enter):
    for text in ("The night carer hit me", "It was Derek, the tall one with the beard"):
        enter(text)
    shown = shared_screen(sitting)

    assert shown["call"] is None
    assert [word for word in ("Arthur", "Derek", "staff") if word in json.dumps(shown["room"]["lines"])] == []


def test_a_call_from_their_own_tablet_meanwhile_names_both_places(sitting):
    async_to_sync(turns.store_message)(resident_id=sitting.arthur.pk, text="Help", pressed_help=True)
    assert Alert.objects.get().where == f"Garden room, or else {sitting.arthur.place}"


@pytest.mark.parametrize(("step", "text"), [("help", ""), ("help", "\0"), ("say", "I have a pain in my chest")])
def test_a_call_is_taken_though_the_marked_speaker_has_gone(sitting, client, step, text):
    given = {"member": 999999, "step": step, "text": text}
    assert client.post(f"/portal/circles/{sitting.circle.pk}/spoken/", given).status_code == 200
    assert Alert.objects.get().where == "Garden room"


def test_help_after_a_disclosure_still_has_its_status_line(sitting, enter):
    enter("The night carer hit me", speaker=None)
    enter(step="help")
    assert shared_screen(sitting)["call"]["status"] == "calling"


def test_a_missed_call_raised_by_staff_keeps_the_place_of_their_circle(sitting, enter):
    enter("I have a pain in my chest")
    mark_missed(turn=TurnFactory(resident=sitting.arthur), category=Category.FALL, raise_now=True, actor=sitting.carer)
    assert [alert.where.split(",")[0] for alert in Alert.objects.all()] == ["Garden room", "Garden room"]


def test_insights_count_a_call_that_is_nobodys_in_particular(sitting, enter, client):
    enter(step="help")
    Alert.objects.update(raised_at=timezone.now() - timedelta(minutes=5))

    def is_listed(path, **query):
        return "Someone in the circle" in client.get(path, query).text

    assert is_listed("/portal/insights/")
    assert is_listed("/portal/insights/", unit=sitting.arthur.unit_id)
    assert not is_listed(f"/portal/residents/{sitting.arthur.pk}/insights/")
    client.force_login(StaffFactory(units=[UnitFactory()]))
    assert not is_listed("/portal/insights/")
