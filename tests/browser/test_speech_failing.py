"""The page while the server fails to take speech."""

import pytest
from playwright.sync_api import expect

from tests.browser.resident_page import PROFILE, ScriptedServer, until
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
