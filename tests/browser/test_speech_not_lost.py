"""Speech that could be lost: while the server is failing, and while Clara is speaking."""

import pytest
from playwright.sync_api import expect

from companion.models import Alert
from companion.voice import availability, listening
from tests.browser.resident_page import PROFILE, VOICES, ScriptedServer, lines, say, spoken, until
from tests.factories import ResidentFactory

pytestmark = pytest.mark.slow

# Silent, but for a second of sound at each shout().
MICROPHONE = """
navigator.mediaDevices.enumerateDevices = async () => [{kind: "audioinput"}];
navigator.mediaDevices.getUserMedia = async () => {
  const context = new AudioContext();
  const microphone = context.createMediaStreamDestination();
  window.shout = () => {
    const tone = new OscillatorNode(context);
    tone.connect(microphone);
    tone.start();
    tone.stop(context.currentTime + 1);
  };
  return microphone.stream;
};
"""


def test_clara_does_not_claim_to_listen_and_what_was_said_is_heard_afterwards(tablet_of):
    page = tablet_of(ResidentFactory(), service_workers="block")
    page.add_init_script(MICROPHONE)
    page.route("**/voice/", lambda route: route.fulfill(json={"listening": True, "speaking": False}))
    page.route("**/voice/hear/*", lambda route: route.fulfill(status=500, json={"message": "Broken"}))
    server = ScriptedServer(page, voice=PROFILE)
    page.get_by_role("button", name="Talk", exact=True).click()
    expect(page.get_by_role("button", name="Listening")).to_be_visible()
    page.evaluate("shout()")
    expect(page.locator("#hearing")).to_contain_text("I cannot hear you just now")
    expect(page.locator("#talk")).to_be_hidden()

    page.route("**/voice/hear/*", lambda route: route.fulfill(json={"text": "I have fallen", "stored": True}))
    until(page, lambda: server.heard[-1]["type"] == "message")
    assert server.heard[-1]["text"] == "I have fallen"
    assert server.heard[-1]["age_ms"] >= 5000
    expect(page.get_by_role("button", name="Talk", exact=True)).to_be_visible()


def test_a_shout_during_a_story_calls_and_claras_own_voice_does_not(tablet_of, monkeypatch):
    transcripts = []

    async def transcribe(recording, resident_id):
        return transcripts.pop()

    monkeypatch.setattr(availability, "why_not_listening", lambda: None)
    monkeypatch.setattr(listening, "transcribe", transcribe)
    page = tablet_of(ResidentFactory(hands_free=True, read_aloud=True), service_workers="block")
    page.add_init_script(VOICES + MICROPHONE)
    page.route("**/voice/", lambda route: route.fulfill(json={"listening": True, "speaking": False}))
    page.goto("/chat/")
    expect(page.get_by_role("button", name="Listening")).to_be_visible()
    say(page, "Tell me a story")
    echo = spoken(page, 1)[0][0]

    for heard, stored in [(echo, False), (f"{echo} Chest pain!", True)]:
        transcripts.append(heard)
        with page.expect_response("**/voice/hear/*") as answer:
            page.evaluate("shout()")
        assert (bool(answer.value.json()["text"]), answer.value.json()["stored"]) == (stored, stored)
    expect(lines(page, "resident")).to_contain_text(["Tell me a story", "Chest pain!"])
    assert Alert.objects.get().category == "chest"
