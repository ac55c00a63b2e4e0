import pytest
from django.utils import timezone

from companion.actions.devices import GUESSES_PER_ADDRESS, make_pairing_code, revoke_device
from companion.models import Device, PairingCode
from companion.queries.devices import COOKIE
from tests.factories import ResidentFactory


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
