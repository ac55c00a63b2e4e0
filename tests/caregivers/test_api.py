import pytest
from django.core.management import call_command
from rest_framework.test import APIClient

from caregivers.accounts.actions import make_api_token
from caregivers.models import AuditEntry, Role
from tests.factories import ResidentFactory, StaffFactory, TurnFactory

RESOURCES = ["residents", "notes", "comfort-topics", "conversations", "turns"]


def program(**staff):
    client = APIClient(headers={"Authorization": f"Bearer {make_api_token(user=StaffFactory(**staff))}"})
    client.default_format = "json"
    return client


def known(resident):
    resident.notes.create(text="Likes tea")
    resident.comfort_topics.create(topic="roses")
    TurnFactory(resident=resident)
    return resident


@pytest.fixture
def resident(home):
    return known(ResidentFactory(record_id="A/1"))


@pytest.fixture
def carer(resident):
    return program(units=[resident.unit])


@pytest.mark.parametrize("name", RESOURCES)
def test_reads_are_scoped_paged_and_audited(carer, resident, name):
    other, nurse, address = known(ResidentFactory()), program(role=Role.NURSE), f"/api/v1/{name}/"
    page = carer.get(address, {"resident": "A/1"}).json()
    assert (set(page), page["count"]) == ({"count", "next", "previous", "results"}, 1)
    assert AuditEntry.objects.get(kind="read").resident == resident
    assert carer.get(address).json()["count"] == 1
    assert nurse.get(address, {"page_size": 1}).json()["next"]
    [theirs] = nurse.get(address, {"resident": other.record_id}).json()["results"]
    assert nurse.get(f"{address}{theirs['id']}/").json() == theirs
    assert carer.get(f"{address}{theirs['id']}/").status_code == 404
    assert program(role=Role.CURATOR).get(address).status_code == 403
    assert APIClient().get(address).status_code == 401


def test_restricted_turns_are_not_counted_or_listed(carer, resident):
    talk = resident.conversations.get()
    TurnFactory(resident=resident, restricted=True)
    TurnFactory(resident=resident, conversation=talk, restricted=True)
    assert [row["turn_count"] for row in carer.get("/api/v1/conversations/").json()["results"]] == [1]
    assert carer.get("/api/v1/turns/", {"conversation": talk.pk}).json()["count"] == 1
    assert carer.get("/api/v1/turns/", {"since": "2999-01-01T00:00Z"}).json()["count"] == 0
    assert "conversation" in carer.get("/api/v1/turns/", {"conversation": "x"}).json()


def test_seniors_admit_and_record_consent(carer, resident):
    nurse, ivy = program(role=Role.NURSE), {"record_id": "B2", "first_name": "Ivy", "unit": resident.unit.name}
    assert carer.post("/api/v1/residents/", ivy).status_code == 403
    assert "date_of_birth" in nurse.post("/api/v1/residents/", {**ivy, "date_of_birth": "2999-01-01"}).json()
    made = nurse.post("/api/v1/residents/", {**ivy, "consent": "given"}).json()
    assert made["chat_on"] is False
    consent = f"/api/v1/residents/{made['id']}/consent/"
    assert carer.post(consent, {"decision": "given"}).status_code == 403
    assert "note" in nurse.post(consent, {"decision": "best_interests"}).json()
    given = nurse.post(consent, {"decision": "given"}).json()
    assert (given["chat_on"], given["outside_model_consent"]) == (True, False)


def test_a_carer_pauses_but_cannot_rename_or_delete(carer, resident):
    address = f"/api/v1/residents/{resident.pk}/"
    assert carer.patch(address, {"paused": True, "room": "9"}).json()["chat_on"] is False
    assert carer.patch(address, {"first_name": "Other"}).status_code == 403
    assert carer.delete(address).status_code == 405
    resident.refresh_from_db()
    assert (resident.paused, resident.room, resident.first_name) == (True, "9", "Margaret")


def test_notes_are_written_and_amended_only(carer):
    note = carer.post("/api/v1/notes/", {"resident": "A/1", "text": "Sleeps late", "for_clara": True}).json()
    address = f"/api/v1/notes/{note['id']}/"
    assert {send(address).status_code for send in (carer.put, carer.patch, carer.delete)} == {405}
    newer = carer.post(f"{address}amend/", {"text": "Wakes early"}).json()
    assert (newer["amends"], newer["for_clara"], newer["amended_by"]) == (note["id"], True, None)
    assert carer.get(address).json() == {**note, "amended_by": newer["id"]}
    assert carer.post(f"{address}amend/", {"text": "Again"}).status_code == 409


def test_comfort_topics_are_added_changed_and_removed(carer, resident):
    assert "topic" in carer.post("/api/v1/comfort-topics/", {"resident": "A/1", "topic": "Roses"}).json()
    topic = carer.post("/api/v1/comfort-topics/", {"resident": "A/1", "topic": "hens"}).json()
    address = f"/api/v1/comfort-topics/{topic['id']}/"
    assert carer.patch(address, {"fit_for_group": True}).json() == {**topic, "fit_for_group": True}
    assert carer.delete(address).status_code == 204
    assert resident.audit_entries.filter(kind="change").count() == 3


@pytest.mark.parametrize("name", ["notes", "comfort-topics"])
def test_nothing_is_written_for_another_units_resident(carer, name):
    refused = carer.post(f"/api/v1/{name}/", {"resident": ResidentFactory().record_id, "text": "a", "topic": "a"})
    assert refused.json() == {"resident": ["None of your residents has this record id."]}


@pytest.mark.parametrize(
    ("body", "status"),
    [("{", 400), ("[]", 400), ("[" * 60_000, 400), ('{"resident": "\\ud800\\u0000"}', 400), (" " * 70_000, 413)],
    ids=["broken", "list", "deep", "unstorable", "large"],
)
def test_a_bad_body_is_refused(carer, body, status):
    assert carer.post("/api/v1/notes/", body, content_type="application/json").status_code == status


def test_the_schema_has_no_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    schema = (tmp_path / "schema.yml").read_text()
    assert all(f"/api/v1/{name}/:" in schema for name in RESOURCES)
