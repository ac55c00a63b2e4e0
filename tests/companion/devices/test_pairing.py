import pytest
from django.db import OperationalError
from django.utils import timezone

from caregivers.records.actions import record_leaving, record_return
from companion.devices.actions import GUESSES_PER_ADDRESS, make_pairing_code, revoke_device
from companion.devices.queries import COOKIE
from companion.models import Device, Home, PairingCode
from tests.factories import ResidentFactory, StaffFactory


@pytest.fixture
def code(home):
    return make_pairing_code(resident=ResidentFactory(), actor=None)


def test_a_code_pairs_once_however_it_is_typed(client, code):
    assert client.get("/chat/").url == "/pair/"
    assert client.post("/pair/", {"code": f" {code.lower().replace('-', ' ')} "}).url == "/chat/"
    assert client.get("/chat/").status_code == 200
    assert client.cookies[COOKIE].value not in Device.objects.get().token_digest

    assert "wrong, used or out of date" in client.post("/pair/", {"code": code}).text
    assert Device.objects.count() == 1


def test_opening_the_qr_link_does_not_spend_the_code(client, code):
    assert code in client.get("/pair/", {"code": code}).text
    assert not Device.objects.exists()


def test_a_code_expires(client, code):
    PairingCode.objects.update(expires_at=timezone.now())
    client.post("/pair/", {"code": code})
    assert not Device.objects.exists()


def test_guessing_is_throttled(client, code):
    for _ in range(GUESSES_PER_ADDRESS):
        client.post("/pair/", {"code": "AAAA-AAAA"})

    assert client.post("/pair/", {"code": code}).status_code == 429
    assert not Device.objects.exists()


def test_a_revoked_tablet_goes_back_to_pairing(client, code):
    client.post("/pair/", {"code": code})
    revoke_device(device=Device.objects.get(), actor=None)
    assert client.get("/chat/").url == "/pair/"


@pytest.fixture
def first(client, code):
    """The resident that the client is now paired with."""
    client.post("/pair/", {"code": code})
    return Device.objects.get().resident


def pair_with_someone_else(client):
    second = ResidentFactory()
    client.post("/pair/", {"code": make_pairing_code(resident=second, actor=None)})
    return second


def test_pairing_with_someone_else_ends_the_first_pairing(client, first):
    second = pair_with_someone_else(client)
    assert Device.objects.get(revoked_at=None).resident == second
    assert client.cookies["clara_resident"].value == str(second.pk)


def test_a_wrong_code_leaves_the_pairing_alone(client, first):
    assert 'id="help"' in client.post("/pair/", {"code": "AAAA-AAAA"}).text
    assert client.get("/chat/").status_code == 200


def test_a_tablet_given_to_someone_else_is_not_restored_after_hospital(client, first):
    nurse = StaffFactory()
    record_leaving(resident=first, presence="hospital", actor=nurse)
    pair_with_someone_else(client)
    assert record_return(resident=first, actor=nurse) == 0


def test_staff_can_disconnect_a_tablet_that_is_paused(client, first):
    nurse = StaffFactory(units=[first.unit])
    record_leaving(resident=first, presence="hospital", actor=nurse)
    client.force_login(nurse)
    assert "Paused until they return" in client.get(f"/portal/residents/{first.pk}/devices/").text
    revoke_device(device=Device.objects.get(), actor=nurse)
    assert record_return(resident=first, actor=nurse) == 0


@pytest.mark.parametrize("path", ["/", "/chat/", "/pair/"])
def test_with_the_database_away_a_tablet_still_has_help(client, first, monkeypatch, path):
    def away():
        raise OperationalError

    monkeypatch.setattr(Home, "load", away)
    client.raise_request_exception = False
    response = client.get(path)
    assert (response.status_code, 'id="help"' in response.text) == (500, True)


@pytest.mark.parametrize("path", ["/portal/sign-in/", "/no-such-page/"])
def test_only_on_a_tablet_do_other_pages_speak_of_the_call_bell(client, first, path):
    assert "press your call bell" in client.get(path).text
    client.cookies.clear()
    assert "call bell" not in client.get(path).text


def test_the_page_for_a_wrong_address_speaks_of_the_call_bell(client, first):
    response = client.get("/chat/", headers={"host": "elsewhere.example"})
    assert (response.status_code, "press your call bell" in response.text) == (400, True)


def test_the_page_that_is_cached_names_nobody(client, first):
    assert first.name in client.get("/chat/").text
    assert first.name not in client.get("/chat/offline/").text


def test_a_code_made_at_the_server_gives_an_address_that_a_tablet_can_open(client, home, settings):
    resident = ResidentFactory()
    client.force_login(StaffFactory(units=[resident.unit]))
    settings.CLARA_OWN_CERTIFICATE, settings.CLARA_LINK_BASE = True, "https://192.0.2.7:8000"
    assert "https://192.0.2.7:8000/pair/" in client.post(f"/portal/residents/{resident.pk}/devices/").text


def test_a_carer_who_signs_in_on_a_tablet_does_not_leave_it_as_a_station(client, first):
    client.force_login(StaffFactory(units=[first.unit]))
    client.get("/portal/", headers={"accept": "text/html"}, follow=True)
    client.cookies.pop("sessionid")
    assert "data-return-after" in client.get("/portal/alerts/", follow=True).text


def test_a_tablet_that_was_made_a_station_speaks_of_the_call_bell_and_stays(client, first):
    client.force_login(StaffFactory(units=[first.unit]))
    client.get("/portal/alerts/")
    client.cookies.pop("sessionid")
    station = client.get("/portal/alerts/").text
    assert ("Back to Clara" in station, "data-return-after" in station) == (True, False)
