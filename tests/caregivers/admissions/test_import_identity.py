"""A roster never changes who a record is, doubles a resident or brings back someone erased, unless a person says so."""

import pytest

from caregivers.admissions.actions import admit_roster, remember_erased
from caregivers.admissions.queries import plan_import
from caregivers.admissions.roster.values import RosterRefusal, RosterRow
from caregivers.models import AuditEntry, Role
from caregivers.models.admission import ErasedIdentity
from companion.models import Resident
from tests.caregivers.admissions.importing import upload
from tests.factories import ResidentFactory, StaffFactory

HEAD = "Id,First,Last,DOB,Room\n"


def roster(*rows):
    return HEAD + "".join(f"{row}\n" for row in rows)


def people():
    return {one.pk: f"{one.record_id} {one}" for one in Resident.objects.all()}


def outcome(result):
    return result["created"], result["updated"], result["skipped"], [error["row"] for error in result["errors"]]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Ann,Lee,", "Bea,Fox,"),
        ("Ann,Lee,", "Tom,Lee,"),
        ("Ann,Lee,", "Ann,Fox,"),
        ("John,Lee,", "Joan,Lee,"),
        ("Francis,Lee,", "Frances,Lee,"),
        ("Ronald,Lee,", "Donald,Lee,"),
        ("Ann,Lee,1938-03-25", "Tom,Lee,"),
        ("Ann,Lee,1938-03-25", "Tom,Lee,1935-01-20"),
        ("Ann,Lee,1938-03-25", "Tom,Lee,1938-03-25"),
        ("Ann,Lee,1938-03-25", "Ann,Fox,1941-07-19"),
        ("John,Lee,1930-03-25", "John,Lee,1950-03-25"),
    ],
)
def test_a_reused_id_is_skipped_and_the_other_rows_are_taken(run, before, after):
    run(roster(f"1,{before},4"))
    stored = list(Resident.objects.values())
    result = run(roster(f"1,{after},9", "2,Cy,Poe,,5"))
    assert (outcome(result), result["failed"]) == ((1, 0, 1, [2]), True)
    assert [person["record_id"] for person in result["residents"]] == ["2"]
    assert "--same 1=1 if" in result["errors"][0]["message"]
    assert "--different 1 if" in result["errors"][0]["message"]
    assert list(Resident.objects.filter(record_id="1").values()) == stored


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Ann,Lee,,4", "Ann,Lee,,9"),
        ("Margret,Lee,,4", "Margaret,Lee,,4"),
        ("Ann,Smyth,,4", "Ann,Smith,,4"),
        ("Ann,Lee,,4", "Ann,Lee,1938-03-25,4"),
        ("Ann,Lee,1938-03-25,4", "Anne,Lee,1938-03-25,4"),
        ("Ann,Lee,1938-03-25,4", "Ann,Fox,1938-03-25,9"),
        ("Ann,Lee,1938-03-04,4", "Ann,Lee,1938-04-03,4"),
        ("Ann,Lee,1938-03-25,4", "Ann,Lee,1939-03-25,4"),
    ],
)
def test_an_honest_correction_needs_no_answer(run, before, after):
    run(roster(f"1,{before}"))
    assert outcome(run(roster(f"1,{after}"))) == (0, 1, 0, [])


def test_a_doubtful_change_of_name_is_asked_about_once(run):
    run(roster("1,Ann,Lee,,4"))
    assert outcome(run(roster("1,Ann,Fox,,4"), "--same", "1")) == (0, 1, 0, [])
    assert outcome(run(roster("1,Ann,Fox,,4"))) == (0, 0, 0, [])
    assert AuditEntry.objects.get(resident=Resident.objects.get()).what == "roster import: last name"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ann,Lee,,4", "Tom,Lee,,5"),
        ("Paul,Lee,1938-03-25,4", "Paula,Lee,1938-03-25,5"),
        ("Ann,Lee,,4", "Ann,Lee,,5"),
    ],
)
def test_swapped_ids_follow_the_people(run, one, other):
    run(roster(f"1,{one}", f"2,{other}"))
    first = Resident.objects.get(record_id="1")
    swapped = roster(f"2,{one}", f"1,{other}")
    assert outcome(run(swapped)) == (0, 0, 2, [2, 3])
    assert outcome(run(swapped, "--same", "2=1", "--same", "1=2")) == (0, 2, 0, [])
    assert Resident.objects.values_list("pk", "first_name", "room").get(record_id="2") == (
        first.pk,
        first.first_name,
        "4",
    )
    assert outcome(run(swapped)) == (0, 0, 0, [])


@pytest.mark.parametrize("presence", ["here", "discharged", "died"])
def test_someone_new_with_a_used_id_gets_a_record_of_their_own(run, presence):
    margaret = ResidentFactory(record_id="1", presence=presence)
    assert outcome(run(roster("1,Bea,Fox,,4"))) == (0, 0, 1, [2])
    assert outcome(run(roster("1,Bea,Fox,,4"), "--different", "1")) == (1, 0, 0, [])
    assert people()[margaret.pk] == "1-old Margaret Hale"
    assert not Resident.objects.get(record_id="1").chat_on
    assert outcome(run(roster("1,Bea,Fox,,4"))) == (0, 0, 0, [])


def test_a_corrected_id_keeps_the_record_and_an_old_roster_still_finds_it(run):
    margaret = ResidentFactory(record_id="1002")
    assert outcome(run(roster("1020,Margaret,Hale,,4"))) == (0, 0, 1, [2])
    assert outcome(run(roster("1020,Margaret,Hale,,4"), "--same", "1020=1002")) == (0, 1, 0, [])
    assert outcome(run(roster("1002,Margaret,Hale,,4"))) == (0, 0, 0, [])
    assert people() == {margaret.pk: "1020 Margaret Hale"}


