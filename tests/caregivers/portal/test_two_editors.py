"""Two people have one record open, and both save."""

import io

import pytest
from django import forms
from django.contrib import admin
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from PIL import Image

from caregivers.assistant.reports.core import artifacts
from caregivers.home.forms import FirstManagerForm
from caregivers.portal.forms import OPENED_WITH, MergesEdits
from companion.models import Home
from tests.access.routes import addresses
from tests.access.visits import undone
from tests.access.world import World
from tests.caregivers.assistant.reports.factories import stored_report
from tests.caregivers.portal.pages import Forms, OpenForm
from tests.factories import StaffFactory, UnitFactory


def both_open(ann, ben, page):
    return OpenForm(ann, page), OpenForm(ben, page)


@pytest.mark.parametrize("route", ["edit_resident", "admin:companion_resident_change"])
def test_changes_to_different_fields_are_both_kept(ann, ben, resident, route):
    first, second = both_open(ann, ben, reverse(route, args=[resident.pk]))
    first.send(room="12", poor_sight="on", date_of_birth="1938-02-01", unit=(unit := UnitFactory()).pk)

    assert second.send(preferred_name="Peggy").status_code == 302
    resident.refresh_from_db()
    assert (resident.room, resident.poor_sight, resident.unit, resident.preferred_name) == ("12", True, unit, "Peggy")
    assert resident.date_of_birth.year == 1938


@pytest.mark.parametrize("route", ["edit_resident", "admin:companion_resident_change"])
def test_a_conflict_shows_both_values_and_a_second_save_settles_it(ann, ben, resident, route):
    first, second = both_open(ann, ben, reverse(route, args=[resident.pk]))
    first.send(room="12", poor_sight="on")
    page = second.send(room="14", preferred_name="Peggy")

    assert "changed this to “12” while you had it open. You have “14”" in page.text
    resident.refresh_from_db()
    assert (resident.room, resident.preferred_name) == ("12", "")

    OpenForm(ben, page).send()
    resident.refresh_from_db()
    assert (resident.room, resident.preferred_name, resident.poor_sight) == ("14", "Peggy", True)


def test_the_same_change_by_both_is_no_conflict(ann, ben, resident):
    first, second = both_open(ann, ben, reverse("edit_resident", args=[resident.pk]))
    first.send(room="12")
    assert second.send(room="12").status_code == 302


def test_a_dead_relative_is_not_marked_as_living(ann, ben, resident):
    husband = resident.key_people.create(name="Tom", relation="husband")
    portal = OpenForm(ben, reverse("edit_key_person", args=[resident.pk, husband.pk]))
    inline = OpenForm(ben, reverse("admin:companion_resident_change", args=[resident.pk]))
    OpenForm(ann, reverse("edit_key_person", args=[resident.pk, husband.pk])).send(living=None)
    portal.send(name="Thomas")
    inline.send(**{"key_people-0-relation": "first husband"})

    assert list(resident.key_people.values_list("name", "relation", "living")) == [("Thomas", "first husband", False)]


def test_the_admin_allows_for_rows_that_a_colleague_removed(ann, resident):
    for name in ("Tom", "Sue", "Joy"):
        resident.key_people.create(name=name, relation="friend")
    form = OpenForm(ann, reverse("admin:companion_resident_change", args=[resident.pk]))
    row = {values[0]: name.removesuffix("name") for name, values in form.values.items() if name.endswith("-name")}
    resident.key_people.exclude(name="Joy").delete()
    page = form.send(**{row["Sue"] + "relation": "sister", row["Joy"] + "relation": "niece"})

    assert page.text.count("Someone else removed this") == 1
    assert OpenForm(ann, page).send().status_code == 302
    assert dict(resident.key_people.values_list("name", "relation")) == {"Sue": "sister", "Joy": "niece"}


def test_units_of_a_member_of_staff_are_kept_or_shown(ann, ben):
    east, west = UnitFactory(name="East"), UnitFactory(name="West")
    carer = StaffFactory(units=[east])
    first, second = both_open(ann, ben, reverse("staff_member", args=[carer.pk]))
    first.send(units=[east.pk, west.pk])
    second.send(name="Sam Reid")

    assert set(carer.units.all()) == {east, west}
    assert "to “East, West” while you had it open. You have “nothing”" in second.send(units=None).text


def test_settings_keep_both_changes(ann, ben):
    first, second = both_open(ann, ben, reverse("home_settings"))
    first.send(approved_only="on")
    second.send(idle_minutes=10)
    assert (Home.load().approved_only, Home.load().idle_minutes) == (True, 10)


def test_consent_is_merged_but_nobody_signs_for_a_decision_unseen(ann, ben, resident):
    page = reverse("record_consent", args=[resident.pk])
    first, second = both_open(ann, ben, page)
    first.send(outside_model_consent=None)
    second.send(note="Her daughter was there.")
    resident.refresh_from_db()
    assert (resident.outside_model_consent, resident.consent_note) == (False, "Her daughter was there.")

    first, second = both_open(ann, ben, page)
    first.send(consent="refused")
    assert "Someone else changed this" in second.send(note="She is happy with it.").text
    resident.refresh_from_db()
    assert resident.consent == "refused"


