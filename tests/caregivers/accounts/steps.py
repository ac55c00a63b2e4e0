import time

from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.test import Client
from django.urls import reverse
from django_otp.oath import totp

from caregivers.accounts.queries import ACTIVE_AT
from caregivers.models import AuditEntry
from tests.factories import PASSWORD

NEW = {"new_password1": "marmalade on toast", "new_password2": "marmalade on toast"}


def sign_in(client, user, password=PASSWORD, **more):
    return client.post(reverse("sign_in"), {"username": user.username, "password": password, **more})


def browser_of(user):
    client = Client(headers={"Accept": "text/html"})
    sign_in(client, user)
    client.get(reverse("account"))
    return client


def is_in(client):
    return client.get(reverse("account")).status_code == 200


def code_of(app, drift=0):
    return f"{totp(app.bin_key, drift=drift):06}"


def leave_alone(minutes):
    for key in Session.objects.values_list("pk", flat=True):
        session = SessionStore(key)
        session[ACTIVE_AT] = session.get(ACTIVE_AT, time.time()) - minutes * 60
        session.save()


def logged(**filters):
    return list(AuditEntry.objects.filter(**filters).order_by("pk").values_list("what", flat=True))
