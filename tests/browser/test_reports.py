import io

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.axe import violations
from tests.caregivers.assistant.reports.factories import ago, closed_alert
from tests.factories import ResidentFactory, StaffFactory, UnitFactory

pytestmark = pytest.mark.slow


def test_a_busy_handover_takes_one_click_is_edited_and_signed_and_prints_on_one_page(screen_of):
    unit = UnitFactory(name="Garden")
    carer = StaffFactory(units=[unit])
    for number in range(20):
        resident = ResidentFactory(unit=unit, first_name=f"Ada{number}", room=str(number))
        resident.notes.create(text="Walked to the lounge and back before supper. " * 4, written_at=ago(hours=1))
        if number < 8:
            closed_alert(resident, carer, "pain", "It hurts", ago(hours=2))
    page = screen_of(carer)
    page.get_by_role("link", name="Reports").click()
    page.get_by_role("button", name="Handover for Garden").click()
    expect(page.get_by_role("heading", name="Open alerts")).to_be_visible()
    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Add your own words").fill("The lift is out of order.")
    page.get_by_role("button", name="Save the draft").click()
    page.get_by_role("button", name="Sign as Sam Okafor").click()
    expect(page.get_by_text("(written by Sam Okafor, not cited)")).to_be_visible()
    expect(page.get_by_role("link", name="Edit")).to_have_count(0)
    assert violations(page) == []
    margins = dict.fromkeys(("top", "right", "bottom", "left"), "12mm")
    [sheet] = PdfReader(io.BytesIO(page.pdf(format="A4", margin=margins))).pages
    assert "Signed by Sam Okafor" in " ".join(sheet.extract_text().split())
