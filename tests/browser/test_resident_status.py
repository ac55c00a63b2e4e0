"""The status line is true at every moment, and what waits in the outbox knows how long it has waited."""

from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.resident_page import PROFILE, QUIET, VOICES, ScriptedServer, help_button, say, spoken, status, until
from tests.factories import ResidentFactory

pytestmark = pytest.mark.slow

COMING = {"status": "coming", "text": "Sam is coming."}
MINUTE = 60_000


@pytest.fixture
def page(tablet_of):
    page = tablet_of(ResidentFactory(), service_workers="block")
    page.clock.install()
    return page


def test_an_old_status_is_not_shown_again_until_the_server_says_it(page):
    page.add_init_script(VOICES)
    server = ScriptedServer(page, call=COMING, voice=PROFILE)
    server.state = {"type": "pong"}
    server.sockets[-1].close()
    expect(status(page)).to_contain_text("I cannot reach anyone")
    server.send(type="pong")
    server.reply("a", "This frame came after the pong.", urgent=True)
    expect(page.get_by_text("after the pong")).to_be_visible()
    expect(status(page)).to_contain_text("I cannot reach anyone")
    assert spoken(page, 1)[0][0] == "I cannot reach anyone just now."


def test_someone_waiting_for_tea_is_not_told_to_call_out_when_the_link_drops(page):
    server = ScriptedServer(page, call={**COMING, "urgent": False})
    server.state = {"type": "pong"}
    server.sockets[-1].close()
    expect(status(page)).to_have_text("I cannot reach anyone just now. If you need someone, press your call bell.")


def test_an_ordinary_stuck_message_is_not_taken_for_a_call(page):
    server = ScriptedServer(page)
    say(page, "Tea")
    expect(status(page)).to_contain_text("has not gone through")
    expect(status(page)).not_to_contain_text("call out")
    server.send(type="status", **{**QUIET, "call": COMING})
    expect(status(page)).to_have_text("Sam is coming.")


def test_the_bell_is_not_mentioned_to_someone_who_cannot_use_it_even_after_a_reload(page):
    server = ScriptedServer(page, bell=False)
    help_button(page).click()
    expect(status(page)).to_have_text("I am calling someone now.")
    server.state = {"type": "pong"}
    page.reload()
    expect(status(page)).to_have_text("I have not reached anyone. Please call out.")


@pytest.mark.parametrize("change", [timedelta(hours=-3), timedelta(hours=3)])
def test_the_age_of_a_message_survives_a_changed_clock_and_a_reload(page, change):
    server = ScriptedServer(page)
    say(page, "Are you there?")
    assert "age_ms" not in server.wait_to_hear(1)
    page.clock.fast_forward(10 * MINUTE)
    page.clock.set_system_time(datetime.now().astimezone() + change)
    page.reload()
    server.heard.clear()
    until(page, lambda: server.heard)
    assert 10 * MINUTE <= server.heard[0]["age_ms"] < 12 * MINUTE


def test_time_for_which_the_page_was_closed_counts(page):
    server = ScriptedServer(page)
    help_button(page).click()
    server.wait_to_hear(1)
    page.goto("/healthz")
    server.heard.clear()
    page.clock.set_system_time(datetime.now().astimezone() + timedelta(minutes=30))
    page.goto("/chat/")
    assert 28 * MINUTE <= server.wait_to_hear(1)["age_ms"] < 32 * MINUTE
