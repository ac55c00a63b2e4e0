import io
import json
import zipfile

import pytest
from django.contrib.admin.models import CHANGE, LogEntry
from django.utils import timezone

from caregivers.models import AuditEntry, Role
from caregivers.models.screening import MissedTurn
from caregivers.records.erasure.actions import erase_resident
from caregivers.records.export.actions import WITHHELD, export_resident
from companion.models import Alert, Check, ComfortTopic, Conversation, Resident, Turn
from tests.caregivers.records.everything import fill_every_table
from tests.factories import ResidentFactory, StaffFactory, TurnFactory, call_for_help


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return tmp_path


def exported(resident, actor):
    export_resident(resident=resident, actor=actor, to=(file := io.BytesIO()))
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_no_table_escapes_the_export(resident, manager):
    rows = fill_every_table(resident, "hers", manager)
    fill_every_table(ResidentFactory(), "another", manager)
    files = exported(resident, manager)
    tables = json.loads(files["record.json"])["tables"]
    for table, row in rows.items():
        # A row that is tied to people only by what it cites is represented by its citations.
        if any(field.related_model in (Resident, *rows) for field in table._meta.fields):
            assert row.pk in [found["id"] for found in tables.get(table._meta.label_lower, [])], table
    assert files[tables["companion.memory"][0]["photo"]] == "hers file"
    assert "Comfort topics" in files["record.html"]
    assert not [name for name, text in files.items() if "another" in text or "-credential" in text]
    assert AuditEntry.objects.filter(kind="export", resident=resident).exists()


def test_no_table_escapes_erasure(resident, manager, uploads, django_capture_on_commit_callbacks):
    hers = fill_every_table(resident, "hers", manager)
    others = fill_every_table(ResidentFactory(), "another", manager)
    gone = ComfortTopic.objects.create(resident=resident, topic="roses")
    for row in (resident, hers[ComfortTopic], gone, others[ComfortTopic]):
        LogEntry.objects.log_actions(manager.pk, [row], CHANGE)
    gone.delete()
    Resident.objects.update(presence="died")
    Alert.objects.update(resolved_at=timezone.now())
    Check.objects.filter(resident=resident).delete()
    with django_capture_on_commit_callbacks(execute=True):
        erase_resident(resident=resident, actor=manager)
    assert [table for table, row in hers.items() if table.objects.filter(pk=row.pk).exists()] == [AuditEntry]
    assert [table for table, row in others.items() if not table.objects.filter(pk=row.pk).exists()] == []
    assert [entry.object_repr for entry in LogEntry.objects.all()] == ["another"]
    assert {path.read_text() for path in uploads.rglob("*.jpg")} == {"another file"}


def test_in_a_group_only_other_residents_words_outlast_an_erasure(manager):
    resident, group = ResidentFactory(presence="died"), Conversation.objects.create(resident=None)
    for speaker, text in [(resident, "I grew roses"), (None, "Margaret grew roses"), (ResidentFactory(), "I sailed")]:
        TurnFactory(resident=speaker, conversation=group, text=text)
    assert "I sailed" not in str(exported(resident, manager))
    erase_resident(resident=resident, actor=manager)
    assert [turn.text for turn in Turn.objects.all()] == ["I sailed"]


def test_safeguarding_is_withheld_without_a_sign_that_there_is_any(resident, manager):
    lead = StaffFactory(role=Role.SAFEGUARDING_LEAD)
    TurnFactory(resident=resident)
    before = json.loads(exported(resident, manager)["record.json"])
    alert = call_for_help(resident, "abuse", "He hit me")
    MissedTurn.objects.create(turn=alert.events.get().turn, category="fall")
    after = json.loads(exported(resident, manager)["record.json"])
    for record in (before, after):
        del record["tables"]["caregivers.auditentry"], record["exported_at"]
    assert before == after
    assert after["withheld"] == WITHHELD
    assert all("He hit me" in text for text in exported(resident, lead).values())


def test_words_stay_text_in_the_page_and_the_spreadsheet(resident, manager):
    TurnFactory(resident=resident, text="=1+1 <script>")
    files = exported(resident, manager)
    assert "\"'=1+1" in files["conversations.csv"]
    assert "=1+1 &lt;script&gt;" in files["record.html"]
