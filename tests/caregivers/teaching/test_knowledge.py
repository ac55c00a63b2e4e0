import asyncio
import json
from datetime import timedelta
from io import BytesIO, StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from caregivers.models import AuditEntry
from caregivers.teaching.queries import waiting_counts, waiting_questions
from companion.chat.actions import record_message, record_reply
from companion.chat.queries import conversation_of
from companion.core import pipeline
from companion.core.replies import planning
from companion.devices.actions import add_device
from companion.devices.queries import COOKIE
from companion.knowledge.bank import usable_entries
from companion.knowledge.queries import group_memories
from companion.knowledge.situation import situation_of
from companion.knowledge.suggestions import find_suggestions
from companion.models import Home, Turn
from companion.models.knowledge import Answer, Memory, Suggestion
from companion.runtime import configured
from tests.factories import ResidentFactory, StaffFactory, UnitFactory

SUNDAYS = {"question": "When is my daughter coming?", "text": "Susan comes on Sundays."}
BESS = {"title": "Your dog", "text": "You had a spaniel called Bess."}


@pytest.fixture
def resident(home, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    resident = ResidentFactory()
    resident.key_people.create(name="Susan", relation="daughter")
    return resident


@pytest.fixture
def carer(resident, client):
    user = StaffFactory(units=[resident.unit])
    client.force_login(user)
    return user


@pytest.fixture
def nurse(resident, client):
    user = StaffFactory(role="nurse")
    client.force_login(user)
    return user


def say(resident, *texts):
    home = Home.load()
    for text in texts:
        now = timezone.now()
        situation = situation_of(resident, home, now)
        analysis = pipeline.analyse(text, situation, configured.hearing())
        turn = record_message(resident=resident, text=text, analysis=analysis, now=now)
        plan = planning.plan(text, analysis, situation, usable_entries(home), None)
        reply = record_reply(to=turn, reply=asyncio.run(pipeline.answer(plan, None, 0)), now=now)
    find_suggestions(most=100)
    return reply


def queue(user):
    return [(question.wording, question.times) for question in waiting_questions(user)]


def photo():
    exif, saved = Image.Exif(), BytesIO()
    exif[0x0112], exif[0x010F] = 6, "Family camera"
    Image.new("RGB", (3000, 1500), "teal").save(saved, "JPEG", exif=exif)
    return SimpleUploadedFile("bess.jpg", saved.getvalue())


def test_questions_are_grouped_counted_once_and_leave_when_answered(resident, carer, client):
    say(resident, "When is Susan coming?", "When is my son coming?", "Is my daughter visiting today?", "Hello", "Hello")
    find_suggestions(most=100)
    assert queue(carer) == [("When is Susan coming?", 2)]
    assert [count for _, count, _ in waiting_counts(carer)] == [1]

    client.post(reverse("add_answer", args=[resident.pk]), SUNDAYS)
    assert "Susan comes on Sundays." in say(resident, "when's Susan coming", "when's Susan coming").text
    assert queue(carer) == []
    assert AuditEntry.objects.filter(actor=carer, resident=resident, what__startswith="saved answer").exists()

    Answer.objects.update(expires_at=timezone.now())
    assert "Sundays" not in say(resident, "When is Susan coming?", "When is Susan coming?").text
    assert queue(carer) == [("When is Susan coming?", 2)]


def test_a_dismissed_question_stays_off_the_queue(resident, carer, client):
    say(resident, "When is lunch?", "What time is lunch?")
    client.post(reverse("dismiss_question", args=[resident.pk, waiting_questions(carer).get().pk]))
    say(resident, "When is lunch?", "When is lunch?")
    assert queue(carer) == []


def test_restricted_turns_are_never_shown(resident, carer):
    say(resident, "When is lunch?", "When is lunch?", "I used to keep hens behind the house")
    assert len(waiting_counts(carer)) == 2
    Turn.objects.update(restricted=True)
    assert waiting_counts(carer) == []


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"text": "Susan comes on Sundays"}, "End it with a full stop"),
        ({"text": "You have dementia."}, "names the illness"),
        ({"text": "Susan is coming tomorrow."}, "untrue after midnight"),
        ({"expires_at": "2001-01-01T10:00"}, "That time has passed"),
    ],
)
def test_an_unfit_answer_is_refused_with_its_reason(resident, carer, client, change, reason):
    page = client.post(reverse("add_answer", args=[resident.pk]), SUNDAYS | change).text
    assert reason in page
    assert (SUNDAYS | change)["text"] in page
    assert not Answer.objects.exists()


def test_rehearsal_uses_the_residents_answers(resident, tmp_path):
    resident.answers.create(**SUNDAYS, expires_at=timezone.now() + timedelta(days=1))
    (tmp_path / "said").write_text("Is Susan coming?\n")
    out = StringIO()
    call_command("rehearse", str(tmp_path / "said"), "--json", "--resident", resident.record_id, stdout=out)
    assert "Susan comes on Sundays." in json.loads(out.getvalue())["reply"]


