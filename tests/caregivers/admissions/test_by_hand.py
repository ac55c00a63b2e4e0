from datetime import date

import pytest
from django.urls import reverse

from caregivers.accounts.actions import make_api_token
from caregivers.admissions.actions import remember_erased
from caregivers.admissions.queries import details_of, erasure_digests
from caregivers.models import AuditEntry
from caregivers.models.admission import ErasedIdentity
from companion.models import Resident
from tests.factories import ResidentFactory

IVY = {"first_name": "Ivy", "last_name": "Thornton", "date_of_birth": date(1938, 3, 12)}
TICK = 'name="despite_likeness"'


def admit(client, **data):
    return client.post(reverse("admit_resident"), {"record_id": "new", **IVY, **data})


@pytest.mark.parametrize("typed", [{}, {"last_name": "Thorton"}, {"first_name": "IVY", "date_of_birth": ""}])
def test_a_likely_double_is_named_and_admitted_only_once_checked(client, nurse, typed):
    ResidentFactory(record_id="A1", **IVY)

    page = admit(client, **typed).text
    assert "Ivy Thornton, born 12 Mar 1938" in page
    assert TICK in page
    assert Resident.objects.count() == 1

    admit(client, **typed, despite_likeness="on")
    assert Resident.objects.count() == 2


def test_a_spouse_is_admitted_without_a_question(client, nurse):
    ResidentFactory(record_id="A1", **IVY)
    assert TICK not in client.get(reverse("admit_resident")).text
    assert admit(client, first_name="Harold", date_of_birth="1936-07-01").status_code == 302


def test_someone_erased_comes_back_only_once_checked_and_that_is_audited(client, nurse):
    erased = ResidentFactory(record_id="A1", **IVY)
    remember_erased(resident=erased)
    erased.delete()
    ResidentFactory(record_id="namesake", first_name="Ivy", last_name="Thornton", date_of_birth=None)

    assert "whose record was erased" in admit(client, record_id="A1").text
    assert Resident.objects.count() == 1

    admit(client, record_id="A1", despite_likeness="on")
    assert AuditEntry.objects.filter(what="admitted again after erasure", resident__record_id="A1").exists()
    assert not ErasedIdentity.objects.exists()


@pytest.fixture(params=["Ivy Thornton, born 12 Mar 1938", "whose record was erased"])
def doubt(request, home):
    """What Clara should say of Ivy, whom it has or has erased."""
    ivy = ResidentFactory(record_id="A1", **IVY)
    if "erased" in request.param:
        remember_erased(resident=ivy)
        ivy.delete()
    return request.param


def test_the_api_asks_too_but_admits_a_mere_namesake(client, nurse, doubt):
    def post(**data):
        token = {"HTTP_AUTHORIZATION": f"Bearer {make_api_token(user=nurse)}"}
        return client.post("/api/v1/residents/", {"record_id": "new", **IVY, **data}, "application/json", **token)

    refusal = post()
    assert refusal.status_code == 409
    assert doubt in refusal.json()["detail"]
    assert post(record_id="namesake", date_of_birth=None).status_code == 201
    assert post(despite_likeness=True).json()["record_id"] == "new"
    assert not ErasedIdentity.objects.filter(digest__in=erasure_digests(details_of(Resident(**IVY)))).exists()


def test_the_admin_asks_too(client, manager, doubt):
    address = reverse("admin:companion_resident_add")
    blank = client.get(address)
    forms = [
        blank.context["adminform"].form,
        *(one.formset.management_form for one in blank.context["inline_admin_formsets"]),
    ]
    typed = {field.html_name: field.value() for form in forms for field in form if field.value() is not None}
    typed |= {"record_id": "new", **IVY}
    assert TICK not in blank.text

    assert doubt in client.post(address, typed).text
    assert not Resident.objects.filter(record_id="new").exists()

    client.post(address, typed | {"despite_likeness": "on"})
    assert Resident.objects.filter(record_id="new").exists()
