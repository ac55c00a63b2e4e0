import json
from datetime import timedelta

import pytest
from django.utils import timezone
from websockets.exceptions import ConnectionClosed, InvalidStatus

from caregivers.accounts.actions import make_api_token, open_station
from caregivers.accounts.queries import STATION_COOKIE
from caregivers.alerts.cards import open_cards
from caregivers.alerts.queries import escalation_is_running
from caregivers.models import User
from companion.alerts.actions import take_due_steps
from companion.devices.actions import add_device
from companion.devices.queries import COOKIE as DEVICE_COOKIE
from companion.models import Alert
from companion.runtime import nudges
from tests.factories import ResidentFactory, StaffFactory, UnitFactory, call_for_help
from tests.live import eventually


@pytest.fixture
def resident(home):
    return ResidentFactory()


@pytest.fixture
def carer(resident):
    return StaffFactory(units=[resident.unit])


def hears(user):
    return any(card.sounds for card in open_cards(user))


def test_an_unanswered_alert_widens_from_the_unit_to_everyone(resident, carer):
    elsewhere = [UnitFactory()]
    staff = [carer, *(StaffFactory(role=role, units=elsewhere) for role in ("nurse", "carer", "curator"))]
    raised = call_for_help(resident).raised_at
    heard = []
    for seconds in (0, 60, 180):
        take_due_steps(now=raised + timedelta(seconds=seconds))
        heard.append([hears(user) for user in staff])

    assert heard == [[True, False, False, False], [True, True, False, False], [True, True, True, False]]


def test_nobody_assigned_means_everyone(resident):
    stranger = StaffFactory(units=[UnitFactory()])
    call_for_help(resident)
    call_for_help(ResidentFactory(unit=None))

    assert [(card.sounds, card.words.quotes) for card in open_cards(stranger)] == [(True, [])] * 2


def test_a_disclosure_is_for_the_lead_or_else_the_manager(client, resident, carer):
    manager = StaffFactory(role="manager")
    alert = call_for_help(resident, "abuse", "He hit me")
    assert open_cards(manager)[0].words.quotes[0].text == "He hit me"

    lead = StaffFactory(role="safeguarding_lead")
    assert open_cards(lead)[0].words.quotes[0].text == "He hit me"
    for user in (carer, manager):
        client.force_login(user)
        for path in ("/portal/alerts/", f"/portal/alerts/{alert.pk}/", "/api/v1/alerts/", "/api/v1/turns/"):
            page = client.get(path)
            assert (page.status_code, "hit me" in page.text, "abuse" in page.text.lower()) == (200, False, False)
        assert client.post(f"/portal/alerts/{alert.pk}/resolve/", {"outcome": "helped"}).status_code == 403
        assert client.post(f"/api/v1/alerts/{alert.pk}/resolve/", {"outcome": "helped"}).status_code == 403

    client.force_login(lead)
    client.post(f"/portal/alerts/{alert.pk}/resolve/", {"outcome": "referred", "note": "Referred."})
    assert Alert.objects.get().outcome == "referred"


def test_an_alert_is_delivered_only_once_a_screen_has_shown_it(site, resident, carer, client):
    board, tablet = site.board(carer), site.tablet(resident)
    tablet.ask("I've fallen")
    [shown] = board.wait_for("board", lambda frame: frame["alerts"])["alerts"]
    assert Alert.objects.get().state == "raised"

    board.send(type="shown", ids=[shown["id"]])
    tablet.wait_for("status", lambda frame: frame["call"]["status"] == "asked")
    client.post(f"/api/v1/alerts/{shown['id']}/acknowledge/", HTTP_AUTHORIZATION=f"Bearer {make_api_token(user=carer)}")
    assert "Sam" in tablet.wait_for("status", lambda frame: frame["call"]["status"] == "coming")["call"]["text"]


def test_the_servers_own_loop_escalates(site, resident):
    call_for_help(resident, now=timezone.now() - timedelta(seconds=61))
    assert eventually(lambda: Alert.objects.get().reach) == Alert.Reach.NURSE


def test_a_station_shows_only_room_and_tier_and_ends_with_the_account(site, resident, carer):
    call_for_help(resident)
    cookie = {"Cookie": f"{STATION_COOKIE}={open_station(user=carer)}"}
    station = site.open("/ws/board/", headers=cookie, origin=site.url)
    frame = station.wait_for("board")

    assert frame["alerts"][0]["sounds"]
    assert "Room 4" in frame["alerts"][0]["html"]
    assert not any(word in json.dumps(frame).lower() for word in ("margaret", "fall"))

    User.objects.update(is_active=False)
    site.run(nudges.nudge, group=nudges.BOARDS)
    with pytest.raises(ConnectionClosed):
        station.wait_for("never")


def test_signing_in_on_a_residents_tablet_does_not_leave_it_a_station(client, resident, carer):
    client.cookies[DEVICE_COOKIE] = add_device(resident=resident, name="Tablet")
    client.force_login(carer)
    pages = ("/portal/today/", "/portal/residents/", "/portal/alerts/")

    made = [STATION_COOKIE in client.get(page, headers={"Accept": "text/html"}).cookies for page in pages]
    assert made == [False, False, True]


def test_the_board_is_closed_to_curators_and_tablets(site, resident):
    with pytest.raises(InvalidStatus):
        site.board(StaffFactory(role="curator"))
    with pytest.raises(InvalidStatus):
        site.tablet(resident, "/ws/board/")


def test_a_silent_escalation_loop_is_noticed(home):
    home.escalation_ran_at = now = timezone.now()
    assert escalation_is_running(home, now + timedelta(seconds=10))
    assert not escalation_is_running(home, now + timedelta(seconds=31))
