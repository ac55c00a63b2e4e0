"""A call from a circle sends staff to the right place and person, and the room is not told whose it is."""

import json

import pytest
from asgiref.sync import async_to_sync
from django.utils import timezone

from companion.alerts.actions import resolve
from companion.chat import turns
from companion.models import Alert
from moderator.actions import start_circle
from moderator.jobs import take_turn
from moderator.queries import call_from, room_of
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
