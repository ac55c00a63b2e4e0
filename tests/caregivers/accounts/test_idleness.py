import pytest
from django.test import Client
from django.urls import reverse
from django_otp.plugins.otp_totp.models import TOTPDevice
from websockets.exceptions import ConnectionClosed

from companion.runtime import nudges
from tests.caregivers.accounts.steps import browser_of, is_in, leave_alone, logged
from tests.factories import StaffFactory


@pytest.mark.parametrize(("headers", "stays_in"), [({}, True), ({"X-Clara-Background": "1"}, False)])
def test_only_a_persons_own_requests_keep_them_signed_in(carer, headers, stays_in):
    screen = browser_of(carer)
    leave_alone(20)
    assert screen.get(reverse("time_left"), headers=headers).json()["seconds"] > 0
    leave_alone(20)
    assert is_in(screen) == stays_in
    assert ("signed out for being idle" in logged()) != stays_in


def test_a_shorter_setting_applies_at_once_to_the_admin_and_the_api(home, manager):
    admin, api = browser_of(manager), browser_of(manager)
    leave_alone(3)
    home.idle_minutes = 2
    home.save()
    assert admin.get("/admin/").status_code == 302
    assert api.get("/api/v1/alerts/", headers={"Accept": "application/json"}).status_code == 401


def test_any_page_leaves_one_station_that_also_sounds_on_the_sign_in_page(carer):
    screen = Client(headers={"Accept": "text/html"})
    assert 'id="alerts"' not in screen.get(reverse("sign_in")).text
    screen.force_login(carer)
    for page in ("account", "board", "account"):
        screen.get(reverse(page))
    assert carer.stations.count() == 1
    leave_alone(31)
    assert 'data-signed-in="no"' in screen.get(reverse("account"), follow=True).text
    assert "Station board" in screen.get(reverse("board")).text


def test_a_curator_leaves_no_station(home):
    curator = StaffFactory(role="curator")
    assert is_in(browser_of(curator))
    assert not curator.stations.exists()


def socket_of(site, screen):
    cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in screen.cookies.items())
    return site.open("/ws/board/", headers={"Cookie": cookies}, origin=site.url)


def test_the_socket_is_not_activity_and_falls_back_to_the_station(site, carer):
    line = socket_of(site, browser_of(carer))
    line.wait_for("board", signed_in=True)
    leave_alone(20)
    line.send(type="ping")
    line.wait_for("pong")
    leave_alone(20)
    site.run(nudges.nudge, group=nudges.BOARDS)
    assert line.wait_for("board", signed_in=False)


def test_the_socket_refuses_a_password_without_its_code(site, carer):
    TOTPDevice.objects.create(user=carer)
    with pytest.raises(ConnectionClosed, match="4401"):
        socket_of(site, browser_of(carer)).wait_for("board")
