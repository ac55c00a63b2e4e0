import shutil
import ssl
import subprocess
import urllib.request

import pytest
from django.core.management import CommandError, call_command

from clara_site.serving import tls
from clara_site.serving.tls import Certificates
from tests.clara_site.serving.ports import handshake, listening
from tests.slow.processes import Installation

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificates")


@pytest.fixture
def pem(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    request = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=clara -addext subjectAltName=IP:127.0.0.1"
    )
    for name, lock in (("own", "-nodes"), ("other", "-nodes"), ("locked", "-passout pass:secret")):
        command = f"openssl {request} {lock} -keyout {name}.key -out {name}.crt"
        subprocess.run(command.split(), check=True, capture_output=True)
    return tmp_path


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--keyfile own.key", "needs --certfile"),
        ("--certfile lost.crt", "cannot read lost.crt"),
        ("--certfile own.crt", "own.crt holds no private key"),
        ("--certfile own.key --keyfile own.crt", "own.key holds no certificate"),
        ("--certfile own.crt --keyfile other.key", "not this certificate's"),
        ("--certfile locked.crt --keyfile locked.key", "passphrase"),
    ],
)
def test_a_bad_certificate_names_its_fault(pem, flags, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("serve", *flags.split())


class SecureInstallation(Installation):
    def get(self, path, token=None):
        trusting = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile="own.crt"))
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), trusting)
        with opener.open(f"https://127.0.0.1:{self.port}{path}") as response:
            return response.headers


def test_a_replaced_certificate_is_served_and_a_half_replaced_one_is_not(pem, monkeypatch):
    monkeypatch.setattr(tls, "RELOAD_SECONDS", 0)
    with listening(Certificates(pem / "own.crt", pem / "own.key")) as port:
        own, other = ((pem / f"{name}.crt").read_bytes() for name in ("own", "other"))
        first = handshake(port, own)

        shutil.copy("other.crt", "own.crt")
        assert handshake(port, own) == first
        shutil.copy("other.key", "own.key")
        assert handshake(port, other) != first


@pytest.mark.slow
def test_it_serves_https_with_secure_cookies(pem, embedder):
    with SecureInstallation(pem) as clara:
        clara.set_up_demo()
        clara.serve("--certfile", "own.crt", "--keyfile", "own.key")

        assert "Secure" in clara.get("/pair/")["Set-Cookie"]
        assert f"https://127.0.0.1:{clara.port}/chat/" in (pem / "server.log").read_text()
