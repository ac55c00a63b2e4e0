import pytest

from clara_site import environment
from clara_site.serving import tls


@pytest.fixture(autouse=True)
def machine(settings, tmp_path, monkeypatch):
    """A machine called "care" that makes its own certificate, and looks at it again for every connection."""
    hosts = ["localhost", "127.0.0.1", "[::1]", "care", "care.local", "192.168.1.20"]
    monkeypatch.setattr(environment, "own_hosts", lambda: hosts)
    monkeypatch.setattr(tls, "RELOAD_SECONDS", 0)
    settings.CLARA_DATA_DIR, settings.ALLOWED_HOSTS = tmp_path, [*hosts, ".example.org"]
    settings.CLARA_OWN_CERTIFICATE, settings.CLARA_LINK_BASE = True, "https://192.168.1.20:8000"
