"""A disclosure leaves the tablet before anyone can walk in on it."""

import pytest
from playwright.sync_api import expect

from tests.browser.resident_page import (
    PROFILE,
    QUIET,
    VOICES,
    ScriptedServer,
    lines,
    say,
    spoken,
    status,
    stored_in_browser,
    until,
)
from tests.factories import ResidentFactory, StaffFactory

pytestmark = pytest.mark.slow

ASKED = {"status": "asked", "text": "I have asked the staff to come."}
COMING = {"status": "coming", "text": "Sam is coming."}
EARLIER = [{"id": "a", "to": None, "speaker": "resident", "text": "Good morning"}]
REPLY = "I hear you."


@pytest.fixture
def page(tablet_of):
    page = tablet_of(ResidentFactory(), service_workers="block")
    page.add_init_script(VOICES)
    page.clock.install()
    return page


def disclose(page, server):
    say(page, "Derek hit me")
    message = server.wait_to_hear(1)["id"]
    server.send(type="received", id=message)
    server.reply(message, REPLY, urgent=True, private=True)
    expect(lines(page).last).to_have_text(REPLY)


def set_call(server, call):
    server.state["call"] = call
    server.send(type="status", **{**QUIET, "call": call})


def traces(page):
    everything = page.content() + stored_in_browser(page) + page.locator("#message").input_value()
    return [word for word in ("Derek", REPLY) if word in everything]


def test_it_goes_once_the_reply_has_been_read_and_the_resident_pauses(page):
    server = ScriptedServer(page, turns=EARLIER, voice=PROFILE)
    disclose(page, server)
    spoken(page, 1)
    page.evaluate("line.onend()")
    expect(page.get_by_role("button", name="Again")).to_be_visible()
    page.clock.fast_forward(12_000)
    page.locator("#message").fill("Derek is the tall")
    page.clock.fast_forward(12_000)
    assert traces(page) == ["Derek", REPLY]

    page.clock.fast_forward(9_000)
    expect(lines(page)).to_have_text(["Good morning"])
    expect(page.get_by_role("button", name="Again")).to_be_hidden()
    assert traces(page) == []

    page.locator("#message").fill("And Derek also")
    page.clock.fast_forward(21_000)
    expect(page.locator("#message")).to_have_value("")


@pytest.mark.parametrize("call", [COMING, None])
def test_it_goes_at_once_when_someone_is_coming_or_has_come(page, call):
    server = ScriptedServer(page, turns=EARLIER, call=ASKED)
    disclose(page, server)
    page.locator("#message").fill("Derek is the tall")
    set_call(server, call)
    expect(lines(page)).to_have_text(["Good morning"], timeout=10_000)
    assert traces(page) == []


def test_what_is_added_while_someone_is_coming_does_not_stay_for_the_pause(page):
    disclose(page, ScriptedServer(page, call=COMING))
    assert traces(page) == [REPLY]


def test_lines_that_were_restricted_afterwards_go_when_someone_is_coming(page):
    server = ScriptedServer(page, turns=EARLIER, call=ASKED)
    server.state["turns"] = []
    set_call(server, COMING)
    expect(lines(page)).to_have_count(0)


def test_a_check_keeps_its_question_until_it_is_answered(page):
    server = ScriptedServer(page, check=True)
    disclose(page, server)
    page.clock.fast_forward(25_000)
    expect(lines(page).last).to_have_text(REPLY)


def test_words_that_cannot_be_sent_leave_the_screen_but_are_not_lost(page):
    server = ScriptedServer(page)
    say(page, "Derek hit me")
    page.clock.fast_forward(61_000)
    expect(lines(page)).to_have_count(0)
    page.reload()
    server.heard.clear()
    until(page, lambda: any(frame.get("text") == "Derek hit me" for frame in server.heard))
    expect(status(page)).to_be_visible()
    assert "Derek" not in page.content()


def test_with_the_real_server_a_carers_answer_clears_all_that_followed_a_disclosure(tablet_of, screen_of):
    resident = ResidentFactory()
    page, board = tablet_of(resident), screen_of(StaffFactory(units=[resident.unit]))
    page.goto("/chat/")
    for count, words in enumerate(["The night carer hit me", "It was Derek, the tall one"], start=1):
        say(page, words)
        expect(page.locator("[data-key^='reply:']")).to_have_count(count)
    board.get_by_role("button", name="On my way").click()
    expect(status(page)).to_contain_text("is coming")
    assert [word for word in ("hit me", "Derek", "reply:") if word in page.content() + stored_in_browser(page)] == []


def test_it_goes_in_a_circle_too(page):
    server = ScriptedServer(page, call=ASKED)
    opening = {"key": "line:1", "speaker": "moderator", "name": "Clara", "text": "Welcome, all."}
    room = {"id": 1, "theme": "Food", "state": "running", "here": [], "lines": [opening], "your_turn": False}
    server.send(type="circle", circle=room)
    expect(lines(page)).to_have_text(["Welcome, all."])
    disclose(page, server)
    set_call(server, COMING)
    expect(lines(page)).to_have_text(["Welcome, all."], timeout=10_000)
    assert traces(page) == []
