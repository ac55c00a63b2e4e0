import pytest
from django.urls import reverse

from caregivers.models import Role, User
from caregivers.records.actions import record_leaving, record_return
from companion.devices.actions import add_device, make_pairing_code, revoke_device
from companion.devices.queries import device_for
from companion.models import Resident
from companion.signals import resident_left
from tests.factories import call_for_help


def test_undoing_restores_only_the_devices_that_leaving_revoked(resident, manager):
    lost, kept = (add_device(resident=resident, name=name) for name in ("Lost", "Kept"))
    revoke_device(device=device_for(lost), actor=manager)
    make_pairing_code(resident=resident, actor=manager)
    for presence in ("hospital", "died"):
        record_leaving(resident=resident, presence=presence, actor=manager)
    assert (device_for(kept), resident.pairing_codes.count(), resident.chat_on) == (None, 0, False)
    assert record_return(resident=resident, actor=manager) == 1
    assert device_for(lost) is None
    assert device_for(kept).resident.chat_on


def test_leaving_is_announced_and_closes_no_alert(client, resident, manager):
    alert, heard = call_for_help(resident), []

    def listen(resident, **_):
        heard.append(resident.presence)

    resident_left.connect(listen)
    page = client.post(reverse("record_leaving", args=[resident.pk]), {"presence": "hospital"}, follow=True)
    alert.refresh_from_db()
    assert (heard, alert.resolved_at) == (["hospital"], None)
    assert "still open" in page.text


@pytest.mark.parametrize(
    ("role", "name", "data"),
    [
        *((Role.CARER, name, {}) for name in ["record_leaving", "record_return", "legal_hold", "export_resident"]),
        (Role.NURSE, "erase_resident", {"name": "Margaret Hale"}),
        (Role.NURSE, "legal_hold", {"lift": ""}),
    ],
)
def test_junior_roles_are_refused(client, resident, manager, role, name, data):
    User.objects.update(role=role)
    manager.units.add(resident.unit)
    assert client.post(reverse(name, args=[resident.pk]), data).status_code == 403


def test_erasure_needs_their_name_no_hold_and_no_open_call(client, resident, manager):
    def post(page, **data):
        return client.post(reverse(page, args=[resident.pk]), data, follow=True).text

    assert "discharge or death first" in post("erase_resident", name="Margaret Hale")
    post("record_leaving", presence="discharged")
    assert "not their name" in post("erase_resident", name="yes")
    post("legal_hold")
    assert "under a legal hold" in post("erase_resident", name="Margaret Hale")
    post("legal_hold", lift="")
    alert = call_for_help(resident)
    assert "must be resolved first" in post("erase_resident", name="Margaret Hale")
    alert.delete()
    assert "is erased" in post("erase_resident", name="margaret hale")
    assert not Resident.objects.exists()