def test_a_carers_memory_needs_approval_and_so_does_an_edit(resident, carer, client):
    client.post(reverse("add_memory", args=[resident.pk]), BESS | {"fit_for_group": "on"})
    memory = Memory.objects.get()
    approve, read = reverse("approve_memory", args=[resident.pk, memory.pk]), str(memory.written_at.timestamp())
    assert client.post(approve, {"version": read}).status_code == 403
    assert "Bess" not in say(resident, "Tell me about my dog").text
    assert not group_memories([resident])

    nurse = StaffFactory(role="nurse")
    client.force_login(nurse)
    assert f'value="{read}"' in client.get(reverse("knowledge_queue")).text
    client.post(approve, {"version": read})
    assert BESS["text"] in say(resident, "Tell me about my dog").text
    assert list(group_memories([resident])) == [memory]

    client.force_login(carer)
    client.post(reverse("edit_memory", args=[resident.pk, memory.pk]), BESS | {"text": "You had a dog called Rex."})
    client.force_login(nurse)
    client.post(approve, {"version": read})
    assert "called" not in say(resident, "Tell me about my dog").text


def test_a_photo_is_stripped_scoped_and_erased(resident, nurse, client, settings, django_capture_on_commit_callbacks):
    client.post(reverse("add_memory", args=[resident.pk]), BESS | {"picture": photo()})
    memory = Memory.objects.get()
    for_staff = reverse("memory_photo", args=[resident.pk, memory.pk])
    kept = Image.open(BytesIO(client.get(for_staff).getvalue()))
    assert (kept.size, dict(kept.getexif())) == ((700, 1400), {})
    client.force_login(StaffFactory(units=[UnitFactory(name="Elsewhere")]))
    assert client.get(for_staff).status_code == 404

    say(resident, "Tell me about my dog")
    for_tablet = conversation_of(resident, timezone.now())["turns"][-1]["photo"]["url"]
    assert client.get(for_tablet).status_code == 404
    client.cookies[COOKIE] = add_device(resident=ResidentFactory(), name="Another's")
    assert client.get(for_tablet).status_code == 404
    client.cookies[COOKIE] = add_device(resident=resident, name="Theirs")
    assert client.get(for_tablet).getvalue().startswith(b"\xff\xd8")
    Memory.objects.update(approved_at=None)
    assert client.get(for_tablet).status_code == 404

    with django_capture_on_commit_callbacks(execute=True):
        resident.delete()
    assert list(settings.MEDIA_ROOT.rglob("*.jpg")) == []


@pytest.mark.parametrize(("size", "reason"), [(100, "could not be read"), (16 * 1024**2, "too large")])
def test_a_file_that_is_no_photo_is_refused(resident, nurse, client, size, reason):
    upload = SimpleUploadedFile("bess.jpg", b"x" * size)
    assert reason in client.post(reverse("add_memory", args=[resident.pk]), BESS | {"picture": upload}).text
    assert not Memory.objects.exists()


def test_what_is_shared_is_suggested_once_and_used_only_when_approved(resident, nurse, client):
    resident.avoided_topics.create(topic="driving")
    shared = "I used to keep hens behind the house"
    say(resident, shared, shared, "I used to love driving our car", "I used to dance until my husband died")
    made = {row.text: row for row in Suggestion.objects.all()}
    assert set(made) == {shared, "hens"}
    assert "behind the house" not in say(resident, "Tell me about my hens").text

    client.post(reverse("settle_suggestion", args=[resident.pk, made["hens"].pk]), {"accept": "1"})
    assert list(resident.comfort_topics.values_list("topic", "fit_for_group")) == [("hens", False)]
    keep = reverse("keep_suggestion", args=[resident.pk, made[shared].pk])
    client.post(keep, {"title": "Your hens", "text": client.get(keep).context["form"]["text"].value()})
    assert "You used to keep hens behind the house." in say(resident, "Tell me about my hens").text
    assert waiting_counts(nurse) == []


def test_the_queue_is_scoped_and_its_queries_do_not_grow(resident, carer, client):
    def count_after_talk(who):
        say(who, "When is lunch?", "When is lunch?", "I used to keep hens behind the house")
        who.memories.create(**BESS, written_by=carer)
        client.get(reverse("knowledge_queue"))
        with CaptureQueriesContext(connection) as queries:
            page = client.get(reverse("knowledge_queue"))
        return len(queries), len(page.context["questions"])

    first, _ = count_after_talk(resident)
    assert count_after_talk(ResidentFactory(unit=resident.unit)) == (first, 2)
    assert count_after_talk(ResidentFactory(unit=UnitFactory(name="Elsewhere"))) == (first, 2)
