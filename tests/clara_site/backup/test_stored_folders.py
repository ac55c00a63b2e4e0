"""Data folders as earlier releases left them. If one fails here, mend the migration and not the folder.

Each was written by its release's own code: the home of `store_home`, with two open alerts and a signed handover.
"""

import io
import tarfile
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from benchmarks.model import FOLDER as MODEL_FOLDER
from caregivers.assistant.models.reports import Report
from caregivers.models import User
from caregivers.records.retention.jobs import run_purge
from caregivers.records.retention.queries import held_purge
from clara_site.backup.database import Schema, as_default_database, connect
from companion.devices.queries import COOKIE
from companion.models import Alert, Check, Home, Turn
from companion.models.knowledge import Memory
from moderator.models import Circle
from tests.clara_site.backup import store_home as stored


@pytest.fixture(params=sorted(stored.STORED.glob("*-folder.tar.xz")), ids=lambda path: path.name)
def old_folder(request, db, folder, settings, embedder):
    with tarfile.open(request.param) as files:
        files.extractall(folder, filter="data")
    settings.SECRET_KEY, settings.CLARA_VOICE = (folder / "secret-key").read_text(), False
    settings.CLARA_EMBEDDING_DIR = MODEL_FOLDER
    return folder


def test_a_first_start_with_the_clock_far_ahead_purges_nothing(old_folder, monkeypatch):
    wrong = timezone.now() + timedelta(days=800)
    monkeypatch.setattr(timezone, "now", lambda: wrong)
    with as_default_database(old_folder / "clara.sqlite3"):
        call_command("setup", stdout=io.StringIO())
        Home.objects.update(retention_days=30)
        before = Turn.objects.count()
        run_purge(wrong)
        assert Turn.objects.count() == before
        assert held_purge(wrong).counts["messages"] > 700


def test_a_stored_folder_is_upgraded_whole_and_usable(old_folder, client):
    before = ids_by_table(old_folder)

    with as_default_database(old_folder / "clara.sqlite3"):
        call_command("setup", stdout=io.StringIO())

        assert Schema().is_current
        connection.check_constraints()
        after = ids_by_table(old_folder)
        assert [table for table, ids in before.items() if not ids <= after.get(table, set())] == []
        assert Turn.objects.get(message_id="sample").text == stored.WORDS
        assert Check.objects.get().resident.record_id == "demo-6"
        check_token(client)
        check_tablet(client)
        check_pages(client)


def ids_by_table(folder):
    with connect(folder / "clara.sqlite3") as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_sequence")]
        return {table: {key for (key,) in database.execute(f'SELECT rowid FROM "{table}"')} for table in tables}


def check_token(client):
    token = {"Authorization": f"Bearer {stored.STAFF_TOKEN}"}
    assert client.get("/api/v1/residents/", headers=token).json()["count"] == 6
    still_open = Alert.objects.filter(resolved_at=None)
    states = [client.get(f"/api/v1/alerts/{alert.pk}/", headers=token).json()["state"] for alert in still_open]
    assert sorted(states) == ["acknowledged", "raised"]


def check_tablet(client):
    client.cookies[COOKIE] = stored.DEVICE_TOKEN
    assert client.get(reverse("chat")).context["resident"].record_id == "demo-1"
    with Memory.objects.exclude(photo="").get().photo.open() as photo:
        assert photo.read(2) == b"\xff\xd8"


def check_pages(client):
    client.force_login(User.objects.get(username="manager"), "django.contrib.auth.backends.ModelBackend")
    assert "I have fallen" in client.get(reverse("board")).text
    assert "Signed by" in client.get(f"/portal/reports/{Report.objects.get().pk}/").text
    for circle in Circle.objects.all():
        assert client.get(f"/portal/circles/{circle.pk}/").status_code == 200
