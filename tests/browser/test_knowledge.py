import pytest
from playwright.sync_api import expect

from companion.knowledge.suggestions import find_suggestions
from tests.browser.axe import violations
from tests.caregivers.teaching.test_knowledge import photo
from tests.factories import ResidentFactory, StaffFactory

pytestmark = pytest.mark.slow


def ask(tablet, text):
    tablet.get_by_role("textbox").fill(text)
    tablet.get_by_role("textbox").press("Enter")


def test_from_a_recurring_question_to_its_answer_and_a_memory(site, screen_of, tablet_of, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    resident = ResidentFactory()
    resident.key_people.create(name="Susan", relation="daughter")
    tablet = tablet_of(resident)
    tablet.goto("/chat/")
    ask(tablet, "When is my daughter coming?")
    ask(tablet, "Is Susan visiting today?")
    staff = screen_of(StaffFactory(role="nurse"), "phone")
    expect(tablet.locator('[data-key^="reply:"]')).to_have_count(2)
    site.run(find_suggestions, most=10)

    staff.goto("/portal/knowledge/")
    expect(staff.get_by_text("Asked 2 times")).to_be_visible()
    assert violations(staff) == []
    staff.get_by_role("link", name="Answer").click()
    staff.get_by_label("What Clara says").fill("Susan comes on Sundays")
    staff.get_by_role("button", name="Save answer").click()
    expect(staff.get_by_text("End it with a full stop").first).to_be_visible()
    assert violations(staff) == []
    staff.get_by_label("What Clara says").fill("Susan comes on Sundays.")
    staff.get_by_role("button", name="Save answer").click()
    expect(staff.get_by_role("heading", name="Answers that Clara gives")).to_be_visible()
    expect(staff.get_by_text("Asked 2 times")).to_be_hidden()
    ask(tablet, "when's Susan coming")
    assert violations(staff) == []

    staff.get_by_role("link", name="Memories").click()
    staff.get_by_role("link", name="Add a memory").click()
    staff.get_by_label("What it is about").fill("Bess")
    staff.get_by_label("What Clara says").fill("You had a spaniel called Bess.")
    staff.get_by_label("Photo").set_input_files(
        {"name": "bess.jpg", "mimeType": "image/jpeg", "buffer": photo().read()}
    )
    assert violations(staff) == []
    staff.get_by_role("button", name="Save and approve").click()
    expect(staff.get_by_role("img", name="Photograph: Bess")).to_be_visible()
    expect(tablet.get_by_text("Susan comes on Sundays.")).to_be_visible()
    ask(tablet, "Tell me about my dog")
    assert violations(staff) == []
    expect(tablet.get_by_role("img", name="Photograph: Bess")).to_have_js_property("naturalWidth", 700)
    expect(tablet.get_by_text("You had a spaniel called Bess.")).to_be_visible()
    assert violations(tablet) == []
