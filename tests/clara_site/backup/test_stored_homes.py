"""Backups that earlier releases wrote. If one fails here, mend the migration and not the archive."""

import json
from datetime import timedelta

import numpy as np
import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group
from django.contrib.sessions.models import Session
from django_otp.oath import totp
from django_otp.plugins.otp_totp.models import TOTPDevice
from PIL import Image

from caregivers.accounts.two_step import spend_code
from caregivers.assistant.models.library import Passage
from caregivers.assistant.models.reports import Report
from caregivers.models import AuditEntry, User
from caregivers.models.deletion import DeletionState
from clara_site.backup.database import Schema
from clara_site.demo import seeding
from companion.devices.queries import device_for
from companion.models import Home, Resident, Turn
from companion.models.knowledge import Memory
from moderator.models import Circle
from tests.clara_site.backup import store_home as stored
from tests.clara_site.backup.archives import members_of
from tests.clara_site.backup.homes import clara, every_row
from tests.factories import call_for_help

# A restore adds to the audit log, and a later release's tables bring content types and permissions.
GROWING = {"caregivers_auditentry", "django_content_type", "auth_permission"}


@pytest.mark.django_db(transaction=True, reset_sequences=True)
@pytest.mark.parametrize("archive", sorted(stored.STORED.glob("*.zip")), ids=lambda path: path.stem)
def test_a_stored_home_is_whole_and_usable(archive, folder, settings, client):
    clara("restore", archive)
    settings.SECRET_KEY = (folder / "secret-key").read_text()
    settings.PASSWORD_HASHERS = [*settings.PASSWORD_HASHERS, "django.contrib.auth.hashers.PBKDF2PasswordHasher"]

    assert Schema().is_current
    check_counts(json.loads(members_of(archive)["manifest.json"])["rows"])
    check_values()
    check_credentials(client)
    check_pages(client)
    alert = call_for_help(Resident.objects.get(record_id="demo-2"))
    assert alert.events.get().turn_id == stored.LAST_TURN_ID + 1


def check_counts(listed):
    found = {table: len(rows) for table, rows in every_row().items()}
    assert min(listed.values()) >= 1
    for table, count in listed.items():
        assert found[table] >= count if table in GROWING else found[table] == count, table


def check_values():
    turn = Turn.objects.get(message_id="sample")
    assert (turn.text, turn.at, turn.trace, turn.distress) == (stored.WORDS, stored.MOMENT, stored.TRACE, 0.1)
    assert turn.resident.record_id == "demo-1"
    assert Turn.objects.filter(at__range=(stored.MOMENT, stored.MOMENT + timedelta(microseconds=1))).get() == turn
    vectors = [np.frombuffer(passage.vector, np.float32) for passage in Passage.objects.all()]
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=0.01)
    with Memory.objects.exclude(photo="").get().photo.open() as photo:
        assert Image.open(photo).size == (32, 24)
    assert LogEntry.objects.get().content_type.model_class() is Resident
    assert Group.objects.get().permissions.get().codename == "view_resident"
    assert AuditEntry.objects.latest("pk").what.startswith("restored the backup of 20")
    assert Home.load().escalation_ran_at is None
    # Not the moment of the restore, when the clock may be wrong.
    assert DeletionState.load().clock_trusted_at < AuditEntry.objects.get(
        what__startswith="report asked"
    ).at + timedelta(minutes=5)


def check_credentials(client):
    nurse = User.objects.get(username="nurse")
    assert nurse.check_password(seeding.passwords()["nurse"])
    assert Session.objects.get(pk=stored.SESSION_KEY).get_decoded() == {"_auth_user_id": str(nurse.pk)}
    assert TOTPDevice.objects.get().key == stored.TOTP_KEY
    assert spend_code(user=nurse, code=f"{totp(bytes.fromhex(stored.TOTP_KEY)):06}")
    assert device_for(stored.DEVICE_TOKEN).resident.record_id == "demo-1"
    listing = client.get("/api/v1/residents/", headers={"Authorization": f"Bearer {stored.STAFF_TOKEN}"})
    assert listing.json()["count"] == 6


def check_pages(client):
    """Those that read the JSON columns."""
    client.force_login(User.objects.get(username="manager"), "django.contrib.auth.backends.ModelBackend")
    reply = Turn.objects.filter(speaker="clara").earliest("pk")
    for page in (
        f"/portal/residents/conversations/{reply.conversation_id}/",
        f"/portal/circles/{Circle.objects.earliest('pk').pk}/",
        f"/portal/reports/{Report.objects.get().pk}/",
    ):
        assert client.get(page).status_code == 200, page
