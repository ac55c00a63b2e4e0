import socket
import ssl
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from http.client import HTTPConnection, HTTPSConnection

import pytest
from cryptography import x509
from django.core.exceptions import ImproperlyConfigured
from django.utils import timezone

from clara_site.serving import own_certificates
from clara_site.serving.authority import Authority
from clara_site.serving.own_certificates import AUTHORITIES, authorities, authority_for, certificate_file
from clara_site.serving.tls import Certificates
from tests.clara_site.serving.ports import handshake, listening, trusting


@pytest.fixture
def authority():
    return authority_for("192.168.1.20")


@pytest.mark.parametrize("loop", ["auto", "asyncio"])
def test_one_port_answers_both_schemes_whatever_other_connections_do(authority, loop):
    with listening(Certificates(), loop=loop) as port, socket.create_connection(("127.0.0.1", port)):
        socket.create_connection(("127.0.0.1", port)).close()
        with pytest.raises(ssl.SSLCertVerificationError):
            handshake(port, Authority.create([]).public_pem)
        secure = HTTPSConnection("127.0.0.1", port, context=trusting(authority.public_pem))
        for connection, scheme in ((secure, b"https"), (HTTPConnection("127.0.0.1", port), b"http")):
            connection.request("GET", "/")
            assert connection.getresponse().read() == scheme
            connection.close()


@pytest.mark.parametrize("host", ["bank.example.com", "www.example.org", "bank.care", "192.168.1.21", "fd00::9"])
def test_a_stolen_key_cannot_vouch_for_another_machine(authority, tmp_path, monkeypatch, host):
    monkeypatch.setattr(Authority, "hosts", [host])
    (tmp_path / "forged.pem").write_bytes(authority.issue(timezone.now()))

    with listening(Certificates(tmp_path / "forged.pem")) as port, pytest.raises(ssl.SSLError, match="subtree"):
        handshake(port, authority.public_pem, host)


def test_the_certificate_is_one_that_apple_accepts_and_the_keys_are_private(authority, tmp_path):
    file = certificate_file("care")
    certificate = x509.load_pem_x509_certificate(file.read_bytes())

    assert certificate.not_valid_after_utc - certificate.not_valid_before_utc < timedelta(days=398)
    assert x509.OID_SERVER_AUTH in certificate.extensions.get_extension_for_class(x509.ExtendedKeyUsage).value
    assert {path.stat().st_mode & 0o777 for path in (file, tmp_path / AUTHORITIES)} == {0o600}
    assert b"PRIVATE" not in authority.public_pem


@pytest.mark.parametrize("made_days_ago", [300, 800, -800])
def test_a_certificate_that_is_old_or_from_the_future_is_replaced_while_serving(authority, made_days_ago):
    with listening(Certificates()) as port:
        first = handshake(port, authority.public_pem, "care")
        assert handshake(port, authority.public_pem, "care.local") == first
        certificate_file("care").write_bytes(authority.issue(timezone.now() - timedelta(days=made_days_ago)))

        renewed = handshake(port, authority.public_pem, "care")

    assert ssl.cert_time_to_seconds(renewed["notAfter"]) > (timezone.now() + timedelta(days=365)).timestamp()
    assert renewed["serialNumber"] != first["serialNumber"]


def test_with_a_full_disk_the_present_certificate_is_still_served(authority, monkeypatch):
    def full(path, content):
        raise OSError("No space left on device")

    certificate_file("care").write_bytes(authority.issue(timezone.now() - timedelta(days=300)))
    monkeypatch.setattr(own_certificates, "_write_privately", full)

    with listening(Certificates()) as port:
        assert handshake(port, authority.public_pem)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a second loopback address")
def test_after_a_change_of_address_the_name_stays_trusted_and_the_address_gets_a_new_authority(authority, settings):
    with listening(Certificates(), host="127.0.0.2") as port:
        assert handshake(port, authority.public_pem, "care.local", "127.0.0.2")
        assert len(authorities()) == 1
        with pytest.raises(ssl.SSLCertVerificationError):
            handshake(port, authority.public_pem, address="127.0.0.2")

        assert handshake(port, authority_for("127.0.0.2").public_pem, address="127.0.0.2")
        assert handshake(port, authority.public_pem, "care.local", "127.0.0.2")
    assert "127.0.0.2" in settings.ALLOWED_HOSTS


def test_a_stranger_cannot_add_a_name(authority):
    with listening(Certificates()) as port, pytest.raises(ssl.SSLError, match="mismatch"):
        handshake(port, authority.public_pem, "bank.example.org")

    assert len(authorities()) == 1


def test_workers_that_start_together_agree_on_one_certificate():
    with ThreadPoolExecutor(4) as workers:
        served = set(workers.map(lambda host: certificate_file(host).read_bytes(), ["care"] * 4))

    assert (len(served), len(authorities())) == (1, 1)


def test_a_damaged_authority_is_reported_and_not_replaced(tmp_path):
    (tmp_path / AUTHORITIES).write_text("damaged")

    with pytest.raises(ImproperlyConfigured, match="is damaged"):
        authority_for("care")
