import pytest
from playwright.sync_api import expect

from companion.runtime import nudges
from tests.caregivers.accounts.steps import leave_alone
from tests.factories import ResidentFactory, StaffFactory, call_for_help

pytestmark = pytest.mark.slow

COUNT_NOTES = """
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) { window.notes = (window.notes ?? 0) + 1; start.call(this, when); };
"""


def test_a_private_page_left_alone_becomes_a_station_board_that_sounds(site, new_page, screen_of):
    resident, page = ResidentFactory(), new_page()
    page.add_init_script(COUNT_NOTES)
    screen_of(StaffFactory(units=[resident.unit]), page=page)
    page.goto(f"/portal/residents/{resident.pk}/")
    expect(page.locator("main")).to_contain_text("Margaret")
    page.get_by_role("heading", level=1).click()
    page.evaluate("window.samePage = true")
    leave_alone(31)
    site.run(nudges.nudge, group=nudges.BOARDS)
    expect(page.get_by_role("heading", name="Station board")).to_be_visible()
    site.run(call_for_help, resident=resident)
    expect(page.locator(".alert-card")).to_contain_text("Room 4")
    page.wait_for_function("() => window.notes > 0")
    assert "Margaret" not in page.content()
    assert "Okafor" not in page.content()
    assert (page.evaluate("window.samePage"), page.url) == (True, f"{site.url}/portal/alerts/")

    page.get_by_role("link", name="Sign in to answer").click()
    expect(page.get_by_label("Username")).to_be_visible()
    page.wait_for_function("() => window.notes > 0")


def test_an_admin_page_is_kept_by_typing_covered_when_offline_and_left_when_idle(new_page, screen_of):
    resident, page = ResidentFactory(), new_page()
    page.clock.install()
    screen_of(StaffFactory(role="manager"), page=page)
    page.goto(f"/admin/companion/resident/{resident.pk}/change/")
    leave_alone(20)
    page.get_by_label("Room").press("7")
    page.evaluate("window.samePage = true")
    with page.expect_response("**/time-left/") as report:
        page.clock.fast_forward("01:00")
    assert report.value.json()["seconds"] > 29 * 60

    page.context.set_offline(True)
    page.clock.fast_forward("31:00")
    expect(page.get_by_text("Margaret").locator("visible=true")).to_have_count(0)

    leave_alone(31)
    page.context.set_offline(False)
    page.clock.fast_forward("00:06")
    expect(page.get_by_role("heading", name="Station board")).to_be_visible()
    assert page.evaluate("window.samePage")
    assert "Margaret" not in page.content()
