import pytest
from playwright.sync_api import expect

from caregivers.models.submissions import UnsavedForm
from companion.runtime import nudges
from tests.browser.axe import violations
from tests.caregivers.accounts.steps import leave_alone
from tests.caregivers.assistant.reports.factories import stored_report
from tests.factories import ResidentFactory, StaffFactory

pytestmark = pytest.mark.slow

NOTE = "She ate well.\nHer son rang."


def go_idle(site, page):
    leave_alone(31)
    with page.expect_response("**/unsaved-forms/"):
        site.run(nudges.nudge, group=nudges.BOARDS)
    expect(page.get_by_role("heading", name="Station board")).to_be_visible()


def test_a_note_taken_away_by_the_idle_sign_out_comes_back_to_its_author_and_is_saved_once(site, screen_of):
    resident = ResidentFactory()
    author, colleague = StaffFactory.create_batch(2, units=[resident.unit])
    notes, page = f"/portal/residents/{resident.pk}/notes/", screen_of(author)
    page.goto(notes)
    page.get_by_label("Note", exact=True).fill(NOTE)
    page.locator("[name=for_clara]").check()
    expect(page.locator("main form[autocomplete=off] textarea")).to_be_visible()
    go_idle(site, page)
    assert "ate well" not in page.content() + page.evaluate("JSON.stringify([localStorage, sessionStorage])")

    screen_of(colleague, page=page).goto(notes)
    assert "ate well" not in page.content()

    screen_of(author, page=page).get_by_role("link", name="Go back to that form").click()
    expect(page.get_by_label("Note", exact=True)).to_have_value(NOTE)
    assert violations(page) == []
    page.get_by_label("Note", exact=True).fill("She ate very well.")
    page.get_by_role("button", name="Save the note").dblclick()
    expect(page.locator("article")).to_have_count(1)
    assert list(resident.notes.values_list("text", "for_clara")) == [("She ate very well.", True)]
    assert not UnsavedForm.objects.exists()


def test_a_form_that_is_given_back_still_keeps_a_colleagues_change(screen_of):
    resident, manager = ResidentFactory(), StaffFactory(role="manager")
    page = screen_of(manager)
    page.goto(f"/admin/companion/resident/{resident.pk}/change/")
    page.get_by_label("Preferred name").fill("Peggy")
    leave_alone(31)
    page.get_by_role("button", name="Save", exact=True).click()
    resident.room, resident.poor_sight = "12", True
    resident.save()

    screen_of(manager, page=page).get_by_role("link", name="Go back to that form").click()
    expect(page.get_by_label("Preferred name")).to_have_value("Peggy")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("was changed successfully")).to_be_visible()
    resident.refresh_from_db()
    assert (resident.preferred_name, resident.room, resident.poor_sight) == ("Peggy", "12", True)


def test_discarding_a_draft_asks_first(screen_of):
    report = stored_report(ResidentFactory(), "She slept.")
    page = screen_of(StaffFactory(role="nurse"))
    page.goto(f"/portal/reports/{report.pk}/")
    page.get_by_role("button", name="Discard the draft").click()
    assert violations(page) == []
    page.get_by_role("link", name="No, go back").click()

    page.get_by_role("button", name="Discard the draft").click()
    page.get_by_role("button", name="Discard it").click()
    expect(page.get_by_text("What had been gathered was not kept.")).to_be_visible()
