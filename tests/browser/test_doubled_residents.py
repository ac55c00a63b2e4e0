import pytest
from django.urls import reverse
from playwright.sync_api import expect

from caregivers.models import Role
from companion.models import Resident
from tests.browser.axe import violations
from tests.browser.resident_page import help_button
from tests.factories import ResidentFactory, StaffFactory, TurnFactory

pytestmark = pytest.mark.slow

ROSTER = b"Id,First,Last,Room,Unit\n1002,Tom,Hale,9,Rose\n1020,Margaret,Hale,4,\n"


def test_a_nurse_says_who_the_doubtful_rows_are(screen_of):
    margaret = ResidentFactory(record_id="1002", date_of_birth="1938-03-25")
    page = screen_of(StaffFactory(role=Role.NURSE), "phone")
    page.goto(reverse("import_roster"))
    page.get_by_label("Roster file").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": ROSTER})
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("group", name="Row 2").get_by_label("A different person").check()
    page.get_by_role("group", name="Row 3").get_by_label("The same person").check()
    assert violations(page) == []
    page.get_by_role("button", name="Preview with these answers").click()
    expect(page.get_by_text("Record id was 1002")).to_be_visible()
    page.get_by_role("button", name="Import this roster").click()
    expect(page.get_by_text("1 admitted, 1 updated")).to_be_visible()
    assert Resident.objects.get(record_id="1020") == margaret


def test_a_manager_merges_two_records_and_the_tablet_stays_paired(screen_of, tablet_of):
    kept, dropped = (
        ResidentFactory(record_id="1002"),
        ResidentFactory(record_id="01002", consent="not_recorded", room="9"),
    )
    TurnFactory(resident=kept)
    tablet = tablet_of(dropped)
    tablet.goto("/chat/")
    page = screen_of(StaffFactory(role=Role.MANAGER))
    page.goto(reverse("choose_merge", args=[kept.pk]))
    assert violations(page) == []
    page.get_by_role("link", name="Compare").click()
    page.get_by_label("I have checked").check()
    assert violations(page) == []
    page.get_by_role("button", name="Merge the records").dblclick()
    expect(page.get_by_text("now one")).to_be_visible()
    help_button(tablet).click()
    expect(page.get_by_text("Called for help")).to_be_visible(timeout=20_000)
    assert kept.alerts.count() == 1
