from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse

from clara_site.serving import addresses
from clara_site.serving.proxies import LOOPBACK, read_proxies
from clara_site.serving.site import Site, choose_site
from tests.factories import ResidentFactory, StaffFactory


@pytest.mark.parametrize(
    ("host", "public", "has_certfile", "site"),
    [
        ("127.0.0.1", "", False, Site("http://127.0.0.1:8000", False)),
        ("0.0.0.0", "", False, Site("https://192.168.1.20:8000", True)),
        ("fd00::2", "", False, Site("https://[fd00::2]:8000", True)),
        ("care.local", "", True, Site("https://care.local:8000", False)),
        ("0.0.0.0", "https://clara.example.org", False, Site("https://clara.example.org", False)),
        ("0.0.0.0", "https://care.local:8000", False, Site("https://care.local:8000", True)),
        ("0.0.0.0", "http://care.local:8000", False, Site("https://care.local:8000", True)),
        ("0.0.0.0", "http://care.local", False, Site("https://care.local:80", True)),
    ],
)
def test_clara_makes_a_certificate_only_where_nothing_else_gives_https(
    settings, monkeypatch, host, public, has_certfile, site
):
    settings.CLARA_PUBLIC_URL = public
    monkeypatch.setattr(addresses, "network_address", lambda: "192.168.1.20")

    assert choose_site(host, 8000, on_network=not addresses.is_loopback(host), has_certfile=has_certfile) == site


def test_a_password_link_from_the_console_is_never_a_plain_one(home, settings):
    settings.CLARA_PUBLIC_URL, printed = "http://care.local:8000", StringIO()

    call_command("reset_password", StaffFactory().username, stdout=printed)

    assert printed.getvalue().startswith("https://care.local:8000/")


def test_staff_who_pair_a_tablet_are_told_where_it_can_get_the_certificate(home, client):
    client.force_login(StaffFactory(role="manager"))

    page = client.get(reverse("devices", args=[ResidentFactory().pk]), headers={"Host": "care"})

    assert "http://192.168.1.20:8000/trust/" in page.text


def test_in_a_container_a_device_gets_the_certificate_for_the_address_that_it_used(settings):
    settings.CLARA_PUBLIC_URL = "https://192.168.1.20:8000"

    assert addresses.host_asked_for(None, "172.18.0.4") == "192.168.1.20"


@pytest.mark.parametrize(
    ("setting", "believed", "ignored"),
    [
        ("", LOOPBACK, []),
        ("*", LOOPBACK, ["*"]),
        ("172.30.83.1,", ["172.30.83.1"], []),
        ("10.0.0.0/24, 0.0.0.0/0,::/0,*,nginx", ["10.0.0.0/24"], ["0.0.0.0/0", "::/0", "*", "nginx"]),
    ],
)
def test_only_named_proxies_may_say_who_the_client_is(setting, believed, ignored):
    assert read_proxies(setting) == (believed, ignored)