def test_an_id_that_staff_corrected_by_hand_stays(run):
    run(roster("1002,Ann,Lee,,4"))
    Resident.objects.update(record_id="1020")
    assert outcome(run(roster("1002,Ann,Lee,,9"))) == (0, 1, 0, [])
    assert Resident.objects.values_list("record_id", "room").get() == ("1020", "9")


@pytest.mark.parametrize("known_before", [False, True])
def test_zeros_beside_none_are_asked_about_once(run, known_before):
    if known_before:
        run(roster("1002,Ann,Lee,,4"))
    both = roster("1002,Ann,Lee,,4", "01002,Ann,Lee,,4")
    assert outcome(run(both, "--dry-run"))[2:] == (1, [3])
    assert outcome(run(both, "--same", "01002=1002"))[2:] == (1, [])
    assert outcome(run(both)) == (0, 0, 1, [])
    assert Resident.objects.count() == 1


def test_people_who_are_listed_side_by_side_are_not_asked_about(run):
    run(roster("1,Ann,Lee,,4", "2,Tom,Lee,1938-03-25,5"))
    later = roster("1,Ann,Lee,,4", "2,Tom,Lee,1938-03-25,5", "3,Ann,Lee,,6", "4,Bea,Lee,1938-03-25,7", "01,Cy,Poe,,8")
    assert outcome(run(later)) == (3, 0, 0, [])


def test_an_answer_that_is_not_on_offer_settles_nothing(run):
    run(roster("1,Ann,Lee,,4", "2,Tom,Ray,,5"))
    assert outcome(run(roster("1,Bea,Fox,,4"), "--same", "1=2")) == (0, 0, 1, [2])
    assert "two answers" in run(roster("1,Bea,Fox,,4"), "--same", "1", "--different", "1")["errors"][0]["message"]
    assert outcome(run(roster("1,Bea,Fox,,4"), "--leave-out", "1")) == (0, 0, 1, [])


def test_a_plan_is_refused_once_its_id_has_changed_hands(home):
    margaret = ResidentFactory(record_id="1", room="")
    plan = plan_import([RosterRow(2, {"record_id": "1", "first_name": "Margaret", "room": "9"})])
    Resident.objects.filter(pk=margaret.pk).update(record_id="2")
    ResidentFactory(record_id="1", first_name="Bea")
    with pytest.raises(RosterRefusal):
        admit_roster(plan=plan, actor="test")


def test_the_portal_imports_only_once_every_row_is_answered(client, manager):
    margaret = ResidentFactory(record_id="1")
    page = upload(client, roster("1,Tom,Hale,,4", "7,Margaret,Hale,,4")).url
    assert "2 rows to ask you about" in client.post(page, {"confirm": ""}).text
    assert "Say who this is" in client.post(page, {"answer": "", "row-2": "new"}).text
    assert "1 row to ask you about" in client.post(page, {"confirm": ""}).text
    client.post(page, {"answer": "", "row-2": "new", "row-3": "same:1"})
    assert people() == {margaret.pk: "1 Margaret Hale"}
    client.post(page, {"confirm": ""})
    assert people()[margaret.pk] == "7 Margaret Hale"
    assert str(Resident.objects.get(record_id="1")) == "Tom Hale"


@pytest.fixture
def erased(run):
    run(roster("1002,Ann,Lee,1938-03-25,4"))
    remember_erased(resident=Resident.objects.get())
    Resident.objects.all().delete()


@pytest.mark.parametrize("row", ["1002,Ann,Lee,", "01002,ANN,LEE,", "77,Ann,Lee,1938-03-25", "1002,Ann,Fox,1938-03-25"])
def test_an_old_roster_does_not_bring_back_someone_erased(run, erased, row):
    result = run(roster(f"{row},4"), "--different", row.split(",")[0])
    assert outcome(result) == (0, 0, 1, [])
    assert "--readmit" in result["notices"][0]["message"]


def test_their_id_is_free_for_someone_new_whose_record_they_never_get(run, erased):
    assert outcome(run(roster("1002,Tom,Lee,,4"))) == (1, 0, 0, [])
    assert outcome(run(roster("1002,Ann,Lee,1938-03-25,4"))) == (0, 0, 1, [])


def test_the_digests_are_useless_without_the_secret(run, erased, settings):
    assert not any(word in str(ErasedIdentity.objects.values()).lower() for word in ("ann", "lee", "1938-"))
    settings.SECRET_KEY = "another home's secret"
    assert run(roster("1002,Ann,Lee,1938-03-25,4"))["created"] == 1


def test_someone_who_is_back_is_admitted_when_the_command_is_told(run, erased):
    assert outcome(run(roster("1002,Ann,Lee,1938-03-25,4"), "--readmit", "1002")) == (1, 0, 0, [])
    assert not ErasedIdentity.objects.exists()


@pytest.mark.parametrize(("role", "admitted"), [(Role.NURSE, 0), (Role.MANAGER, 1)])
def test_in_the_portal_only_a_manager_can_say_so(client, erased, role, admitted):
    client.force_login(StaffFactory(role=role), "django.contrib.auth.backends.ModelBackend")
    page = upload(client, roster("1002,Ann,Lee,,4")).url
    client.post(page, {"answer": "", "row-2": "readmit"})
    client.post(page, {"confirm": ""})
    assert Resident.objects.count() == admitted
