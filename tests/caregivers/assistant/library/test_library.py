from io import StringIO
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from caregivers.assistant.library import indexing
from caregivers.assistant.library.actions import add_document, queue_upload, remove_document
from caregivers.assistant.library.documents.reading import UnreadableDocument
from caregivers.assistant.library.jobs import Stopping, index_waiting
from caregivers.assistant.library.queries import current_index
from caregivers.assistant.models.library import Document, Passage
from companion.runtime import configured
from tests.caregivers.assistant.library.files import FIRE, policy, scan
from tests.factories import StaffFactory

MOVED = "The fire assembly point is the rose garden."


def searched():
    return [passage.text for passage in current_index().passages]


def upload(manager, content):
    return queue_upload(file=SimpleUploadedFile("fire.md", content), actor=manager)


def test_adding_again_replaces_and_removing_removes(fire_policy):
    assert searched() == [FIRE]
    assert current_index() is current_index()
    add_document(name="fire.md", content=policy(MOVED), actor="The console")
    assert searched() == [MOVED]
    with pytest.raises(UnreadableDocument):
        add_document(name="fire.md", content=b"\x01" * 99, actor="The console")
    assert searched() == [MOVED]
    assert remove_document(name="fire.md", actor="The console")
    assert (searched(), Document.objects.count(), Passage.objects.count()) == ([], 0, 0)


def test_the_command_names_each_refusal_and_loads_the_rest(home, tmp_path):
    (tmp_path / "old").mkdir()
    for name, content in {
        "a.pdf": scan(),
        "fire.md": policy(),
        "old/fire.md": policy(MOVED),
        ".DS_Store": b"x",
    }.items():
        (tmp_path / name).write_bytes(content)
    out, errors = StringIO(), StringIO()
    with pytest.raises(CommandError, match="1 added, 3 refused"):
        call_command("library", "add", str(tmp_path), str(tmp_path / "gone.md"), stdout=out, stderr=errors)
    for said in ("a.pdf was refused: it is scanned", "has the same name", "gone.md was refused: it cannot be read"):
        assert said in errors.getvalue()
    assert "[2/4] Added fire.md: Fire safety (June 2026; 1 passage)" in out.getvalue()
    assert searched() == [FIRE]
    with pytest.raises(CommandError, match="no document named"):
        call_command("library", "remove", "a.pdf")


def test_the_portal_queues_uploads_and_shows_how_each_ended(manager, client):
    given = {"fire.md": policy(), "scan.pdf": scan(), "empty.txt": b""}
    files = [SimpleUploadedFile(*each) for each in given.items()]
    assert "Waiting" in client.post("/portal/ask/library/", {"documents": files}, follow=True).text
    kept = Path(Document.objects.get(name="fire.md").upload.path)
    index_waiting()
    page = client.get("/portal/ask/library/").text
    assert all(said in page for said in ("Fire safety", "It is scanned", "It is empty"))
    assert not kept.exists()


def test_an_interrupted_upload_resumes_while_the_old_version_answers(manager, fire_policy, monkeypatch):
    monkeypatch.setattr(indexing, "ROWS_A_WRITE", 1)
    upload(manager, policy(MOVED) + b"\n## Lifts\n\nDo not use the lift.")
    depth = len(connection.atomic_blocks)

    def stop(stage, done, total):
        assert len(connection.atomic_blocks) == depth
        if done:
            raise Stopping

    with pytest.raises(Stopping):
        index_waiting(stop)
    assert searched() == [FIRE]
    index_waiting()
    assert searched() == [MOVED, "Do not use the lift."]


def test_a_lease_keeps_others_off_until_it_lapses(manager):
    dead = upload(manager, policy())
    assert indexing.claim(dead)
    index_waiting()
    assert searched() == []
    Document.objects.update(leased_until=timezone.now())
    index_waiting()
    assert searched() == [FIRE]
    with pytest.raises(indexing.Superseded):
        indexing.index_document(dead, policy(MOVED), lambda *_: None)


def test_a_document_removed_while_it_is_read_stays_removed(manager):
    upload(manager, policy())
    index_waiting(lambda stage, done, total: done and remove_document(name="fire.md", actor=manager))
    assert (searched(), Passage.objects.count()) == ([], 0)


def test_passages_get_their_vectors_once_there_is_an_embedder(home, embedder, monkeypatch):
    monkeypatch.setattr(configured, "embedder", lambda: None)
    add_document(name="fire.md", content=policy(), actor="The console")
    without = current_index()
    assert Passage.objects.get().vector is None
    monkeypatch.setattr(configured, "embedder", lambda: embedder)
    index_waiting()
    assert len(Passage.objects.get().vector) == 384 * 4
    assert current_index() is not without


def test_care_staff_read_the_library_and_only_managers_change_it(fire_policy, client):
    client.force_login(StaffFactory(role="nurse"))
    page, api = f"/portal/ask/library/{fire_policy.pk}/", f"/api/v1/library/{fire_policy.pk}/"
    assert FIRE in client.get(page).text
    assert client.get("/api/v1/library/").json()["results"][0]["name"] == "fire.md"
    for address in ("/portal/ask/library/", f"{page}remove/", f"{page}withdraw/", "/api/v1/library/"):
        assert client.post(address).status_code == 403
    assert client.delete(api).status_code == client.get("/portal/ask/unanswered/").status_code == 403
    client.force_login(StaffFactory(role="manager"))
    assert client.delete(api).status_code == 204
    queued = client.post("/api/v1/library/", {"file": SimpleUploadedFile("new.md", policy(MOVED))})
    assert (queued.status_code, queued.json()["state"]) == (202, "waiting")
    index_waiting()
    assert searched() == [MOVED]
