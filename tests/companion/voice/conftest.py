import json
import urllib.error
import urllib.request
import uuid

import pytest

from companion.devices.actions import add_device
from tests.factories import ResidentFactory
from tests.live import PATIENCE

_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Caller:
    """A resident's device, calling the real server."""

    def __init__(self, site, resident):
        self.url, self.resident, self.token = site.url, resident, add_device(resident=resident, name="Tablet")

    def call(self, path, body=None):
        request = urllib.request.Request(f"{self.url}/voice/{path}", body, {"Authorization": f"Bearer {self.token}"})
        try:
            response = _direct.open(request, timeout=PATIENCE * 6)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            is_json = response.headers["Content-Type"] == "application/json"
            return response.status, json.load(response) if is_json else response.read()

    def hear(self, recording, id=None, circle=""):
        return self.call(f"hear/?id={id or uuid.uuid4()}&circle={circle}", recording)

    def say(self, text, speaker="Clara"):
        return self.call("say/", json.dumps({"text": text, "speaker": speaker}).encode())


@pytest.fixture
def caller(site):
    return Caller(site, ResidentFactory())
