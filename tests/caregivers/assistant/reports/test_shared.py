"""Reports about several people: one of them is erased, or a call was nobody's in particular."""

import json

from django.urls import reverse

from caregivers.assistant.models.reports import Report
from caregivers.assistant.reports import actions
from caregivers.assistant.reports.core import artifacts, composition, redaction
from caregivers.assistant.reports.core.artifacts import Request
from caregivers.assistant.reports.stages import claim, write_stage
from caregivers.records.erasure.actions import erase_resident
from companion.models import Resident, Turn
from tests.caregivers.assistant.reports.factories import ago, closed_alert, exchange, prose, stored_report, written
from tests.caregivers.records.guests import guests_alert
from tests.factories import ResidentFactory, StaffFactory

ARTHURS = ("arthur", "penrose", "xyzzy", "room 7")


def give_arthur_a_shift(garden, alerts=1):
    for hours in range(1, alerts + 1):
        closed_alert(garden.arthur, garden.carer, "fall", "Xyzzy, I fell", ago(hours=hours), note="Xyzzy bruise.")
    garden.arthur.notes.create(text="Xyzzy infection.", written_at=ago(hours=2))
    exchange(garden.arthur, "Xyzzy frightens me", ago(hours=3), "worry", distress=0.8)


def erased(resident, report):
    Resident.objects.filter(pk=resident.pk).update(presence="died")
    erase_resident(resident=resident, actor=StaffFactory(role="manager"))
    report.refresh_from_db()
    return artifacts.load(report.work)


def left_of_arthur(report):
    return [word for word in ARTHURS if word in (report.title + json.dumps(report.work)).lower()]


def test_a_signed_handover_loses_only_the_erased_residents_part(garden, client):
    give_arthur_a_shift(garden, alerts=7)
    garden.margaret.notes.create(text="Had tea with arthur.", written_at=ago(hours=1))
    exchange(garden.margaret, "I am so worried", ago(hours=1), distress=0.8)
    report, work = written("handover for Garden")
    reworded = {next(one.key for one in work.claims if "Xyzzy infection" in one.text): "Xyzzy is clearing."}
    addition = "Margaret needs her glasses. Arthur is in isolation. He has xyzzy."
    actions.edit(report=report, actor=garden.nurse, version=report.version, texts=reworded, addition=addition)
    report.refresh_from_db()
    actions.sign(report=report, actor=garden.nurse, version=report.version)
    hers, _ = stored_report(garden.margaret, "hers"), stored_report(garden.arthur, "his")

    work = erased(garden.arthur, report)

    assert set(Report.objects.all()) == {report, hers}
    assert (report.state, report.signed_by, left_of_arthur(report)) == ("signed", garden.nurse, [])
    for kept in ("I am so worried", "Had tea with [erased resident].", "Margaret needs her glasses."):
        assert kept in prose(work)
    for cited in (cited for one in work.claims for cited in one.evidence if cited.source.startswith("query:")):
        assert work.sources[cited.source].text[slice(*cited.span)] == cited.quote
    assert redaction.MARK in composition.as_text(work)
    client.force_login(garden.carer, "django.contrib.auth.backends.ModelBackend")
    page = client.get(reverse("report", args=[report.pk])).text
    assert "What stood here was removed" in page
    assert "Signed by Priya Nair" in page


def test_any_report_about_several_people_loses_their_part_even_once_its_sources_are_purged(garden):
    give_arthur_a_shift(garden)
    reports = [written(text)[0] for text in ("falls for arthur and margaret", "mood and worries in Garden")]
    assert all("xyzzy" in left_of_arthur(report) for report in reports)
    Turn.objects.filter(resident=garden.arthur).delete()
    assert "I have fallen" in prose(erased(garden.arthur, reports[0]))
    reports[1].refresh_from_db()
    assert [left_of_arthur(report) for report in reports] == [[], []]


def test_a_namesake_keeps_their_part(garden):
    give_arthur_a_shift(garden)
    namesake = ResidentFactory(unit=garden.unit, first_name="Arthur", last_name="Bell", room="17")
    closed_alert(namesake, StaffFactory(role="nurse", name="Jo Penrose"), "pain", "My knee hurts", ago(hours=1))
    report, _ = written("handover for Garden")
    said = prose(erased(garden.arthur, report))
    assert "Arthur Bell said “My knee hurts”" in said
    assert "Jo Penrose answered" in said
    assert "Arthur Penrose" not in json.dumps(report.work)
    assert "Xyzzy" not in json.dumps(report.work)


def test_a_report_that_is_being_written_starts_again_without_them(garden):
    give_arthur_a_shift(garden)
    report = actions.request_report(request=Request("handover for Garden"), author=None)
    for _ in range(7):
        write_stage(claim(report.pk))
    under_way = claim(report.pk)
    erased(garden.arthur, report)
    assert not write_stage(under_way)
    while write_stage(claim(report.pk)):
        pass
    report.refresh_from_db()
    assert (report.state, left_of_arthur(report)) == ("draft", [])


def test_a_handover_lists_the_calls_of_guests_in_its_residents_circles(garden):
    guests_alert(garden.margaret, "I have fallen over")
    guests_alert(garden.margaret, "", caller="", resolved_at=ago(minutes=1))
    guests_alert(ResidentFactory(), "Elsewhere")
    _, work = written("handover for Garden")
    assert work.outcome == "publish"
    assert work.sections[0].claims[0].text.startswith("Sam (a guest), Lounge: at")
    assert "“I have fallen over”" in prose(work)
    assert "raised for someone in the circle" in prose(work)
    assert "Elsewhere" not in prose(work)
    assert "Sam" not in prose(written("family update for Margaret")[1])
