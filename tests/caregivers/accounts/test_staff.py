import pytest
from django.test import Client
from django.urls import reverse
from websockets.exceptions import ConnectionClosed

from caregivers.accounts.actions import make_api_token
from caregivers.models import User
from caregivers.staff.actions import close_account
from companion.models import Unit
from tests.caregivers.accounts.steps import browser_of, is_in, logged
from tests.factories import PASSWORD, StaffFactory


def details(user, **changes):
    return {"name": user.name, "username": user.username, "email": user.email, "role": user.role, **changes}


def api_status(token):
    return Client().get("/api/v1/alerts/", headers={"Authorization": f"Bearer {token}"}).status_code


def test_someone_new_gets_a_link_and_no_password(office, carer):
    unit = carer.units.get()
    page = office.post(reverse("add_staff"), {"name": "Ana", "username": "ana", "role": "nurse", "units": [unit.pk]})
    ana = User.objects.get(username="ana")
    assert (ana.role, ana.units.get(), ana.has_usable_password()) == ("nurse", unit, False)
    assert "Choose a password" in Client().get(page.context["link"], follow=True).text


def test_a_username_is_taken_in_any_case_and_the_form_keeps_the_rest(office, carer):
    page = office.post(reverse("add_staff"), {"name": "Samira Khan", "username": "SAM", "role": "carer"})
    assert "already has that username" in page.text
    assert "Samira Khan" in page.text


def test_a_change_of_role_and_units_is_audited(office, carer):
    office.post(reverse("staff_member", args=[carer.pk]), details(carer, role="nurse"))
    assert logged(kind="change") == ["account sam: role from carer to nurse; units to none"]


def test_the_last_manager_who_can_sign_in_stays(office, manager):
    StaffFactory(role="manager", is_active=False)
    office.post(reverse("add_staff"), {"name": "Ana", "username": "ana", "role": "manager"})
    assert (
        "only manager" in office.post(reverse("staff_member", args=[manager.pk]), details(manager, role="nurse")).text
    )
    assert "only manager" in office.post(reverse("close_account", args=[manager.pk]), follow=True).text
    office.post(f"/admin/caregivers/user/{manager.pk}/change/", details(manager, role="nurse"))
    assert User.objects.get(pk=manager.pk).is_manager


def test_a_manager_may_step_down_for_another(office, manager):
    StaffFactory(role="manager")
    page = office.post(reverse("staff_member", args=[manager.pk]), details(manager, role="nurse"), follow=True)
    assert page.status_code == 200
    assert office.get(reverse("staff")).status_code == 403


def test_closing_ends_every_credential_and_reopening_revives_none(office, carer):
    screen, token = browser_of(carer), make_api_token(user=carer)
    office.post(reverse("close_account", args=[carer.pk]))
    office.post(reverse("reopen_account", args=[carer.pk]))
    assert User.objects.get(pk=carer.pk).is_active
    assert api_status(token) == 401
    assert screen.get(reverse("board")).status_code == 302
    assert not is_in(browser_of(carer))


def test_closing_ends_an_open_socket(site, carer, manager):
    line = site.board(carer)
    line.wait_for("board")
    site.run(close_account, user=carer, actor=manager)
    with pytest.raises(ConnectionClosed, match="4401"):
        line.wait_for("nothing more")


def test_units_are_added_and_renamed(office):
    office.post(reverse("add_unit"), {"name": " Rose  Wing "})
    assert "already a unit" in office.post(reverse("add_unit"), {"name": "rose wing"}).text
    office.post(reverse("rename_unit", args=[Unit.objects.get().pk]), {"name": "Lavender"})
    assert logged(kind="change") == ["added the unit Rose Wing", "renamed the unit Rose Wing to Lavender"]


def test_a_token_is_shown_once_and_can_be_revoked(carer):
    screen = browser_of(carer)
    token = screen.post(reverse("new_token"), {"name": "Records", "password": PASSWORD}).context["token"]
    page = screen.get(reverse("account")).text
    assert ("Records" in page, token in page, api_status(token)) == (True, False, 200)
    screen.post(reverse("revoke_token", args=[carer.api_tokens.get().pk]))
    assert api_status(token) == 401


def test_a_board_left_on_a_lost_phone_can_be_stopped(carer):
    lost = browser_of(carer)
    lost.post(reverse("sign_out"))
    station = carer.stations.get()
    assert lost.get(reverse("board")).status_code == 200
    browser_of(carer).post(reverse("revoke_station", args=[station.pk]))
    assert lost.get(reverse("board")).status_code == 302
