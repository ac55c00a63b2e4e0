import csv
import io

import pytest
from django.contrib.admin.models import LogEntry
from django.urls import reverse

from caregivers import audit
from caregivers.models import AuditEntry
from companion.models import Resident
from tests.caregivers.accounts.steps import browser_of, logged
from tests.factories import ResidentFactory, StaffFactory, TurnFactory, call_for_help

RESIDENTS = "/admin/companion/resident/"


def listed(office, **filters):
    return [entry.what for entry in office.get(reverse("audit_log"), filters).context["page_obj"]]


def exported(office, **filters):
    sheet = office.get(reverse("export_audit_log"), filters).content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(sheet)))


def profile(**changes):
    lists = ("key_people", "comfort_topics", "avoided_topics")
    empty = {f"{name}-{count}_FORMS": 0 for name in lists for count in ("TOTAL", "INITIAL")}
    return {"record_id": "r-new", "first_name": "Edith", **empty, **changes}


def test_filters_narrow_and_days_are_the_homes(office, carer):
    resident = ResidentFactory()
    audit.record(actor=carer, kind="read", what="notes", resident=resident)
    AuditEntry.objects.create(actor_name="Clara", kind="change", what="purge", at="2024-07-01T23:30Z")
    assert listed(office, person=carer.pk) == listed(office, resident=resident.pk) == ["notes"]
    assert listed(office, kind="change") == listed(office, since="2024-07-02", until="2024-07-02") == ["purge"]
    assert listed(office, until="2024-07-01") == []


@pytest.mark.parametrize(
    "filters", [{"person": "x"}, {"since": "0001-01-01"}, {"since": "2025-02-02", "until": "2025-01-01"}]
)
def test_a_bad_filter_is_named_and_exports_nothing(office, filters):
    assert "field-error" in office.get(reverse("export_audit_log"), filters, follow=True).text
    assert logged(kind="export") == []


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1"])
def test_an_export_holds_no_formula_and_is_itself_audited(office, name):
    audit.changed(name, name, ResidentFactory(record_id=name))
    (row,) = exported(office, kind="change")
    assert row["Person"] == row["What"] == row["Record id"] == f"'{name}"
    assert logged(kind="export") == ["audit log"]


def test_the_log_does_not_tell_a_manager_that_an_alert_was_safeguarding(office):
    lead, resident = StaffFactory(role="safeguarding_lead"), ResidentFactory()
    alert, desk = call_for_help(resident, "abuse", "He hit me"), browser_of(lead)
    desk.get(reverse("alert", args=[alert.pk]))
    desk.post(
        f"/api/v1/alerts/{alert.pk}/resolve/", {"outcome": "referred"}, "application/json", headers={"Accept": "*/*"}
    )
    audit.changed(audit.CLARA, "Safeguarding referral", resident)
    assert listed(office, resident=resident.pk) == exported(office, resident=resident.pk) == []
    lead.is_active = False
    lead.save()
    assert {"Safeguarding referral", "alert resolved (API)"} <= set(listed(office, resident=resident.pk))


def test_a_settings_change_says_what_changed(office, home):
    kept = {name: getattr(home, name) for name in ("name", "time_zone", "emergency_instruction", "crisis_line")}
    office.post(reverse("home_settings"), {**kept, "idle_minutes": 5})
    assert logged(kind="change") == ["settings: sign staff out after (minutes idle) to 5"]


def test_reads_in_the_admin_are_audited(office):
    turn = TurnFactory()
    office.get(RESIDENTS)
    office.get(f"{RESIDENTS}{turn.resident_id}/change/")
    office.get(f"/admin/companion/conversation/{turn.conversation_id}/change/")
    assert logged(kind="read", resident=None) == ["list of residents (admin)"]
    assert logged(resident=turn.resident) == ["resident (admin)", "session log (admin)"]


def test_the_admin_admits_and_edits_as_the_portal_does(office):
    topic = {"comfort_topics-TOTAL_FORMS": 1, "comfort_topics-0-topic": "roses"}
    office.post(f"{RESIDENTS}add/", profile(consent="given", **topic))
    resident = Resident.objects.get()
    page = f"{RESIDENTS}{resident.pk}/change/"
    office.post(page, profile(room="9", paused="on", consent="given"))
    office.post("/admin/companion/note/add/", {"resident": resident.pk, "text": "Slept well"})
    assert logged(resident=resident) == [
        "admission",
        "comfort topic added",
        "profile: room",
        "chat paused",
        "note written",
    ]
    assert Resident.objects.get().consent == "not_recorded"
    assert reverse("record_consent", args=[resident.pk]) in office.get(page).text
    assert not LogEntry.objects.exists()


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ({"date_of_birth": "2990-01-01"}, "in the last 125 years"),
        (
            {"comfort_topics-TOTAL_FORMS": 2, "comfort_topics-0-topic": "tea", "comfort_topics-1-topic": "Tea"},
            "already",
        ),
    ],
)
def test_the_admin_refuses_what_the_portal_does_and_keeps_what_was_typed(office, changes, refusal):
    page = office.post(f"{RESIDENTS}add/", profile(**changes)).text
    assert refusal in page
    assert "Edith" in page
    assert not Resident.objects.exists()
