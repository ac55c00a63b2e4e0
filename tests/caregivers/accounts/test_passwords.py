import re
from datetime import datetime, timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse
from django_otp.plugins.otp_totp.models import TOTPDevice

from caregivers.accounts.actions import link_tokens, mail_reset_links
from tests.caregivers.accounts.steps import NEW, browser_of, is_in, logged, sign_in
from tests.factories import PASSWORD


def follow(link, passwords=NEW):
    client = Client()
    opened = client.get(link, follow=True)
    return client.post(opened.request["PATH_INFO"], passwords)


def gets_in(user):
    client = Client()
    sign_in(client, user, NEW["new_password1"])
    return is_in(client)


@pytest.fixture
def link(carer, office):
    return office.post(reverse("password_link", args=[carer.pk])).context["link"]


def test_a_managers_link_works_once_and_ends_old_sessions(carer, office):
    old = browser_of(carer)
    link = office.post(reverse("password_link", args=[carer.pk])).context["link"]
    assert "too short" in follow(link, {"new_password1": "x", "new_password2": "x"}).text
    assert follow(link).status_code == 302
    assert "no longer works" in follow(link).text
    assert gets_in(carer)
    assert not is_in(old)
    assert logged(kind="change") == ["made a password link for sam", "chose a new password"]


def test_a_link_lasts_a_day(link, monkeypatch):
    tomorrow = datetime.now() + timedelta(hours=25)  # noqa: DTZ005 - as Django's own
    monkeypatch.setattr(link_tokens, "_now", lambda: tomorrow)
    assert "no longer works" in follow(link).text


@pytest.mark.parametrize("maker", ["manager", "console", "mail"])
def test_a_new_link_ends_the_old_one_even_if_it_is_already_open(carer, office, link, maker, mailoutbox):
    holder = Client()
    already_open = holder.get(link).url
    if maker == "manager":
        newest = office.post(reverse("password_link", args=[carer.pk])).context["link"]
    elif maker == "console":
        call_command("reset_password", carer.username, stdout=(printed := StringIO()), stderr=StringIO())
        newest = printed.getvalue().strip()
    else:
        mail_reset_links(address=carer.email, site="http://testserver")
        newest = re.search(r"http\S+", mailoutbox[0].body)[0]

    assert "no longer works" in follow(link).text
    assert "no longer works" in holder.post(already_open, NEW).text
    assert follow(newest).status_code == 302


def test_a_link_ends_with_the_account(carer, office, link):
    office.post(reverse("close_account", args=[carer.pk]))
    assert "no longer works" in follow(link).text


@pytest.mark.parametrize(("flags", "password_is_enough"), [([], False), (["--lost-phone"], True)])
def test_the_console_lets_a_locked_out_manager_back_in(client, manager, flags, password_is_enough):
    TOTPDevice.objects.create(user=manager)
    for _ in range(5):
        sign_in(client, manager, "wrong")
    printed = StringIO()
    call_command("reset_password", "mo", *flags, stdout=printed, stderr=StringIO())
    assert follow(printed.getvalue().strip()).status_code == 302
    assert gets_in(manager) == password_is_enough


def test_the_console_names_an_unknown_account(home):
    with pytest.raises(CommandError, match="'nobody'"):
        call_command("reset_password", "nobody")


def test_with_no_mail_server_the_page_says_whom_to_ask(client, carer, mailoutbox):
    assert "Ask a manager" in client.post(reverse("forgotten_password"), {"email": carer.email}).text
    assert mailoutbox == []


def test_a_link_is_mailed_once_and_the_page_does_not_say_who_has_an_account(client, carer, settings, mailoutbox):
    settings.CLARA_SENDS_MAIL = True
    addresses = ["SAM@example.org", "sam@example.org", "stranger@example.org"]
    assert {client.post(reverse("forgotten_password"), {"email": email}).url for email in addresses} == {
        reverse("sign_in")
    }
    (letter,) = mailoutbox
    follow(re.search(r"http\S+", letter.body)[0])
    assert gets_in(carer)


def test_a_mail_failure_is_in_the_audit_log(client, carer, settings, monkeypatch):
    def down(*_):
        raise ConnectionRefusedError

    settings.CLARA_SENDS_MAIL = True
    monkeypatch.setattr("django.core.mail.backends.locmem.EmailBackend.send_messages", down)
    assert client.post(reverse("forgotten_password"), {"email": carer.email}).status_code == 302
    assert logged()[-1] == "could not e-mail the password link for sam"


def test_changing_a_password_keeps_this_browser_only(carer):
    here, elsewhere = browser_of(carer), browser_of(carer)
    assert "not your password" in here.post(reverse("change_password"), {"password": "wrong", **NEW}).text
    here.post(reverse("change_password"), {"password": PASSWORD, **NEW})
    assert [is_in(here), is_in(elsewhere), gets_in(carer)] == [True, False, True]
