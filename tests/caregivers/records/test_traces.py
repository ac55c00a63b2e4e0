"""After an erasure or a purge, the words are nowhere in the data folder, even if something was killed."""

import io
import random
import subprocess
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from caregivers.models.deletion import Erasure
from caregivers.records import traces
from caregivers.records.erasure import actions
from caregivers.records.erasure.actions import erase_resident
from caregivers.records.retention.jobs import run_purge
from clara_site.backup import disk
from companion.models import Alert, Conversation, Home, Resident, Turn
from tests.caregivers.records.guests import guests_alert
from tests.factories import ResidentFactory, TurnFactory

pytestmark = pytest.mark.django_db(transaction=True)
WORD = "Xyzzyplugh"


@pytest.fixture
def leaver(home):
    """Their messages lie among another's, and grow afterwards as real ones do, which moves rows between pages."""
    leaver, stayer, chance = ResidentFactory(presence="died"), ResidentFactory(), random.Random(0)
    talk = {one: Conversation.objects.create(resident=one) for one in (leaver, stayer)}
    times = {leaver: timezone.now() - timedelta(days=100), stayer: timezone.now()}
    turns = Turn.objects.bulk_create(
        Turn(resident=one, conversation=talk[one], at=times[one], text=WORD if one == leaver else "Hello")
        for one in chance.choices([leaver, stayer], [1, 3], k=600)
    )
    for turn in chance.sample(turns, 300):
        Turn.objects.filter(pk=turn.pk).update(trace={"padding": "x" * chance.randrange(900)})
    return leaver


@pytest.fixture
def killed_backup(settings):
    workspace = settings.CLARA_DATA_DIR / traces.BACKUP_WORKSPACE
    workspace.mkdir(exist_ok=True)
    (draft := settings.CLARA_DATA_DIR / ".clara-0.partial").write_text(WORD)
    (workspace / "database.sqlite3").write_text(WORD)
    (workspace / traces.BACKUP_DRAFT).symlink_to(draft)


@pytest.fixture
def files_with_the_word(settings):
    def search():
        # Closing a file drops this process's locks on it, so SQLite's own are read by another.
        found = subprocess.run(["grep", "-rl", WORD, settings.CLARA_DATA_DIR], capture_output=True, check=False)
        return found.stdout.splitlines()

    return search


def test_an_erasure_leaves_no_copy(leaver, manager, killed_backup, files_with_the_word):
    assert files_with_the_word()
    erase_resident(resident=leaver, actor=manager)
    assert files_with_the_word() == []
    assert not Erasure.objects.exists()


@pytest.mark.parametrize(
    "purge",
    [lambda: run_purge(timezone.now()), lambda: call_command("purge", stdout=io.StringIO())],
    ids=["job", "command"],
)
def test_a_purge_leaves_no_copy(purge, leaver, killed_backup, files_with_the_word):
    Home.objects.update(retention_days=30)
    purge()
    assert files_with_the_word() == []


def test_a_running_backup_is_left_alone_and_the_erasure_says_that_it_waits(client, leaver, manager):
    with disk.workspace() as folder:
        erase_resident(resident=leaver, actor=manager)
        assert folder.exists()
        assert "An erasure is unfinished" in client.get(reverse("today")).text
    run_purge(timezone.now())
    assert "unfinished" not in client.get(reverse("today")).text


@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite's file is rewritten")
def test_a_large_file_is_rewritten_only_when_nobody_is_talking(leaver, manager, monkeypatch, files_with_the_word):
    monkeypatch.setattr(traces, "SMALL_DATABASE_BYTES", 0)
    TurnFactory()
    erase_resident(resident=leaver, actor=manager)
    assert Erasure.objects.exists()
    Turn.objects.update(at=timezone.now() - traces.QUIET_FOR)
    run_purge(timezone.now())
    assert (files_with_the_word(), Erasure.objects.count()) == ([], 0)


def test_an_erasure_that_is_cut_short_says_so_and_is_finished(
    client, leaver, manager, monkeypatch, files_with_the_word
):
    def killed():
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(actions, "_forget_what_the_admin_deleted", killed)
        with pytest.raises(KeyboardInterrupt):
            erase_resident(resident=leaver, actor=manager)
    assert "is unfinished" in client.get(reverse("today")).text
    assert "This erasure is unfinished" in client.post(reverse("record_return", args=[leaver.pk]), follow=True).text
    run_purge(timezone.now())
    assert not Resident.objects.filter(pk=leaver.pk).exists()
    assert (files_with_the_word(), Erasure.objects.count()) == ([], 0)


def test_a_guests_call_outlasts_the_erasure_of_a_member(manager):
    member = ResidentFactory(presence="died")
    alert = guests_alert(member, f"{member.name}, I have fallen")
    TurnFactory(resident=None, conversation=alert.conversation, speaker="clara", text=f"Welcome, {member.name}.")
    alert.conversation.circle.members.create(resident=ResidentFactory())
    with pytest.raises(actions.ErasureRefusal, match="still open"):
        erase_resident(resident=member, actor=manager)
    Alert.objects.update(resolved_at=timezone.now())
    erase_resident(resident=member, actor=manager)
    assert list(Turn.objects.all()) == [alert.events.get().turn]
