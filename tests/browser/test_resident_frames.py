"""What the resident's page makes of each frame, in orders that a real server seldom produces."""

import pytest
from playwright.sync_api import expect

from tests.browser.resident_page import QUIET, ScriptedServer, help_button, lines, say, status, stored_in_browser, until
from tests.factories import ResidentFactory

pytestmark = pytest.mark.slow

AN_HOUR = 3_600_000
COMING = {"status": "coming", "text": "Sam is coming."}


@pytest.fixture
def page(tablet_of):
    return tablet_of(ResidentFactory(), has_touch=True)


def test_a_paced_reply_is_shown_once_after_its_notice(page):
    server = ScriptedServer(page)
    for _ in range(2):
        server.reply("a", "First.", "Second.", wait=100, gap=100, notice="I am an AI.", suggestions=["Go on"])
    expect(page.get_by_role("button", name="Go on")).to_be_visible()
    expect(page.locator(".words p")).to_have_text(["I am an AI.", "First.", "Second."])


def test_an_urgent_reply_completes_a_half_shown_one_and_drops_the_rest(page):
    server = ScriptedServer(page)
    server.reply("a", "Begun.", "Finished.", gap=AN_HOUR)
    server.reply("b", "All is well.", wait=AN_HOUR)
    expect(page.locator(".words p")).to_have_text(["Begun."])
    server.reply("c", "I am calling someone.", wait=AN_HOUR, urgent=True)
    expect(page.locator(".words p")).to_have_text(["Begun.", "Finished.", "I am calling someone."])
    expect(page.get_by_text("Clara is thinking")).to_be_hidden()


def test_a_check_is_answered_with_one_tap(page):
    server = ScriptedServer(page, check=True)
    expect(page.get_by_role("button", name="Hello")).to_be_hidden()
    page.get_by_role("button", name="Yes").tap()
    assert server.wait_to_hear(1)["text"] == "Yes"


def test_help_works_where_chat_is_off(page):
    server = ScriptedServer(page, chat_on=False)
    expect(page.get_by_role("button")).to_have_text(["Help"])
    expect(page.get_by_role("textbox")).to_be_hidden()
    help_button(page).tap()
    assert server.wait_to_hear(1)["type"] == "help"


def test_a_finger_that_rests_on_help_calls(page):
    server = ScriptedServer(page)
    box = help_button(page).bounding_box()
    touch = {"type": "touchStart", "touchPoints": [{"x": box["x"] + 30, "y": box["y"] + 30}]}
    page.context.new_cdp_session(page).send("Input.dispatchTouchEvent", touch)
    assert server.wait_to_hear(1)["type"] == "help"


def test_help_with_no_receipt_is_admitted_and_sent_again(page):
    page.clock.install()
    server = ScriptedServer(page)
    help_button(page).tap()
    expect(status(page)).to_contain_text("I am calling someone")
    page.clock.run_for(4000)
    expect(status(page)).to_contain_text("I have not reached anyone")
    again = server.wait_to_hear(2)
    assert (again["id"], again["age_ms"] >= 4000) == (server.heard[0]["id"], True)

    server.send(type="received", id=server.heard[0]["id"])
    server.send(type="status", **{**QUIET, "call": COMING})
    expect(status(page)).to_have_text("Sam is coming.")


def test_a_silent_link_is_noticed_with_nothing_sent(page):
    page.clock.install()
    page.route_web_socket("**/ws/chat/", lambda socket: socket.on_message(lambda frame: None))
    page.goto("/chat/")
    page.clock.run_for(10_000)
    expect(status(page)).to_contain_text("I cannot reach anyone")


def test_a_refusal_is_said_softly_and_not_sent_again(page):
    server = ScriptedServer(page)
    say(page, "Far too much")
    server.send(type="error", id=server.wait_to_hear(1)["id"], message="Let us pause a moment.")
    expect(lines(page, "clara")).to_have_text(["Let us pause a moment."])
    expect(status(page)).to_be_hidden()
    assert "Far too much" not in stored_in_browser(page)


def test_a_quiet_screen_drops_what_the_server_would_not_restore(page):
    page.clock.install()
    server = ScriptedServer(page)
    say(page, "A private disclosure")
    server.send(type="received", id=server.wait_to_hear(1)["id"])
    until(page, lambda: "private" not in stored_in_browser(page))
    page.clock.fast_forward("05:01")
    expect(lines(page)).to_have_count(0)


def test_it_works_without_storage_or_random_uuid(page):
    page.add_init_script(
        "delete Crypto.prototype.randomUUID;"
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('forbidden'); }});"
    )
    server = ScriptedServer(page)
    help_button(page).tap()
    assert len(server.wait_to_hear(1)["id"]) == 36
