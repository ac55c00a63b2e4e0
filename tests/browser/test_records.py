import zipfile

import pytest
from django.urls import reverse
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed

from caregivers.models import Role
from companion.models import Resident
from tests.browser.axe import violations
from tests.factories import ResidentFactory, StaffFactory, TurnFactory

pytestmark = pytest.mark.slow

ROSTER = "Residents\n\nKey;Who;Born;Diet\n007;Hale, Zoë;03/04/1938;Soft\n".encode("cp1252")


def test_a_nurse_imports_a_roster(screen_of):
    page = screen_of(StaffFactory(role=Role.NURSE), "phone")
    page.goto(reverse("import_roster"))
    assert violations(page) == []
    page.get_by_label("Roster file").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": ROSTER})
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Record id").select_option(label="Key (007)")
    page.get_by_label("Full name").select_option(label="Who (Hale, Zoë)")
    assert violations(page) == []
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Day first").click()
    expect(page.get_by_role("row", name="Zoë Hale")).to_contain_text("3 Apr 1938")
    assert violations(page) == []
    page.get_by_role("button", name="Import this roster").click()
    expect(page.get_by_text("1 admitted")).to_be_visible()
    assert not Resident.objects.get(record_id="007", date_of_birth="1938-04-03").chat_on


def test_a_manager_discharges_exports_and_erases(screen_of, site):
    resident = ResidentFactory()
    TurnFactory(resident=resident, text="Lovely roses")
    tablet = site.tablet(resident)
    page = screen_of(StaffFactory(role=Role.MANAGER))
    page.goto(reverse("resident_record", args=[resident.pk]))
    assert violations(page) == []
    page.get_by_label("Discharged or moved away").check()
    page.get_by_role("button", name="Record leaving").click()
    with pytest.raises(ConnectionClosed):
        tablet.wait_for("reply")
    page.get_by_role("link", name="Review and download").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the record").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert b"Lovely roses" in archive.read("record.html")
    assert violations(page) == []
    page.goto(reverse("resident_record", args=[resident.pk]))
    page.get_by_label("to confirm").fill("Margaret Hale")
    page.get_by_role("button", name="Erase for good").click()
    expect(page.get_by_text("The record is erased")).to_be_visible()
    assert not Resident.objects.exists()
    page.goto(reverse("retention"))
    assert violations(page) == []
