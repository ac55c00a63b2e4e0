from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from caregivers import audit
from caregivers.models.admission import FormerUnitName
from companion.models import Resident, Unit
from tests.factories import ChannelFactory, ResidentFactory, StaffFactory, UnitFactory

HEAD = "Id,First,Unit\n"


def units():
    return dict(Resident.objects.values_list("first_name", "unit__name"))


def test_a_roster_follows_a_unit_through_its_renamings(client, manager, run):
    run(HEAD + "1,Ann,Rose\n2,Tom,Rose\n")
    for name in ("Garden", "Orchard"):
        client.post(reverse("rename_unit", args=[Unit.objects.get().pk]), {"name": name})
    assert run(HEAD + "1,Ann,Rose\n2,Tom,Oak\n3,Bea,ROSE\n4,Cy,Garden\n")["new_units"] == ["Oak"]
    assert units() == {"Ann": "Orchard", "Tom": "Oak", "Bea": "Orchard", "Cy": "Orchard"}


def test_a_name_that_is_given_to_another_unit_means_that_unit(client, manager, run):
    client.post(reverse("rename_unit", args=[UnitFactory(name="Rose").pk]), {"name": "Garden"})
    client.post(reverse("add_unit"), {"name": "Rose"})
    run(HEAD + "1,Ann,rose\n")
    assert units() == {"Ann": "Rose"}


def test_an_upgrade_recalls_earlier_renamings(home):
    UnitFactory(name="Path to Orchard"), UnitFactory(name="Oak")
    for change in ("Rose to Garden", "Garden to Path to Orchard", "Oak to Elm", "Elm to Oak"):
        audit.changed("test", f"renamed the unit {change}")
    import_module("caregivers.migrations.0007_roster_memory").recall_renamed_units(apps, None)
    assert dict(FormerUnitName.objects.values_list("name", "unit__name")) == {
        "Rose": "Path to Orchard",
        "Garden": "Path to Orchard",
        "Elm": "Oak",
    }


def test_a_unit_where_nobody_lives_is_removed_and_past_residents_stay(client, manager):
    page = reverse("remove_unit", args=[ResidentFactory(presence="died").unit_id])
    assert "Remove Unit" in client.get(page).text
    client.post(page)
    assert (Unit.objects.count(), units()) == (0, {"Margaret": None})


@pytest.mark.parametrize("occupy", [ResidentFactory, ChannelFactory])
def test_a_unit_in_use_goes_only_in_favour_of_another(client, manager, run, occupy):
    rose, garden = UnitFactory(name="Rose"), UnitFactory(name="Garden")
    occupant, carer = occupy(unit=rose), StaffFactory(units=[rose])
    page = reverse("remove_unit", args=[rose.pk])
    assert "Choose the unit that" in client.post(page).text
    client.post(page, {"successor": garden.pk})
    occupant.refresh_from_db()
    assert (occupant.unit, list(carer.units.all())) == (garden, [])
    run(HEAD + "9,Ann,Rose\n")
    assert units()["Ann"] == "Garden"
