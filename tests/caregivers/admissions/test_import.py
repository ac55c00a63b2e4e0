import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from caregivers.admissions.actions import admit_roster
from caregivers.admissions.queries import plan_import
from caregivers.admissions.roster.values import RosterRefusal, RosterRow
from caregivers.models.admission import RosterUpload
from caregivers.records.retention.jobs import run_purge
from companion.models import Resident, Unit
from tests.caregivers.admissions.importing import upload
from tests.factories import ResidentFactory, UnitFactory

HEAD = "Id,First,Last,Room,Unit,DOB,Diagnosis\n"
ROSTER = HEAD + "007,Ann,Lee,4,rose,1938-03-25,Parkinson's\n8,Tom,Ray,5,Oak,,\n"


def test_newcomers_are_admitted_with_chat_off(run):
    rose = UnitFactory(name="Rose")
    dry = run(ROSTER, "--dry-run")
    assert not Resident.objects.exists()
    assert run(ROSTER) == dry
    assert (dry["created"], dry["updated"], dry["skipped"], dry["errors"]) == (2, 0, 0, [])
    assert [person["date_of_birth"] for person in dry["residents"]] == ["1938-03-25", None]
    ann = Resident.objects.get(record_id="007")
    assert (ann.unit, ann.date_of_birth.year, ann.chat_on, ann.outside_model_consent) == (rose, 1938, False, False)
    assert "Parkinson" not in str(Resident.objects.values())
    assert run(ROSTER)["unchanged"] == 2


def test_a_second_import_keeps_staff_edits_and_consent(run):
    run(ROSTER)
    Resident.objects.filter(record_id="007").update(room="9", consent="given")
    for _ in range(2):
        run(HEAD + "7,Ann,Lee,6,Oak,,\n8,Tom,Ray,7,,,\n")
    ann, tom = Resident.objects.all()
    assert (ann.record_id, ann.room, ann.unit.name, ann.date_of_birth.year, ann.chat_on) == (
        "007",
        "9",
        "Oak",
        1938,
        True,
    )
    assert (tom.room, tom.unit.name) == ("7", "Oak")


def test_one_bad_row_stops_them_all(run):
    result = run(ROSTER + "9,Bea,Fox,6,Oak,03/04/1940,\n")
    assert (result["failed"], result["created"], result["errors"][0]["row"]) == (True, 0, 4)
    assert "--date-order" in result["errors"][0]["message"]
    assert not Resident.objects.exists()
    assert not Unit.objects.exists()


def test_the_dead_stay_as_they_are(run):
    ResidentFactory(record_id="8", first_name="Tom", last_name="Ray", presence="died", room="")
    result = run(ROSTER)
    assert (result["skipped"], result["errors"]) == (1, [])
    assert Resident.objects.get(record_id="8").room == ""


def test_columns_can_be_named(run):
    assert "--column record_id=" in run("Key,Who\n1,Ann Lee\n")["errors"][0]["message"]
    assert run("Key,Who\n1,Ann Lee\n", "--column", "record_id=key", "--column", "full_name=Who")["created"] == 1


def test_a_console_that_cannot_show_an_accent_still_gets_the_result(home, tmp_path):
    (path := tmp_path / "roster.csv").write_bytes("Id,First,Unit\n1,Ann,Brontë\n".encode())
    console = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    call_command("import_residents", str(path), stdout=console)
    assert b"1 new" in console.buffer.getvalue()


def test_a_clash_while_writing_leaves_nothing(home):
    plan = plan_import([RosterRow(n, {"record_id": str(n), "first_name": "Ann", "unit": "Oak"}) for n in range(600)])
    ResidentFactory(record_id="599", unit=None)
    with pytest.raises(RosterRefusal):
        admit_roster(plan=plan, actor="test")
    assert (Resident.objects.count(), Unit.objects.count()) == (1, 0)


def test_unneeded_columns_are_dropped_once_known(client, manager):
    upload(client, ROSTER)
    assert "Parkinson" not in str(RosterUpload.objects.values())
    page = upload(client, "Key,Who,Illness\n1,Ann Lee,Parkinson's\n").url
    assert "already chosen" in client.post(page, {"record_id": "0", "full_name": "0"}).text
    assert "Ann Lee" in client.post(page, {"record_id": "0", "full_name": "1"}, follow=True).text
    assert "Parkinson" not in str(RosterUpload.objects.values())
    client.post(page, {"confirm": ""})
    assert (str(Resident.objects.get()), RosterUpload.objects.count()) == ("Ann Lee", 0)


def test_errors_block_confirming_and_an_abandoned_upload_expires(client, manager):
    assert "This is a PDF" in upload(client, "%PDF-1.7").text
    page = upload(client, ROSTER + ",Bea,Fox,,,,\n").url
    assert "Row 4" in client.post(page, {"confirm": ""}).text
    assert not Resident.objects.exists()
    run_purge(timezone.now() + timedelta(hours=1))
    assert "left too long" in client.get(page, follow=True).text
    assert not RosterUpload.objects.exists()
