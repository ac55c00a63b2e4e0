"""A tablet is stood in for from loopback: by the host that it asks for, or by a proxy that names it."""

import socket
from http.client import HTTPConnection

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from caregivers.accounts.actions import make_api_token
from clara_site.serving.own_certificates import authority_for
from clara_site.serving.tls import Certificates
from clara_site.worker import load_application
from companion.devices.actions import add_device
from companion.devices.queries import COOKIE
from companion.models import Turn
from tests.clara_site.serving.ports import listening
from tests.factories import ResidentFactory, StaffFactory
from tests.live import Line

TABLET = {"Host": "care.local:8000"}
THROUGH_A_PROXY = {"X-Forwarded-For": "192.168.1.77"}


@pytest.fixture
def port(transactional_db, home):
    with listening(Certificates(), load_application()) as running:
        yield running


def ask(port, path, headers, method="GET"):
    connection = HTTPConnection("127.0.0.1", port)
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    response.text = response.read().decode()
    connection.close()
    return response


def test_a_paired_tablet_is_told_to_use_the_bell_and_how_to_trust_clara(port):
    resident = ResidentFactory(first_name="Margaret", preferred_name="Margaret")
    page = ask(port, "/chat/", {**TABLET, "Cookie": f"{COOKIE}={add_device(resident=resident, name='Tablet')}"})

    authority = authority_for("care.local")
    assert "press your call bell" in page.text
    assert authority.fingerprint[:23] in page.text
    assert "Margaret" not in page.text
    assert "<form" not in ask(port, "/portal/sign-in/", TABLET).text
    assert ask(port, "/trust/clara.crt", TABLET).text.encode() == authority.public_pem
    assert '"database": "ok"' in ask(port, "/healthz", TABLET).text


@pytest.mark.parametrize("device", [TABLET, THROUGH_A_PROXY])
def test_no_password_or_token_is_taken_except_from_this_machine(port, device):
    token = {"Authorization": f"Bearer {make_api_token(user=StaffFactory(role='manager'))}"}

    for path in ("/api/v1/alerts/", "/metrics", "/static/../api/v1/alerts/"):
        assert ask(port, path, {**device, **token}).status == 403
    for path in ("/portal/sign-in/", "/pair/", "/voice/hear/", "/healthz"):
        assert "nothing over plain HTTP" in ask(port, path, device, "POST").text
    assert ask(port, "/api/v1/alerts/", token).status == 200
    assert ask(port, "/api/v1/alerts/", {**device, **token, "X-Forwarded-Proto": "https"}).status == 200


def test_no_word_is_taken_and_a_page_that_was_left_open_is_made_to_load_again(port):
    def open_socket(*token, **options):
        return Line(
            "ws://care.local:8000/ws/chat/", *token, sock=socket.create_connection(("127.0.0.1", port)), **options
        )

    token = add_device(resident=ResidentFactory(), name="Tablet")
    with pytest.raises(InvalidStatus):
        open_socket(token)

    page = open_socket(headers={"Cookie": f"{COOKIE}={token}"}, origin="http://care.local:8000")
    with pytest.raises(ConnectionClosed, match="4401"):
        page.ask("Hello")
    assert not Turn.objects.exists()


def test_this_machine_gets_cookies_that_it_can_send_back(port, settings):
    settings.CSRF_COOKIE_SECURE = settings.SESSION_COOKIE_SECURE = True

    assert "Secure" not in ask(port, "/pair/", {}).headers["Set-Cookie"]
    assert "Secure" in ask(port, "/pair/", {"X-Forwarded-Proto": "https"}).headers["Set-Cookie"]


def test_where_https_is_provided_by_others_a_page_is_sent_there(port, settings):
    settings.CLARA_OWN_CERTIFICATE, settings.CLARA_LINK_BASE = False, "https://clara.example.org"

    assert ask(port, "/chat/?a=b", THROUGH_A_PROXY).headers["Location"] == "https://clara.example.org/chat/?a=b"
    assert ask(port, "/trust/", {}).status == 404


def test_a_proxy_that_is_not_believed_is_named():
    with listening(Certificates(), load_application(), forwarded_allow_ips=["192.168.1.2"]) as port:
        refusal = ask(port, "/chat/", {**TABLET, "X-Forwarded-Proto": "https"})

    assert "If 127.0.0.1 is your HTTPS proxy" in refusal.text
