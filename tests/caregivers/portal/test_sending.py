"""A form that is sent twice, that destroys something, or that is sent after its session has ended."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.urls import get_resolver, reverse
from django.utils import timezone

from caregivers.models import User
from caregivers.models.submissions import Submission, UnsavedForm
from caregivers.portal.submissions import actions
from caregivers.portal.submissions.actions import discard_expired_forms
from caregivers.portal.submissions.confirmations import CONFIRMATIONS
from caregivers.records.deletion import delete_rows
from caregivers.residents import views
from companion.models import Resident
from tests.caregivers.portal.pages import OpenForm, signed_in
from tests.factories import PASSWORD, ResidentFactory, StaffFactory

NOTE = "She ate well at lunch."


@pytest.fixture
def notes(resident):
    return reverse("notes", args=[resident.pk])


def sign_in(client, name, page):
    username = User.objects.get(name=name).username
    sent = OpenForm(client, f"{reverse('sign_in')}?next={page}").send(username=username, password=PASSWORD)
    return client.get(sent.url)


def end_session(client):
    session = client.session
    session["active_at"] = 0
    session.save()


@pytest.mark.parametrize(
    ("route", "typed", "rows"),
    [
        ("notes", {"text": NOTE}, "notes"),
        ("add_answer", {"question": "When is Sue coming?", "text": "Sue comes on Sundays."}, "answers"),
        ("add_memory", {"title": "Bess", "text": "You had a spaniel called Bess."}, "memories"),
    ],
)
def test_a_form_sent_twice_is_saved_once_and_a_fresh_one_is_saved_again(ann, resident, route, typed, rows):
    page = reverse(route, args=[resident.pk])
    form = OpenForm(ann, page)
    first, second = form.send(**typed), form.send(**typed)
    assert (second.url, getattr(resident, rows).count()) == (first.url, 1)

    OpenForm(ann, page).send(**typed)
    assert getattr(resident, rows).count() == 2


def test_the_admin_saves_once(ann, resident):
    form = OpenForm(ann, reverse("admin:companion_note_add"))
    for _ in range(2):
        form.send(resident=resident.pk, text=NOTE)
    assert resident.notes.count() == 1


def test_going_back_to_type_something_else_is_not_a_repeat(ann, resident, notes):
    form = OpenForm(ann, notes)
    assert [form.send(text=text).status_code for text in ("", NOTE, "She slept.")] == [200, 302, 302]
    assert resident.notes.count() == 2


def test_a_post_with_no_token_is_taken_as_meant(client, resident, notes):
    client.force_login(StaffFactory(role="nurse"))
    for _ in range(2):
        client.post(notes, {"text": NOTE})
    assert resident.notes.count() == 2


def test_a_reload_does_not_replace_the_link_that_was_just_shown(ann):
    carer = StaffFactory()
    form, action = OpenForm(ann, reverse("staff_member", args=[carer.pk])), reverse("password_link", args=[carer.pk])
    link = form.send(to=action).context["link"]

    assert form.send(to=action).status_code == 302
    assert Client().get(link).status_code == 302


@pytest.mark.parametrize("is_the_same_form", [True, False])
def test_two_requests_at_once_take_turns(transactional_db, ann, ben, resident, notes, monkeypatch, is_the_same_form):
    first = OpenForm(ann, notes)
    second = OpenForm(ben, notes)
    if is_the_same_form:
        second.client.cookies, second.values = ann.cookies, first.values
    is_saving, is_waiting, keep_note = threading.Event(), threading.Event(), views.keep_note

    def keep_note_once_the_other_waits(**note):
        is_saving.set()
        assert is_waiting.wait(20)
        return keep_note(**note)

    def send(form):
        try:
            return form.send(text=NOTE).status_code
        finally:
            connection.close()

    monkeypatch.setattr(views, "keep_note", keep_note_once_the_other_waits)
    monkeypatch.setattr(actions, "sleep", lambda _: is_waiting.set())
    with ThreadPoolExecutor() as pool:
        under_way = pool.submit(send, first)
        assert is_saving.wait(20)
        assert [pool.submit(send, second).result(), under_way.result()] == [302, 302]
    assert resident.notes.count() == (1 if is_the_same_form else 2)


def test_a_request_that_died_does_not_block_the_form_for_good(ann, resident, notes):
    Submission.objects.create(digest="dead", editing=notes, started_at=timezone.now() - timedelta(minutes=2))
    OpenForm(ann, notes).send(text=NOTE)
    assert resident.notes.count() == 1


def test_a_note_sent_after_the_session_ended_is_offered_to_its_author_alone(ann, ben, resident, notes):
    form = OpenForm(ann, notes)
    end_session(ann)
    door = ann.get(form.send(text=NOTE).url)
    assert "That was not saved" in door.text
    assert NOTE not in door.text
    assert NOTE not in sign_in(ann, "Ben Cole", notes).text
    assert not resident.notes.exists()

    page = sign_in(ann, "Ann Lee", notes)
    assert NOTE in page.text
    assert NOTE in ann.get(reverse("admin:index")).text
    OpenForm(ann, page, having="text").send(text=NOTE)
    assert not UnsavedForm.objects.exists()


def test_a_page_left_open_is_not_saved_in_the_next_persons_name(ann, ben, resident, notes):
    form = OpenForm(ann, notes)
    sign_in(ann, "Ben Cole", notes)
    form.send(text=NOTE)
    assert not resident.notes.exists()
    assert UnsavedForm.objects.get().author.name == "Ann Lee"


def test_a_page_from_before_the_last_sign_in_loses_nothing(ann, notes):
    form = OpenForm(ann, notes)
    sign_in(ann, "Ann Lee", notes)
    assert NOTE in ann.get(form.send(text=NOTE).url).text


def test_an_edit_to_something_since_removed_is_not_lost(ann, resident):
    answer = resident.answers.create(question="When is Sue coming?", text="Sue comes on Sundays.")
    form = OpenForm(ann, reverse("edit_answer", args=[resident.pk, answer.pk]))
    answer.delete()
    form.send(text="Sue comes on Mondays.")
    assert UnsavedForm.objects.get().words == ["Sue comes on Mondays."]


def test_what_was_saved_or_holds_a_password_is_not_kept(ann, notes):
    note, token = OpenForm(ann, notes), OpenForm(ann, reverse("new_token"))
    channel = OpenForm(ann, reverse("admin:caregivers_channel_add"))
    note.send(text=NOTE)
    end_session(ann)
    note.send(text=NOTE)
    token.send(name="Records", password=PASSWORD)
    channel.send(name="Pager", address="json://me:secret@127.0.0.1:9/")

    assert UnsavedForm.objects.get().words == ["Pager"]
    assert "secret" not in str(list(UnsavedForm.objects.values()))


def keep_at_sign_out(client, page):
    return OpenForm(client, page, having="text").send(to=reverse("keep_unsaved_form"), text=NOTE, form_action=page)


def test_only_its_author_discards_a_kept_form(ann, ben, notes):
    keep_at_sign_out(ann, notes)
    discard = reverse("discard_unsaved_form", args=[UnsavedForm.objects.get().pk])
    OpenForm(ben, notes).send(to=discard, form_confirmed="yes")
    asked = OpenForm(ann, notes, having=discard).send()
    assert UnsavedForm.objects.exists()

    assert OpenForm(ann, asked).send().url == notes
    assert not UnsavedForm.objects.exists()


def test_a_kept_form_expires(ann, notes):
    keep_at_sign_out(ann, notes)
    discard_expired_forms(now=timezone.now())
    assert UnsavedForm.objects.update(kept_at=timezone.now() - timedelta(days=3, minutes=1)) == 1
    assert NOTE not in ann.get(notes).text

    discard_expired_forms(now=timezone.now())
    assert not UnsavedForm.objects.exists()


def test_a_kept_form_is_erased_with_its_resident(ann, resident, notes):
    left_open, neighbours = OpenForm(ann, notes), reverse("notes", args=[ResidentFactory().pk])
    for page in (notes, neighbours, reverse("admin:companion_note_add")):
        keep_at_sign_out(ann, page)
    delete_rows(Resident.objects.filter(pk=resident.pk))
    left_open.send(text=NOTE)
    assert [form.page for form in UnsavedForm.objects.all()] == [neighbours]


def test_a_kept_form_is_not_shown_once_the_resident_is_out_of_reach(resident, notes):
    carer = StaffFactory(units=[resident.unit])
    client = signed_in(carer)
    keep_at_sign_out(client, notes)
    assert NOTE in client.get(reverse("account")).text
    carer.units.clear()
    assert NOTE not in client.get(reverse("account")).text


def test_nothing_is_kept_without_a_true_token(ann, notes):
    form = OpenForm(ann, notes)
    sent = form.send(to=reverse("keep_unsaved_form"), text=NOTE, form_token=form.values["form_token"][0] + "x")
    assert (sent.status_code, UnsavedForm.objects.count()) == (400, 0)


def test_a_button_that_destroys_asks_first(ann, resident):
    person = resident.key_people.create(name="Tom", relation="husband")
    page = OpenForm(ann, reverse("edit_key_person", args=[resident.pk, person.pk])).send(remove="")
    assert "Remove this person?" in page.text
    assert resident.key_people.exists()

    confirmation = OpenForm(ann, page)
    assert [confirmation.send().status_code for _ in range(2)] == [302, 302]
    assert not resident.key_people.exists()


def test_every_route_that_destroys_is_confirmed():
    routes = {name for name in get_resolver().reverse_dict if isinstance(name, str) and not name.startswith("api_")}
    destroying = set(
        filter(re.compile("cancel|close|delete|discard|erase|merge|remove|retire|revoke|stop").match, routes)
    )
    has_its_own_page = {
        "close_account",
        "erase_resident",
        "merge_residents",
        "remove_document",
        "remove_unit",
        "stop_two_step",
    }
    # This drops only Clara's copy of a file that the person has just chosen.
    harmless = {"cancel_roster"}

    assert destroying - has_its_own_page - harmless - CONFIRMATIONS.keys() == set()
    assert CONFIRMATIONS.keys() <= routes
