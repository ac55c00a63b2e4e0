from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.urls import reverse
from django_otp.plugins.otp_totp.models import TOTPDevice

from caregivers.accounts.two_step import new_recovery_codes
from caregivers.models import AuditEntry
from tests.caregivers.accounts.steps import NEW, browser_of, code_of, is_in, logged, sign_in
from tests.factories import PASSWORD


@pytest.fixture
def app(manager):
    return TOTPDevice.objects.create(user=manager)


def give_code(client, code):
    return client.post(reverse("sign_in_code"), {"code": code})


def test_five_wrong_passwords_lock_one_person_for_fifteen_minutes(client, carer, manager):
    assert [sign_in(client, carer, "wrong").status_code for _ in range(5)] == [200] * 4 + [429]
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=14))
    assert sign_in(client, carer).status_code == 429
    assert not is_in(client)
    assert is_in(browser_of(manager))
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=2))
    assert is_in(browser_of(carer))


def test_a_manager_sees_the_lock_and_lifts_it(client, carer, office):
    for _ in range(5):
        sign_in(client, carer, "wrong")
    assert "Locked" in office.get(reverse("staff")).text
    office.post(reverse("unlock_account", args=[carer.pk]))
    assert "Locked" not in office.get(reverse("staff")).text
    assert is_in(browser_of(carer))


def test_sign_ins_are_audited_without_keeping_an_unknown_name(client, carer):
    client.post(reverse("sign_in"), {"username": PASSWORD, "password": "x"})
    sign_in(client, carer, "wrong")
    sign_in(client, carer)
    client.post(reverse("sign_out"))
    assert logged(actor=carer) == ["password refused", "signed in", "signed out"]
    assert AuditEntry.objects.get(actor=None).actor_name == "An unknown username"


def test_sign_in_goes_on_to_no_other_site(client, carer):
    assert sign_in(client, carer, next="https://example.org/").url == reverse("portal")


def test_setting_up_two_step_needs_the_password_and_a_code_and_ends_other_sessions(carer):
    here, elsewhere = browser_of(carer), browser_of(carer)
    assert here.post(reverse("start_two_step"), {"password": "wrong"}).status_code == 200
    here.post(reverse("start_two_step"), {"password": PASSWORD})
    assert elsewhere.get(reverse("confirm_two_step")).status_code == 302
    assert "not the app" in here.post(reverse("confirm_two_step"), {"code": "nonsense"}).text
    assert is_in(browser_of(carer))
    page = here.post(reverse("confirm_two_step"), {"code": code_of(TOTPDevice.objects.get())})
    assert len(page.context["codes"]) == carer.recovery_codes.count() == 8
    assert [is_in(here), is_in(elsewhere), is_in(browser_of(carer))] == [True, False, False]


def test_the_password_alone_opens_nothing(client, manager, app):
    assert sign_in(client, manager, next="/admin/").url == reverse("sign_in_code")
    client.post("/admin/login/", {"username": manager.username, "password": PASSWORD})
    assert [client.get(page).status_code for page in ("/admin/", "/portal/", "/api/v1/alerts/")] == [302, 302, 401]
    assert give_code(client, code_of(app)).url == "/admin/"
    assert client.get("/admin/").status_code == 200
    assert "totp" not in client.get("/admin/").text.lower()


def test_a_code_alone_opens_nothing(client, app):
    assert give_code(client, code_of(app)).url == reverse("sign_in")


def test_a_new_password_ends_a_half_finished_sign_in(manager, app):
    client = browser_of(manager)
    manager.set_password("something else")
    manager.save()
    assert give_code(client, code_of(app)).url == reverse("sign_in")


@pytest.mark.parametrize("kind", ["app", "recovery"])
def test_a_code_works_once(manager, app, kind):
    code = code_of(app) if kind == "app" else new_recovery_codes(user=manager)[0].lower()
    assert [give_code(browser_of(manager), code).status_code for _ in range(2)] == [302, 200]


def test_guessed_codes_count_towards_the_lock_however_often_the_password_is_given(client, manager, app):
    recovery, waiting = new_recovery_codes(user=manager)[0], browser_of(manager)
    assert [give_code(browser_of(manager), "guess").status_code for _ in range(5)] == [200] * 4 + [429]
    assert give_code(waiting, recovery).status_code == 429
    assert not is_in(waiting)
    assert "guess" not in AccessAttempt.objects.get().post_data
    assert logged(kind="sign_in")[-1] == "code refused; locked out"


def test_a_manager_switches_off_two_step_for_a_lost_phone(carer, office):
    TOTPDevice.objects.create(user=carer)
    office.post(reverse("reset_two_step", args=[carer.pk]))
    assert is_in(browser_of(carer))


def test_switching_off_ones_own_two_step_needs_the_password(manager, office):
    TOTPDevice.objects.create(user=manager)
    office.post(reverse("reset_two_step", args=[manager.pk]))
    office.post(reverse("stop_two_step"), {"password": "wrong"})
    assert TOTPDevice.objects.exists()
    office.post(reverse("stop_two_step"), {"password": PASSWORD})
    assert not TOTPDevice.objects.exists()


def test_guessing_the_password_at_someones_open_screen_is_throttled(office):
    tries = [office.post(reverse("change_password"), {"password": "wrong", **NEW}).status_code for _ in range(5)]
    assert tries == [200] * 4 + [429]
    assert "marmalade" not in AccessAttempt.objects.get().post_data
