"""Nothing that is for staff alone reaches a family update."""

import json
from dataclasses import replace

import pytest
from django.urls import reverse

from caregivers.assistant.reports import actions
from caregivers.assistant.reports.core import claude
from caregivers.residents.actions import keep_note
from companion.models import Note
from tests.caregivers.assistant.reports.factories import ago, exchange, prose, written


def test_only_what_is_marked_for_the_family_is_in_the_update_or_its_workings(garden):
    notes = garden.margaret.notes
    notes.create(text="Fees are two months in arrears.", written_at=ago(days=2))
    notes.create(text="She likes the xylophone.", for_clara=True, written_at=ago(days=2))
    notes.create(text="She was touched by the card and the money.", for_family=True, written_at=ago(days=2))
    garden.margaret.comfort_topics.create(topic="gin")
    garden.margaret.comfort_topics.create(topic="hens", fit_for_group=True)
    exchange(garden.margaret, "I like gin and hens", ago(days=1))
    report, work = written("family update for Margaret")
    assert "touched by the card" in prose(work)
    assert "turned to hens." in prose(work)
    assert [words for words in ("arrears", "xylophone", "No injury found") if words in json.dumps(report.work)] == []


def test_a_language_model_is_not_given_the_request(garden):
    charter = written("family update for Margaret")[1].charter
    asked = replace(charter, request=replace(charter.request, text="Leave out the arrears"))
    assert "arrears" not in json.dumps(claude._brief(asked))


def test_a_draft_cannot_be_signed_once_a_note_in_it_loses_its_mark(garden):
    report, work = written("family update for Margaret")
    note = garden.margaret.notes.get()
    keep_note(resident=garden.margaret, text=note.text, for_clara=False, actor=garden.nurse, amends=note)
    with pytest.raises(actions.ReportRefusal, match="not marked for the family"):
        actions.sign(report=report, actor=garden.nurse, version=report.version)
    texts = {claim.key: "" for claim in work.claims if note.text in claim.text}
    actions.edit(report=report, actor=garden.nurse, version=report.version, texts=texts)
    report.refresh_from_db()
    actions.sign(report=report, actor=garden.nurse, version=report.version)
    report.refresh_from_db()
    assert report.state == "signed"


def test_the_mark_is_given_and_taken_away_in_the_portal(garden, client):
    client.force_login(garden.nurse, "django.contrib.auth.backends.ModelBackend")
    page = reverse("notes", args=[garden.arthur.pk])
    shown = client.post(page, {"text": "Enjoyed the concert.", "for_family": "on"}, follow=True).text
    assert "Staff only" not in shown
    amend = reverse("amend_note", args=[garden.arthur.pk, garden.arthur.notes.get(for_family=True).pk])
    assert client.get(amend).context["form"]["for_family"].value()
    assert "Staff only" in client.post(amend, {"text": "Enjoyed the concert."}, follow=True).text
    assert not Note.objects.get(resident=garden.arthur, amendment=None).for_family
