import asyncio
import json
from dataclasses import replace

import pytest

from companion.core.replies.generation import generate
from companion.core.situation import Exchange
from companion.providers.claude import Claude
from tests.companion.core.checks.test_review import TUESDAY, brief
from tests.fakes.messages_api import MODES, TRUNCATE, MessagesAPI, error

GOOD = "I am here with you."


def ask(api, asked=None, deadline=20, model=None):
    model = model or Claude("", api.url, "fake")
    model.prepare()
    return asyncio.run(generate(asked or brief("reassurance", "I am worried"), model, deadline))


def test_a_cut_off_reply_is_written_again_from_scratch():
    with MessagesAPI(TRUNCATE, GOOD) as api:
        result = ask(api)
    assert (result.text, result.attempts, result.input_tokens) == (GOOD, 2, 100)
    assert result.rejected[0].text not in json.dumps(api.requests[1].body)


@pytest.mark.parametrize("mode", MODES)
def test_a_faulty_service_leaves_the_reply_to_the_bank(mode):
    with MessagesAPI(mode=mode) as api:
        result = ask(api, deadline=0.3 if mode == "hang" else 20)
    assert result.text is None
    assert len(result.rejected) == result.attempts == (1 if mode == "hang" else 3)


def test_a_disclosure_goes_to_no_model():
    asked = brief("reassurance", "Stay with me")
    history = (Exchange(TUESDAY, "He pinched me", restricted=True),)
    with MessagesAPI(GOOD) as api:
        ask(api, replace(asked, situation=replace(asked.situation, history=history)))
    assert "pinched" not in json.dumps(api.requests[0].body)


def test_the_environment_has_no_say(monkeypatch):
    with MessagesAPI(GOOD) as api, MessagesAPI(GOOD) as other:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", other.url)
        for name in ("API_KEY", "AUTH_TOKEN", "PROFILE", "CUSTOM_HEADERS"):
            monkeypatch.setenv(f"ANTHROPIC_{name}", "X-Stray: stray")
        assert ask(api).text == GOOD
    assert not other.requests
    assert "stray" not in str(api.requests[0].headers)


def test_one_model_serves_several_loops_and_learns_that_thinking_cannot_be_set():
    with MessagesAPI(error(400, "thinking cannot be disabled"), GOOD) as api:
        model = Claude("", api.url, "fake")
        assert [ask(api, model=model).text for _ in range(2)] == [GOOD, GOOD]
    assert ["thinking" in request.body for request in api.requests] == [True, False, False]
