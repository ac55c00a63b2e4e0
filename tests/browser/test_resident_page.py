"""The resident's page against the real server."""

import pytest
from playwright.sync_api import expect

from companion.devices.actions import make_pairing_code, revoke_device
from companion.models import Alert, Turn
from tests.browser.resident_page import Link, help_button, lines, say, status, stored_in_browser, until
from tests.factories import ResidentFactory, StaffFactory

MARKUP = '<img src=x onerror="document.title=1"> <b>roses</b> & {{ tea }}'


@pytest.fixture
def resident(site):
    return ResidentFactory()


@pytest.fixture
def page(tablet_of, resident):
    return tablet_of(resident)


def open_chat(page):
    page.goto("/chat/")
    expect(lines(page, "clara")).to_contain_text("AI companion")


def said():
    return list(Turn.objects.filter(speaker="resident").order_by("pk").values_list("text", flat=True))


def test_a_message_gets_its_whole_reply_and_a_reload_restores_both(page):
    open_chat(page)
    say(page, "I used to keep chickens")
    expect(lines(page, "clara")).to_have_count(2)
    reply = Turn.objects.get(speaker="clara").text
    expect(lines(page).last).to_have_text(reply, use_inner_text=True)
    assert "chickens" not in stored_in_browser(page)

    page.reload()
    expect(lines(page)).to_have_text(["I used to keep chickens", reply])


def test_a_tap_reply_is_said(page):
    open_chat(page)
    page.get_by_role("button", name="Tell me a story").click()
    until(page, lambda: said() == ["Tell me a story"])
    expect(page.get_by_text("Clara is thinking")).to_be_visible()


def test_text_stays_text(tablet_of, site):
    page = tablet_of(ResidentFactory(preferred_name="<i>Peg</i>"))
    open_chat(page)
    say(page, MARKUP)
    expect(lines(page, "resident")).to_have_text(MARKUP)
    until(page, lambda: said() == [MARKUP])
    page.reload()
    expect(lines(page, "resident")).to_have_text(MARKUP)
    expect(page.get_by_role("heading", name="Welcome, <i>Peg</i>")).to_be_visible()
    expect(page.locator("#transcript :is(img, b, i)")).to_have_count(0)


def test_one_press_of_help_raises_an_alert(page, resident):
    open_chat(page)
    help_button(page).dblclick()
    expect(lines(page, "clara")).to_have_count(2)
    expect(status(page)).to_be_visible()
    assert Alert.objects.get(resident=resident).category == "help"
    assert said() == ["Help"]


def test_a_call_for_help_after_a_held_key_gets_through(page, resident):
    open_chat(page)
    say(page, "é" * 70_000 + " I have fallen")
    until(page, Alert.objects.filter(resident=resident, category="fall").exists)


def test_offline_says_to_use_the_bell_then_sends_help_first(page):
    link = Link(page)
    open_chat(page)
    link.outward = link.inward = False
    say(page, "Are you there?")
    help_button(page).click()
    expect(status(page)).to_have_text("I have not reached anyone. Please press your call bell or call out.")
    assert said() == []

    link.outward = link.inward = True
    page.reload()
    until(page, lambda: len(said()) == 2)
    assert said() == ["Help", "Are you there?"]
    expect(lines(page, "resident")).to_have_count(2)
    expect(status(page)).not_to_contain_text("not reached")


def test_a_message_whose_receipt_was_lost_is_stored_and_shown_once(page):
    link = Link(page)
    open_chat(page)
    link.inward = False
    say(page, "I like the garden")
    expect(status(page)).to_contain_text("call bell")
    assert "garden" in stored_in_browser(page)

    link.inward = True
    expect(lines(page, "clara")).to_have_count(2)
    expect(status(page)).to_be_hidden()
    expect(lines(page, "resident")).to_have_text(["I like the garden"])
    assert said() == ["I like the garden"]
    assert "garden" not in stored_in_browser(page)


def test_unsent_words_are_never_sent_for_the_next_resident(page):
    link = Link(page)
    open_chat(page)
    link.outward = False
    say(page, "My own private words")
    page.goto("/healthz")

    link.outward = True
    code = make_pairing_code(resident=ResidentFactory(first_name="Arthur"), actor=StaffFactory())
    page.goto(f"/pair/?code={code}")
    page.get_by_role("button", name="Pair").click()
    expect(lines(page)).to_contain_text(["Hello, Arthur"])
    assert "private" not in stored_in_browser(page)
    assert said() == []


def test_a_revoked_tablet_says_to_use_the_bell(page, resident, site):
    open_chat(page)
    site.run(revoke_device, device=resident.devices.get(), actor=StaffFactory())
    expect(page.get_by_role("heading", level=1)).to_contain_text("call bell")
    assert page.url.endswith("/pair/")


def test_a_wrong_pairing_code_is_kept_and_explained(new_page):
    page = new_page("tablet")
    page.goto("/chat/")
    page.get_by_label("Pairing code").fill("WRONG-CODE")
    page.get_by_role("button", name="Pair").click()
    expect(page.get_by_role("alert")).to_contain_text("wrong, used or out of date")
    expect(page.get_by_label("Pairing code")).to_have_value("WRONG-CODE")


def test_a_page_whose_script_fails_says_to_use_the_bell(page):
    page.route("**/connection.js", lambda route: route.abort())
    page.goto("/chat/")
    expect(page.get_by_text("press your call bell or call out")).to_be_visible()
