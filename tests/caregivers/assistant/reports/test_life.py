"""A report's life: written in the background, read, edited, signed, and in the end deleted."""

import io
import json
import re

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from caregivers.assistant.models.reports import Report
from caregivers.assistant.reports import actions
from caregivers.assistant.reports.core import artifacts
from caregivers.assistant.reports.core.artifacts import Request
from caregivers.assistant.reports.jobs import write_a_stage
from caregivers.assistant.reports.queries import reports_for
from caregivers.assistant.reports.stages import claim, write_stage
from caregivers.models import AuditEntry
from caregivers.records.erasure.actions import ErasureRefusal, erase_resident
from caregivers.records.retention.actions import purge
from companion.models import Resident
from tests.caregivers.assistant.reports.factories import ago, closed_alert, prose, stored_report, written
from tests.factories import StaffFactory, UnitFactory

REVIEW = "care plan review for Margaret"


def finish():
    while write_a_stage():
        pass


def test_a_report_resumes_from_its_stored_stage_and_a_dead_workers_write_is_refused(garden):
    report = actions.request_report(request=Request(REVIEW), author=garden.nurse)
    for _ in range(5):
        write_a_stage()
    abandoned = claim()
    assert len(artifacts.load(abandoned.work).drafts) == 2
    assert claim() is None
    Report.objects.update(held_until=ago(seconds=1))
    finish()
    assert write_stage(abandoned) is False
    report.refresh_from_db()
    work = artifacts.load(report.work)
    assert (report.state, len(work.critiques), prose(work)) == ("draft", 2, prose(written(REVIEW)[1]))


def test_cancelling_stops_a_stage_that_is_under_way(garden):
    report = actions.request_report(request=Request(REVIEW), author=garden.nurse)
    under_way = claim()
    with pytest.raises(actions.ReportRefusal, match="author or a senior"):
        actions.cancel(report=report, actor=garden.carer)
    actions.cancel(report=report, actor=garden.nurse)
    assert (write_stage(under_way), claim(), Report.objects.get().state) == (False, None, "cancelled")


def test_access_is_checked_while_writing_and_again_when_reading(garden, client):
    done, _ = written("handover for Garden", garden.carer)
    late = actions.request_report(request=Request(REVIEW), author=garden.carer)
    Resident.objects.filter(pk=garden.margaret.pk).update(unit=UnitFactory())
    finish()
    late.refresh_from_db()
    assert late.state == "failed"
    client.force_login(garden.carer)
    assert client.get(reverse("report", args=[done.pk])).status_code == 404
    assert written(REVIEW, garden.carer)[1].outcome == "needs_clarification"


def test_safeguarding_is_masked_unless_the_author_handles_it_and_then_only_they_may_read(garden):
    lead = StaffFactory(role="safeguarding_lead")
    closed_alert(garden.margaret, lead, "abuse", "He hit me", ago(hours=1), outcome="referred", note="Told the council")
    for text, author in ((REVIEW, garden.nurse), (REVIEW, None), ("handover for Garden", lead)):
        report, work = written(text, author)
        assert not re.search("hit me|abuse|council|referred", json.dumps(report.work), re.IGNORECASE)
        assert "needing a check" in prose(work)
        assert report in reports_for(garden.nurse)
    report, work = written(REVIEW, lead)
    assert "He hit me" in prose(work)
    assert (report in reports_for(lead), report in reports_for(garden.nurse)) == (True, False)


def test_questions_are_answered_on_the_page(garden, client):
    client.force_login(garden.carer)
    page = client.post(reverse("reports"), {"text": "write something"}, follow=True)
    assert list(page.context["form"].fields) == ["text", "resident"]
    client.post(page.redirect_chain[-1][0], {"text": "sleep", "resident": garden.margaret.pk})
    finish()
    assert list(Report.objects.values_list("title", "state")) == [("Sleep: Margaret Hale", "draft")]


