"""However a paired tablet is left, it comes back to a Help button that calls for the right person."""

import pytest
from django.db import OperationalError
from playwright.sync_api import expect

from caregivers.records.actions import record_leaving, record_return
from companion.devices.actions import make_pairing_code
from companion.models import Alert, Turn
from tests.browser.axe import violations
from tests.browser.resident_page import Link, help_button, lines, say, status, until
from tests.factories import ResidentFactory, StaffFactory

pytestmark = pytest.mark.slow


@pytest.fixture
def resident(site):
    return ResidentFactory(first_name="Margaret")


@pytest.fixture
def page(tablet_of, resident):
    return tablet_of(resident)


def welcome(page, name="Margaret"):
    return page.get_by_role("heading", name=f"Welcome, {name}")


def enter_code(page, code):
    page.get_by_label("Pairing code").fill(code)
    page.get_by_role("button", name="Pair").click()


def install(page):
    page.goto("/chat/")
    until(page, lambda: page.evaluate("Boolean(navigator.serviceWorker.controller)"))


def test_back_after_pairing_comes_back_to_help(new_page, resident):
    page = new_page("tablet")
    page.goto("/chat/")
    enter_code(page, "WRONG-CODE")
    expect(page.get_by_role("alert")).to_be_visible()
    enter_code(page, make_pairing_code(resident=resident, actor=None))
    expect(welcome(page)).to_be_visible()
    for _ in range(2):
        page.evaluate("window.stayed = true")
        page.go_back(wait_until="commit")
        page.wait_for_function("() => !window.stayed && location.pathname === '/chat/'")
        expect(welcome(page)).to_be_visible()


def test_help_on_the_pairing_page_is_in_the_same_place_and_calls(page, resident):
    page.goto("/chat/")
    expect(lines(page)).to_have_count(1)
    place = help_button(page).bounding_box()
    page.goto("/pair/")
    assert violations(page) == []
    assert help_button(page).bounding_box() == place
    help_button(page).click()
    until(page, Alert.objects.filter(resident=resident).exists)


@pytest.mark.parametrize("path", ["/pair/", "/portal/sign-in/"])
def test_a_tablet_left_on_another_page_goes_back(page, path):
    page.clock.install()
    page.goto(path)
    page.clock.fast_forward(31_000)
    expect(welcome(page)).to_be_visible()


def test_help_comes_back_by_itself_after_hospital(page, resident, site):
    nurse = StaffFactory()
    page.goto("/chat/")
    expect(lines(page)).to_have_count(1)
    site.run(record_leaving, resident=resident, presence="hospital", actor=nurse)
    expect(page.get_by_role("heading", level=1)).to_contain_text("call bell")
    site.run(record_return, resident=resident, actor=nurse)
    expect(welcome(page)).to_be_visible()


def test_a_tab_that_missed_a_new_pairing_does_not_speak_for_the_new_resident(page):
    link = Link(page)
    page.goto("/chat/")
    expect(lines(page)).to_have_count(1)
    link.outward = link.inward = False
    say(page, "My own private words")
    other_tab = page.context.new_page()
    other_tab.goto("/pair/")
    enter_code(other_tab, make_pairing_code(resident=ResidentFactory(first_name="Arthur"), actor=None))
    expect(welcome(other_tab, "Arthur")).to_be_visible()

    link.outward = link.inward = True
    expect(welcome(page, "Arthur")).to_be_visible()
    expect(lines(page)).to_contain_text(["Hello, Arthur"])
    assert not Turn.objects.exists()


def test_after_an_offline_reload_help_is_in_its_place_and_a_press_is_kept(page, resident):
    install(page)
    place = help_button(page).bounding_box()
    manifest = page.request.get(page.locator("link[rel=manifest]").get_attribute("href")).json()
    assert all(page.request.get(icon["src"]).ok for icon in manifest["icons"])
    page.context.set_offline(True)
    page.goto(manifest["start_url"])
    expect(status(page)).to_contain_text("I cannot reach anyone")
    expect(welcome(page)).to_be_hidden()
    assert help_button(page).bounding_box() == place
    help_button(page).click()
    page.goto("/")
    expect(status(page)).to_have_text("I have not reached anyone. Please press your call bell or call out.")

    page.context.set_offline(False)
    until(page, Alert.objects.filter(resident=resident, category="help").exists)
    expect(status(page)).to_contain_text("I am calling someone")
    expect(welcome(page)).to_be_visible()


@pytest.mark.parametrize("installed", [True, False])
def test_when_the_page_fails_but_the_socket_works_help_calls(page, resident, monkeypatch, installed):
    def away(token):
        raise OperationalError

    if installed:
        install(page)
    monkeypatch.setattr("companion.devices.views.device_for", away)
    page.goto("/chat/")
    help_button(page).click()
    until(page, Alert.objects.filter(resident=resident).exists)


def test_a_page_whose_script_failed_to_load_recovers(tablet_of, resident):
    page = tablet_of(resident, service_workers="block")
    page.clock.install()
    page.route("**/connection.js", lambda route: route.abort(), times=1)
    page.goto("/chat/")
    page.clock.fast_forward(16_000)
    expect(lines(page)).to_contain_text(["Hello, Margaret"])