def test_an_answer_keeps_both_changes(ann, ben, resident):
    answer = resident.answers.create(question="When is Sue coming?", text="Sue comes on Sundays.")
    first, second = both_open(ann, ben, reverse("edit_answer", args=[resident.pk, answer.pk]))
    first.send(text="Sue comes on Mondays.", expires_at="2999-01-01T10:00")
    second.send(other_wordings="Where is Sue?")
    answer.refresh_from_db()
    assert (answer.text, answer.expires_at.year, answer.other_wordings) == (
        "Sue comes on Mondays.",
        2999,
        "Where is Sue?",
    )


def test_a_memory_is_not_approved_with_a_change_that_was_not_read(ann, resident):
    memory = resident.memories.create(title="Bess", text="You had a spaniel called Bess.")
    form = OpenForm(ann, reverse("edit_memory", args=[resident.pk, memory.pk]))
    resident.memories.update(text="You had a collie called Bess.")
    form.send(title="Your dog Bess")
    memory.refresh_from_db()
    assert (memory.title, memory.text, memory.approved_at) == ("Your dog Bess", "You had a collie called Bess.", None)


def test_a_colleagues_new_photo_is_not_replaced_unseen(ann, resident):
    memory = resident.memories.create(title="Bess", text="You had a spaniel called Bess.")
    form = OpenForm(ann, reverse("edit_memory", args=[resident.pk, memory.pk]))
    resident.memories.update(photo="memories/theirs.jpg")
    Image.new("RGB", (8, 8)).save(picture := io.BytesIO(), "PNG")

    assert "Someone else changed the photo" in form.send(picture=SimpleUploadedFile("a.png", picture.getvalue())).text
    assert resident.memories.get().photo.name == "memories/theirs.jpg"


def test_a_late_amendment_is_shown_with_both_changes_and_then_saved(ann, ben, resident):
    note = resident.notes.create(text="Likes tea")
    first, second = both_open(ann, ben, reverse("amend_note", args=[resident.pk, note.pk]))
    first.send(for_clara="on")
    page = second.send(text="Likes coffee")
    assert "already been amended" in page.text

    OpenForm(ben, page).send()
    assert list(resident.notes.filter(amendment=None).values_list("text", "for_clara")) == [("Likes coffee", True)]


def sentences(report):
    report.refresh_from_db()
    return [claim.text for claim in artifacts.load(report.work).claims]


def test_a_report_draft_keeps_both_changes_and_shows_a_conflict(ann, ben, resident):
    report = stored_report(resident, "She slept.")
    first, second = both_open(ann, ben, reverse("edit_report", args=[report.pk]))
    first.send(addition="She ate well.")
    second.send(**{"claim-1.1": "She slept well."})
    assert sentences(report) == ["She slept well.", "She ate well."]

    page = first.send(**{"claim-1.1": "She woke twice."})
    assert "to “She slept well.” while you had it open. You have “She woke twice.”" in page.text
    OpenForm(ann, page).send()
    assert sentences(report) == ["She woke twice.", "She ate well."]


def test_a_change_to_a_sentence_that_was_removed_is_not_lost(ann, ben, resident):
    first, second = both_open(ann, ben, reverse("edit_report", args=[stored_report(resident, "She slept.").pk]))
    first.send(addition="She ate well.", **{"claim-1.1": ""})
    assert "that you changed to “She woke twice.”" in second.send(**{"claim-1.1": "She woke twice."}).text


def test_a_patch_writes_only_what_it_was_given(client, resident):
    topic = resident.comfort_topics.create(topic="roses")
    client.force_login(StaffFactory(role="nurse"))
    with CaptureQueriesContext(connection) as queries:
        client.patch(f"/api/v1/comfort-topics/{topic.pk}/", {"topic": "tulips"}, content_type="application/json")
    (update,) = [query["sql"] for query in queries if query["sql"].startswith('UPDATE "companion_comforttopic"')]
    assert "tulips" in update
    assert "fit_for_group" not in update


def subclasses(base):
    return [found for child in base.__subclasses__() for found in (child, *subclasses(child))]


def test_every_model_form_merges():
    reverse("portal")  # Loads every view, and so every form.
    ours = [form for form in subclasses(forms.ModelForm) if form.__module__.startswith(("caregivers", "clara_site"))]
    editable = [page for page in admin.site._registry.values() if type(page).__module__.startswith("caregivers")]
    inlines = [inline.form for page in editable for inline in page.inlines]
    unguarded = {form for form in [*ours, *inlines] if not issubclass(form, MergesEdits)}
    # The first manager is only ever created.
    assert unguarded == {FirstManagerForm}


def test_every_form_that_opens_with_stored_values_merges_and_changes_nothing_when_left_alone(bank):
    world = World()
    client, walked = world.client("manager"), []
    for address in addresses(world.ours):
        if not address.startswith(("/portal/", "/admin/")):
            continue
        with undone(client):
            page = client.get(address)
        if not page.context or page.streaming:
            continue
        sent = {
            name: values for _, form in Forms(page.text).found if "form_token" in form for name, values in form.items()
        }
        form = page.context["adminform"].form if "adminform" in page.context else page.context.get("form")
        shown = [field for field in form if field.html_name in sent] if isinstance(form, forms.BaseForm) else []
        if any(form.initial.get(field.name) for field in shown):
            walked.append(address)
            assert [field.name for field in shown if OPENED_WITH + field.html_name not in sent] == [], address
            form.data = OpenForm(client, page).as_posted()
            assert [field.name for field in shown if field.changed_by_this_person] == [], address
    assert len(walked) >= 15, walked
