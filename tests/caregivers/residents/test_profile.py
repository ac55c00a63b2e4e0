import pytest
from django.urls import reverse

from caregivers.models import AuditEntry
from companion.knowledge.situation import person_of
from companion.models import Resident, Unit
from companion.runtime import nudges
from tests.factories import ResidentFactory


def post(client, name, /, *args, **data):
    return client.post(reverse(name, args=args), data)


def test_an_admitted_resident_has_chat_off(client, nurse):
    post(client, "admit_resident", record_id="A1", first_name="Ivy", new_unit="Oak", orientation="on")
    ivy = Resident.objects.get()
    assert (ivy.unit.name, ivy.chat_on, ivy.orientation) == ("Oak", False, True)
    assert AuditEntry.objects.filter(resident=ivy, kind="change", actor=nurse).exists()


@pytest.mark.parametrize(
    ("wrong", "message"),
    [({"record_id": "taken"}, "Another resident has"), ({"date_of_birth": "2999-01-01"}, "in the last 125 years")],
)
def test_a_refused_admission_keeps_what_was_typed_and_stores_nothing(client, nurse, wrong, message):
    ResidentFactory(record_id="taken", unit=None)
    page = post(client, "admit_resident", **{"record_id": "A1", "first_name": "Ivy", "new_unit": "Oak", **wrong})
    assert message in page.text
    assert 'value="Ivy"' in page.text
    assert (Resident.objects.count(), Unit.objects.count()) == (1, 0)


def test_a_carer_changes_care_details_but_not_identity_or_consent(client, carer, resident):
    post(client, "edit_resident", resident.pk, preferred_name="Peggy", first_name="Other", unit="")
    resident.refresh_from_db()
    assert (resident.name, resident.first_name, resident.unit) == ("Peggy", "Margaret", carer.units.get())
    assert post(client, "record_consent", resident.pk, consent="refused").status_code == 403
    assert post(client, "admit_resident", record_id="A1", first_name="Ivy").status_code == 403


@pytest.mark.parametrize(
    "name",
    ["resident", "edit_resident", "notes", "conversations", "devices", "add_key_person", "add_comfort_topic"],
)
def test_another_units_resident_is_not_found(client, carer, resident, name):
    assert client.get(reverse(name, args=[resident.pk])).status_code == 200
    assert client.get(reverse(name, args=[ResidentFactory().pk])).status_code == 404


def test_best_interests_needs_a_note_and_a_refusal_covers_the_outside_model(client, nurse, resident):
    assert "who was consulted." in post(client, "record_consent", resident.pk, consent="best_interests").text
    post(client, "record_consent", resident.pk, consent="refused", outside_model_consent="on")
    resident.refresh_from_db()
    assert (resident.chat_on, resident.outside_model_consent, resident.consent_recorded_by) == (False, False, nurse)


def test_pausing_tells_the_tablet(client, carer, resident, monkeypatch):
    nudged = []
    monkeypatch.setattr(nudges, "nudge", nudged.append)
    for paused, chat_on in [("yes", False), ("yes", False), ("no", True)]:
        post(client, "pause_resident", resident.pk, paused=paused)
        assert Resident.objects.get().chat_on == chat_on
    assert nudged == [nudges.resident_group(resident.pk)] * 3


def test_those_who_left_are_under_a_filter_and_cannot_be_paired(client, nurse, resident):
    gone = ResidentFactory(presence=Resident.Presence.DISCHARGED)
    assert list(client.get(reverse("residents")).context["page_obj"]) == [resident]
    assert list(client.get(reverse("residents"), {"show": "left"}).context["page_obj"]) == [gone]
    post(client, "devices", gone.pk)
    assert not gone.pairing_codes.exists()


def test_people_and_topics_reach_clara(client, carer, resident):
    post(client, "add_key_person", resident.pk, name="Tom", relation="husband", living="on")
    post(client, "edit_key_person", resident.pk, resident.key_people.get().pk, name="Tom", relation="husband")
    post(client, "add_avoided_topic", resident.pk, topic="the war")
    post(client, "add_comfort_topic", resident.pk, topic="roses")
    assert "already on the list" in post(client, "add_comfort_topic", resident.pk, topic="Roses!").text
    assert "one of their topics to avoid" in post(client, "add_comfort_topic", resident.pk, topic="The War").text
    person = person_of(resident)
    assert (person.key_people[0].living, person.avoided_topics, person.comfort_topics) == (
        False,
        ("the war",),
        ("roses",),
    )
    post(client, "edit_comfort_topic", resident.pk, resident.comfort_topics.get().pk, remove="")
    assert person_of(resident).comfort_topics == ()


def test_an_amended_note_keeps_its_history_and_a_late_amendment_is_not_lost(client, carer, resident):
    post(client, "notes", resident.pk, text="Likes tea", for_clara="on")
    first = resident.notes.get()
    post(client, "amend_note", resident.pk, first.pk, text="Likes coffee", for_clara="on")
    late = post(client, "amend_note", resident.pk, first.pk, text="Likes cocoa")
    assert all(words in late.text for words in ("already been amended", "Likes coffee", "Likes cocoa"))
    [(current, earlier)] = client.get(reverse("notes", args=[resident.pk])).context["notes"]
    assert (current.text, earlier) == ("Likes coffee", [first])
    assert person_of(resident).notes == ("Likes coffee",)
