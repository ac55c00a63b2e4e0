"""A restore does not bring back a resident who was erased after the backup."""

import shutil

import pytest
from django.core.management import call_command

from caregivers.admissions.queries import was_erased
from caregivers.models.deletion import Erasure
from caregivers.records.erasure.actions import erase_resident
from caregivers.records.merging.actions import merge_residents
from companion.models import Alert, Resident, Turn
from tests.clara_site.backup.homes import clara, files_in
from tests.factories import HomeFactory, ResidentFactory, StaffFactory, TurnFactory, call_for_help

pytestmark = pytest.mark.django_db(transaction=True)

IVY = {"first_name": "Ivy", "last_name": "Thornton"}


@pytest.fixture
def archive(folder, tmp_path, settings):
    """Made while Ivy had two records, an open alert and a legal hold. Since then she has been merged and erased."""
    settings.SECRET_KEY = (folder / "secret-key").read_text()
    HomeFactory()
    ivy, double = ResidentFactory(record_id="7", legal_hold=True, **IVY), ResidentFactory(record_id="07", **IVY)
    call_for_help(ivy)
    TurnFactory(resident=double)
    TurnFactory(resident__record_id="8", text="Margaret's words")
    manager = StaffFactory(role="manager")
    clara("backup", tmp_path / "clara.zip")
    Alert.objects.all().delete()
    merge_residents(kept=ivy, dropped=double, actor=manager)
    Resident.objects.filter(pk=ivy.pk).update(presence="discharged", legal_hold=False)
    erase_resident(resident=Resident.objects.get(pk=ivy.pk), actor=manager)
    call_command("flush", interactive=False, inhibit_post_migrate=True, verbosity=0)
    return tmp_path / "clara.zip"


def move_to(new_folder, settings):
    new_folder.mkdir()
    settings.CLARA_DATA_DIR, settings.MEDIA_ROOT, settings.SECRET_KEY = new_folder, new_folder / "uploads", "another"


@pytest.mark.parametrize("into", ["the same folder", "a new folder"])
def test_they_are_erased_again_and_stay_off_the_roster(archive, folder, tmp_path, settings, into):
    key = settings.SECRET_KEY
    if into == "a new folder":
        move_to(tmp_path / "new", settings)

    assert "erased again: 2" in clara("restore", archive)
    assert [resident.record_id for resident in Resident.objects.all()] == ["8"]
    assert [turn.text for turn in Turn.objects.all()] == ["Margaret's words"]
    assert not Erasure.objects.exists()
    assert b"thornton" not in files_in(settings.CLARA_DATA_DIR)["erased-residents"].lower()
    settings.SECRET_KEY = key
    assert was_erased(Resident(record_id="7", **IVY))


def test_without_the_old_folder_the_restore_goes_on_and_says_what_to_check(archive, folder, tmp_path, settings):
    shutil.rmtree(folder)
    move_to(tmp_path / "new", settings)

    assert "Check for residents erased" in clara("restore", archive)
    assert Resident.objects.count() == 3


def test_a_backup_made_after_the_erasure_loses_nobody_who_was_admitted_again(archive, tmp_path):
    clara("restore", archive)
    first = Resident.objects.get().pk - 2
    ResidentFactory(pk=first, record_id="7", **IVY)
    clara("backup", tmp_path / "later.zip")
    call_command("flush", interactive=False, inhibit_post_migrate=True, verbosity=0)

    clara("restore", tmp_path / "later.zip")
    assert Resident.objects.filter(record_id="7").exists()
