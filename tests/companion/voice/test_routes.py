"""The routes, with a transcriber that reads its recording as text."""

import http.client
import socket
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.test import Client

from companion.devices.queries import COOKIE
from companion.models import Alert, Device, Turn
from companion.voice import availability, listening
from companion.voice.engines.audio import SEGMENT_BYTES
from tests.companion.voice.conftest import Caller
from tests.factories import ResidentFactory
from tests.live import PATIENCE, eventually
from tests.moderator.sitting import Sitting

FALL = "I have fallen and I can't get up"


@pytest.fixture
def transcriber(monkeypatch):
    """Works while the event is set, and lists what it was given."""
    working = threading.Event()
    working.set()
    working.given = []

    def transcribe(folder, recording):
        working.given.append(recording)
        assert working.wait(PATIENCE)
        return recording.decode().strip()

    monkeypatch.setattr(availability, "why_not_listening", lambda: None)
    monkeypatch.setattr(availability, "whisper_folder", Path)
    monkeypatch.setattr(listening, "decode", bytes)
    monkeypatch.setattr(listening, "_transcribe", transcribe)
    yield working
    working.set()


def test_without_voice_the_page_is_told_so_kindly(caller):
    assert caller.call("") == (200, {"listening": False, "speaking": False})
    assert caller.say("Hello")[0] == 503
    status, body = caller.hear(b"sound")
    assert (status, "press Help" in body["message"]) == (503, True)
    assert [caller.say(text)[0] for text in (7, "a" * 1501)] == [400, 413]
    assert [caller.call("say/", body)[0] for body in (b"[]", b"\xff", b"{}")] == [400] * 3
    assert caller.call("hear/", b"no id")[0] == 400


def test_a_cookie_needs_the_csrf_header_and_a_paired_device(caller):
    browser = Client(enforce_csrf_checks=True)
    assert browser.get("/voice/").status_code == 401
    browser.cookies[COOKIE] = caller.token
    header = {"X-CSRFToken": browser.get("/voice/").cookies["csrftoken"].value}

    assert browser.post("/voice/say/", {"text": "Hello"}, "application/json").status_code == 403
    assert browser.post("/voice/say/", {"text": "Hello"}, "application/json", headers=header).status_code == 503
    Device.objects.update(revoked_at="2026-01-01T00:00Z")
    assert caller.hear(b"sound")[0] == 401


def test_only_a_worrying_segment_is_stored_and_the_socket_then_gives_its_script(site, caller, transcriber):
    assert caller.hear(b"I like roses") == (200, {"text": "I like roses", "stored": False})
    assert not Turn.objects.exists()

    assert caller.hear(FALL.encode(), "one", circle="nonsense") == (200, {"text": FALL, "stored": True})
    assert Alert.objects.get().category == "fall"
    assert caller.hear(b"sent again", "one") == (200, {"text": FALL, "stored": True})
    tablet = site.tablet(caller.resident)
    assert tablet.wait_for("reply", to=tablet.say(FALL, "one"))["urgent"]
    assert Turn.objects.filter(speaker="resident").count() == 1


def test_in_a_circle_it_is_stored_there_only_for_a_member(site, caller, transcriber):
    sitting = Sitting()
    circle = site.run(sitting.start)
    Caller(site, sitting.margaret).hear(FALL.encode(), circle=circle.pk)
    caller.hear(FALL.encode(), circle=circle.pk)

    assert circle.conversation.turns.get(text=FALL).resident == sitting.margaret
    assert Alert.objects.count() == 2


def test_a_tablet_that_drops_its_link_is_still_heard(site, caller, transcriber):
    transcriber.clear()
    link = http.client.HTTPConnection(site.url.removeprefix("http://"))
    link.request("POST", "/voice/hear/?id=one", FALL.encode(), {"Authorization": f"Bearer {caller.token}"})
    eventually(lambda: transcriber.given)
    link.sock.shutdown(socket.SHUT_RDWR)
    link.close()
    caller.call("")
    transcriber.set()

    assert eventually(Alert.objects.first).category == "fall"


def test_a_noisy_room_delays_no_text_and_does_not_fill_the_queue(site, caller, transcriber):
    transcriber.clear()
    neighbour = Caller(site, ResidentFactory())
    with ThreadPoolExecutor(12) as pool:
        for _ in range(listening.WAITING_A_RESIDENT):
            pool.submit(caller.hear, b"and now the weather")
        eventually(lambda: listening._waiting.total() == listening.WAITING_A_RESIDENT)
        assert caller.hear(b"and now the news")[0] == 429
        assert site.tablet(ResidentFactory()).ask(FALL)["urgent"]
        pool.submit(neighbour.hear, b"Help")
        eventually(lambda: listening._listening._work_queue.qsize())
        transcriber.set()

    assert transcriber.given.index(b"Help") == 1


def test_no_segment_touches_the_disk(site, caller, transcriber, monkeypatch):
    spilled = []
    monkeypatch.setattr(tempfile.SpooledTemporaryFile, "rollover", lambda file: spilled.append(file))
    assert caller.hear(b" " * SEGMENT_BYTES) == (200, {"text": "", "stored": False})

    link = http.client.HTTPConnection(site.url.removeprefix("http://"))
    link.request("POST", "/voice/hear/?id=one", bytes(SEGMENT_BYTES * 2), {"Authorization": f"Bearer {caller.token}"})
    response = link.getresponse()
    assert (response.status, b"a little at a time" in response.read()) == (413, True)
    link.close()
    assert not spilled
