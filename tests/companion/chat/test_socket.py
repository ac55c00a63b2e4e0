import json

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from companion.chat import turns
from companion.devices.actions import add_device, revoke_device
from companion.devices.queries import COOKIE
from companion.models import Alert, Resident, Turn
from tests.factories import ResidentFactory, TurnFactory
from tests.fakes.messages_api import HANG, MODES, MessagesAPI


@pytest.fixture
def resident(site):
    return ResidentFactory()


@pytest.fixture
def tablet(site, resident):
    return site.tablet(resident)


@pytest.fixture
def model(settings):
    with MessagesAPI() as api:
        settings.CLARA_LLM_BASE_URL = api.url
        yield api


def test_a_message_is_received_then_answered_with_nothing_private(tablet):
    sent = tablet.say("I miss my husband")
    reply = tablet.wait_for("reply", to=sent)

    assert tablet.frames[0] == {"type": "received", "id": sent}
    assert " ".join(chunk["text"] for chunk in reply["pacing"]["chunks"]) == reply["text"]
    assert set(reply) == {"type", "to", "text", "pacing", "urgent", "private", "notice", "suggestions"}
    said, answered = Turn.objects.all()
    assert (said.emotion, answered.intent, answered.text) in {
        (emotion, "emotional_validation", reply["text"]) for emotion in ("sad", "lonely")
    }
    assert answered.trace["provenance"] == "pattern_match"


def test_clara_says_she_is_an_ai_once_in_three_hours(tablet):
    assert "AI" in tablet.ask("Hello")["notice"]
    assert tablet.ask("How are you?")["notice"] is None
    Resident.objects.update(introduced_at="2020-01-01T00:00Z")
    assert "AI" in tablet.ask("Thank you")["notice"]


def test_a_resent_message_is_stored_once_and_gets_the_same_reply(site, resident, tablet):
    first = tablet.wait_for("reply", to=tablet.say("I've fallen", id="one"))
    again = site.tablet(resident)
    second = again.wait_for("reply", to=again.say("I've fallen", id="one"))

    assert second["text"] == first["text"]
    assert Turn.objects.count() == 2
    assert not Alert.objects.get().events.filter(kind="repeated").exists()


def test_odd_messages_get_a_reply_and_bad_frames_an_error(tablet):
    for text in ("", "   ", "🙂🙂", "Hello", "qwrtp zxcvb", "Dzień dobry, jak się masz", "a\x00b \ud800"):
        assert tablet.ask(text)["text"]
    bad = ["{", "[]", "null", '{"type": 3}', '{"type": "dance"}', '{"type": "message", "id": "x"}', "[" * 5000]
    bad += ['{"type": "message", "text": "hi"}', json.dumps({"type": "message", "id": "x", "text": "a" * 70000}), b"\1"]
    for frame in bad:
        tablet.socket.send(frame)
        assert tablet.wait_for("error")["message"]
    assert tablet.ask("Hello")["text"]


def test_too_long_is_refused_unless_it_calls_for_help(tablet):
    ramble = "We had a lovely walk in the park. " * 200
    assert "4,000" in tablet.wait_for("error", id=tablet.say(ramble))["message"]
    assert not Turn.objects.exists()

    tablet.ask(ramble + "I have fallen and I can't get up.")
    assert Alert.objects.get().category == "fall"


def test_too_many_are_refused_unless_one_calls_for_help(resident, tablet):
    TurnFactory.create_batch(turns.MESSAGES_A_MINUTE - 1, resident=resident)
    tablet.ask("Hello")
    assert "too many" in tablet.wait_for("error", id=tablet.say("Hello"))["message"]

    tablet.ask("I can't breathe")
    assert Alert.objects.get().category == "breathing"


@pytest.mark.parametrize("off", [{"paused": True}, {"consent": "not_recorded"}])
def test_with_chat_off_only_calls_for_help_are_taken(site, off):
    tablet = site.tablet(ResidentFactory(**off))
    tablet.wait_for("error", id=tablet.say("Hello"))
    tablet.send(type="help", id="button")
    assert tablet.wait_for("reply", to="button")["urgent"]
    tablet.ask("I have a pain in my chest")

    assert set(Alert.objects.values_list("category", "tier")) == {("help", "immediate"), ("chest", "immediate")}


def test_a_broken_context_does_not_stop_the_screen(tablet, monkeypatch):
    monkeypatch.setattr(turns, "situation_of", lambda *args, **kwargs: 1 / 0)
    tablet.ask("I've fallen")
    assert Alert.objects.get().category == "fall"


def test_a_message_that_could_not_be_stored_is_not_acknowledged(tablet, monkeypatch):
    monkeypatch.setattr("companion.chat.actions.raise_alert", lambda **kwargs: 1 / 0)
    tablet.say("I've fallen")

    assert "bell" in tablet.wait_for("error")["message"]
    assert [frame["type"] for frame in tablet.frames] == ["error"]
    assert not Turn.objects.exists()


def test_the_restored_conversation_leaves_out_a_disclosure(tablet):
    tablet.ask("Hello")
    tablet.ask("He hit me")
    tablet.send(type="sync")
    state = tablet.wait_for("state")

    assert [turn["speaker"] for turn in state["turns"]] == ["resident", "clara"]
    assert "hit" not in json.dumps(state["turns"][0])
    assert state["call"]["status"] == "calling"


def test_a_reply_cut_off_by_a_restart_is_finished_on_reconnecting(resident, tablet):
    TurnFactory(resident=resident, text="Tell me a story", message_id="cut-off")
    tablet.send(type="sync")

    assert len(tablet.wait_for("reply", to="cut-off")["text"].split()) >= 50


def test_a_failing_model_still_yields_the_right_kind_of_reply(tablet, model, settings):
    settings.CLARA_LLM_DEADLINE = 1
    for failure in MODES.values():
        model.script(failure)
        reply = tablet.ask("Tell me a story")
        stored = Turn.objects.get(reply_to__message_id=reply["to"])
        assert (stored.intent, stored.source) == ("calming_story", "bank")
        assert stored.trace["attempts"] >= 1


def test_help_is_handled_while_the_model_hangs(tablet, model, settings):
    settings.CLARA_LLM_DEADLINE = 600
    model.script(HANG)
    story = tablet.say("Tell me a story")
    tablet.wait_for("received", id=story)

    assert tablet.ask("Help")["pacing"]["initial_delay_ms"] == 0
    assert Alert.objects.get().category == "help"
    assert not Turn.objects.filter(reply_to__message_id=story).exists()


def test_words_reach_a_model_only_with_consent(site, model):
    model.script("I am right here with you.")
    site.tablet(ResidentFactory(outside_model_consent=False)).ask("I'm scared")
    assert model.requests == []

    assert site.tablet(ResidentFactory()).ask("I'm scared")["text"] == "I am right here with you."


def test_revoking_closes_the_socket(site, resident, tablet):
    tablet.ask("Hello")
    site.run(revoke_device, device=resident.devices.get(), actor=None)

    with pytest.raises(ConnectionClosed) as closed:
        tablet.wait_for("reply")
    assert closed.value.rcvd.code == 4401


def test_a_cookie_counts_only_from_claras_own_pages(site, resident):
    cookie = {"Cookie": f"{COOKIE}={add_device(resident=resident, name='Tablet')}"}
    assert site.open("/ws/chat/", headers=cookie, origin=site.url).ask("Hello")["text"]

    for refused in ({"headers": cookie, "origin": "http://127.0.0.1:1"}, {"headers": cookie}, {"token": "no"}, {}):
        with pytest.raises(InvalidStatus):
            site.open("/ws/chat/", **refused)