def test_every_citation_opens_and_reading_is_audited(garden, client):
    garden.margaret.notes.create(text="<script>alert(1)</script>")
    report, _ = written(REVIEW)
    client.force_login(garden.carer)
    page = client.get(reverse("report", args=[report.pk])).text
    assert "<script>alert" not in page
    links = set(re.findall(r'<a href="(/[^"]+)" title=', page))
    assert len(links) > 10
    assert {client.get(link, follow=True).status_code for link in links} == {200}
    assert AuditEntry.objects.filter(kind="read", what__startswith="report", resident=garden.margaret).exists()


def test_by_api_a_draft_is_edited_signed_and_then_fixed(garden, client):
    client.force_login(garden.nurse)

    def send(method, end="", **body):
        return getattr(client, method)(f"/api/v1/reports/{end}", body, content_type="application/json")

    asked = send("post", request="care plan review", resident="m-1", days=14)
    assert (asked.status_code, asked.json()["outcome"]) == (202, None)
    finish()
    one = f"{asked.json()['id']}/"
    draft = send("get", one).json()
    first, second = draft["sections"][0]["claims"][:2]
    assert first["evidence"][0]["quote"] in draft["queries"][first["evidence"][0]["source"]]["text"]
    texts = {first["key"]: "She had nine falls.", second["key"]: second["text"]}
    edited = send("patch", one, version=draft["version"], claims=texts).json()
    changed, same = edited["sections"][0]["claims"][:2]
    assert (changed["evidence"], changed["inferred"], changed["edited_by"], same) == ([], True, "Priya Nair", second)
    assert send("post", f"{one}sign/", version=draft["version"]).status_code == 409
    signed = send("post", f"{one}sign/", version=edited["version"]).json()
    assert (signed["state"], signed["signed_by"]) == ("signed", "Priya Nair")
    assert send("patch", one, version=signed["version"], addition="More").status_code == 409
    assert send("post", f"{one}cancel/").status_code == 409
    assert client.get("/api/v1/reports/?resident=m-1").json()["count"] == 1


def test_an_edit_cannot_put_another_resident_in_a_family_update(garden):
    report, _ = written("family update for Margaret")
    with pytest.raises(actions.ReportRefusal, match="another resident"):
        actions.edit(report=report, actor=garden.nurse, version=report.version, texts={}, addition="She likes Arthur.")


def test_the_command_prints_json_and_names_a_bad_argument(garden):
    call_command(
        "report", "care plan review", "--resident", "m-1", "--days", "7", "--json", stdout=(out := io.StringIO())
    )
    result = json.loads(out.getvalue())
    assert (result["outcome"], result["questions"]) == ("publish", [])
    assert set(result["plan"][0]) == {"purpose", "artifact", "retrieval", "stop"}
    assert "scratchpad" not in out.getvalue()
    with pytest.raises(CommandError, match="from 1 to 366"):
        call_command("report", "falls", "--days", "-1")


def test_a_shared_report_under_anothers_legal_hold_stops_an_erasure(garden):
    written("handover for Garden")
    Resident.objects.filter(pk=garden.arthur.pk).update(presence="died")
    Resident.objects.filter(pk=garden.margaret.pk).update(legal_hold=True)
    with pytest.raises(ErasureRefusal, match="legal hold"):
        erase_resident(resident=garden.arthur, actor=StaffFactory(role="manager"))
    assert Report.objects.count() == 1


def test_the_purge_takes_old_reports_unless_someone_in_them_is_under_a_hold(garden, home):
    _, held = stored_report(garden.margaret, "old"), stored_report(garden.arthur, "held")
    Report.objects.update(created_at=ago(days=31))
    new = stored_report(garden.margaret, "new")
    Resident.objects.filter(pk=garden.arthur.pk).update(legal_hold=True)
    home.retention_days = 30
    home.save()
    purge(now=ago(), actor="Clara")
    assert set(Report.objects.all()) == {held, new}
