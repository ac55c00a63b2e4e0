"""Ways to use the resident's page, and to stand between it and the server."""

import json
import time

from playwright.sync_api import expect

from tests.live import PATIENCE

QUIET = {"chat_on": True, "call": None, "check": False}
# Headless Chromium has no voices. These start speaking and finish only when told.
VOICES = """
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => [
  {name: "In the cloud", lang: "en-GB", localService: false},
  {name: "On the device", lang: "en-GB", localService: true},
];
speechSynthesis.speak = (line) => { window.line = line; spoken.push([line.text, line.voice.name, line.rate]); };
speechSynthesis.cancel = () => spoken.push(["cut off"]);
"""
PROFILE = {"read_aloud": True, "voice": "female", "speech_speed": 0.7, "text_size": "large", "wait_seconds": 4}


def spoken(page, count):
    until(page, lambda: page.evaluate("spoken.length") >= count)
    return page.evaluate("spoken")


def say(page, text):
    page.get_by_label("Your message to Clara").fill(text)
    page.get_by_role("button", name="Send").click()


def help_button(page):
    return page.get_by_role("button", name="Help", exact=True)


def lines(page, speaker=None):
    return page.locator(f".line-{speaker} .words" if speaker else ".words")


def status(page):
    return page.locator("#status")


def stored_in_browser(page):
    return page.evaluate("JSON.stringify([{...localStorage}, {...sessionStorage}])")


def until(page, condition):
    """Waits through the page, because Playwright runs socket handlers only while it is being called."""
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "waited too long"
        page.wait_for_timeout(25)


class Link:
    """The network to the real server. Either direction can fall silent with the socket left open."""

    def __init__(self, page):
        self.outward = self.inward = True
        page.route_web_socket("**/ws/chat/", self._open)

    def _open(self, socket):
        server = socket.connect_to_server()
        socket.on_message(lambda frame: server.send(frame) if self.outward else None)
        server.on_message(lambda frame: socket.send(frame) if self.inward else None)


class ScriptedServer:
    """Answers only sync and ping, so that a test decides what else arrives, and when."""

    def __init__(self, page, **state):
        self.page = page
        self.state = {"type": "state", "greeting": None, "turns": [], "suggestions": ["Hello"], **QUIET, **state}
        self.sockets, self.heard = [], []
        page.route_web_socket("**/ws/chat/", self._open)
        page.goto("/chat/")
        expect(page.locator("#transcript")).to_have_attribute("aria-live", "polite")

    def send(self, **frame):
        self.sockets[-1].send(json.dumps(frame))

    def reply(self, to, *chunks, wait=0, gap=0, **fields):
        paced = [{"text": text, "delay_ms": gap if index else 0} for index, text in enumerate(chunks)]
        pacing = {"initial_delay_ms": wait, "chunks": paced}
        frame = {"to": to, "text": " ".join(chunks), "urgent": False, "notice": None, "suggestions": [], **fields}
        self.send(type="reply", pacing=pacing, **frame)

    def wait_to_hear(self, count):
        until(self.page, lambda: len(self.heard) >= count)
        return self.heard[count - 1]

    def _open(self, socket):
        self.sockets.append(socket)
        socket.on_message(lambda text: self._hear(json.loads(text)))

    def _hear(self, frame):
        if frame["type"] == "sync":
            self.send(**self.state)
        elif frame["type"] == "ping":
            self.send(type="pong")
        else:
            self.heard.append(frame)
