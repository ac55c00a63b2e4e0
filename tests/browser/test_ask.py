import pytest
from playwright.sync_api import expect

from tests.browser.axe import violations
from tests.caregivers.assistant.library.files import FIRE, WHERE, policy
from tests.factories import StaffFactory

pytestmark = pytest.mark.slow


def test_a_manager_adds_a_policy_asks_and_opens_the_citation(site, screen_of):
    page = screen_of(StaffFactory(role="manager"))
    page.goto("/portal/ask/library/")
    page.get_by_label("Documents").set_input_files({"name": "fire.md", "mimeType": "text/plain", "buffer": policy()})
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_role("link", name="Fire safety")).to_be_visible()

    page.goto("/portal/ask/")
    page.get_by_label("Your question").fill(WHERE)
    page.get_by_role("button", name="Ask", exact=True).click()
    page.get_by_role("button", name="Source 1").click()
    source = page.get_by_role("dialog", name="Fire safety")
    expect(source.locator("mark")).to_have_text(FIRE)
    expect(source).to_contain_text("fire.md · June 2026")
    assert page.url.endswith("/portal/ask/")
    assert violations(page) == []
