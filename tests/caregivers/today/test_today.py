from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from caregivers.accounts.queries import STATION_COOKIE
from caregivers.models import AuditEntry, Role
from caregivers.models.flags import Flag
from companion.models import ComfortTopic, Conversation, Device, Note, Resident, Turn
from tests.factories import ResidentFactory, StaffFactory, TurnFactory, UnitFactory, call_for_help


def ago(**span):
    return timezone.now() - timedelta(**span)


def today(client, **query):
    return client.get(reverse("today"), query)


def shown(client, **query):
    return [glance.resident for glance in today(client, **query).context["page_obj"]]


def test_alerts_come_first_and_the_page_is_a_station(client, carer, resident):
    call_for_help(resident)
    page = today(client)
    assert page.text.index("I have fallen") < page.text.index('id="glances"') < page.text.index('id="waiting"')
    assert STATION_COOKIE in page.cookies


@pytest.mark.parametrize(
    ("turns", "mood"),
    [
        ([("anxious", 2), ("neutral", 1)], "anxious"),
        ([("anxious", 2), ("calm", 1)], "calm"),
        ([("anxious", 13), ("neutral", 1)], "neutral"),
        ([("anxious", 13)], ""),
        ([], ""),
    ],
)
def test_mood_is_the_last_feeling_heard_lately(client, carer, resident, turns, mood):
    for emotion, hours in turns:
        TurnFactory(resident=resident, emotion=emotion, at=ago(hours=hours))
    assert today(client).context["page_obj"][0].mood == mood


def test_a_disclosure_leaves_no_mark(client, carer, resident):
    TurnFactory(resident=resident, text="He took it", emotion="fearful", tier="note", category="scam", restricted=True)
    page = today(client)
    glance = page.context["page_obj"][0]
    assert (glance.mood, glance.talked_at, page.context["note_count"]) == ("", None, 0)


def test_a_tablet_is_online_only_if_seen_lately_and_not_revoked(client, carer, resident):
    resident.devices.create(token_digest="a", seen_at=ago(minutes=5))
    resident.devices.create(token_digest="b", seen_at=ago(seconds=1), revoked_at=ago(seconds=1))
    assert shown(client, show="offline") == [resident]
    resident.devices.create(token_digest="c", seen_at=ago(seconds=55))
    assert shown(client, show="offline") == []


def test_search_and_filters(client, nurse, resident):
    emile = ResidentFactory(first_name="Émile", last_name="O'Shea", room="14")
    ResidentFactory(presence=Resident.Presence.DIED)
    TurnFactory(resident=emile, emotion="sad")
    assert shown(client) == [emile, resident]
    assert shown(client, q="o’shea, émile") == shown(client, show="unsettled") == [emile]
    assert shown(client, q="room 4") == shown(client, unit=resident.unit_id) == [resident]
    assert "Select a valid choice" in today(client, unit="x", page="nine").text


def test_a_carer_sees_only_their_units(client, carer, resident):
    TurnFactory(text="Where is my ring", tier="note", category="lost_item")
    assert shown(client) == [resident]
    assert "my ring" not in today(client).text + client.get(reverse("handover")).text


def test_ticking_off_keeps_what_was_said_since_the_page_was_drawn(client, carer, resident):
    for _ in range(2):
        TurnFactory(resident=resident, text="When is tea?", tier="note", category="question")
    [note] = today(client).context["notes"]
    assert (note.times, note.words) == (2, ["When is tea?"])
    TurnFactory(resident=resident, text="Is the doctor coming?", tier="note", category="question")
    for _ in range(2):
        client.post(reverse("tick_handover", args=[resident.pk]), {"note": f"question:{note.last_turn}"})
    assert [note.words for note in today(client).context["notes"]] == [["Is the doctor coming?"]]
    assert client.post(reverse("tick_handover", args=[resident.pk]), {"note": "question"}).status_code == 400


def test_a_declined_check_shows_the_words_that_were_in_doubt(client, carer, resident):
    doubt = TurnFactory(resident=resident, text="I had a tumble", tier="check", suspicion="fall")
    declined = {"text": "No", "tier": "note", "suspicion": "fall", "check_answer": "no"}
    TurnFactory(resident=resident, conversation=doubt.conversation, **declined)
    TurnFactory(resident=resident, text="I miss home", tier="note", category="homesick")
    assert [note.words for note in today(client).context["notes"]] == [["I had a tumble", "No"], ["I miss home"]]


def test_consent_and_flags_wait_for_staff(client, nurse):
    ResidentFactory(consent=Resident.Consent.TO_REVIEW)
    Flag.objects.create(turn=TurnFactory(speaker="clara"), reason="untrue")
    tasks = {task.label: task.count for task in today(client).context["tasks"]}
    assert tasks == {"Consent to record or review": 1, "Flagged replies": 1}


def test_polling_is_not_audited(client, carer):
    today(client)
    before = AuditEntry.objects.filter(kind="read").count()
    parts = client.get(reverse("today"), headers={"X-Clara-Background": "1"})
    assert "Margaret Hale" in parts.text
    assert "<html" not in parts.text
    assert AuditEntry.objects.filter(kind="read").count() == before == 1


def fill(unit, numbers):
    people = Resident.objects.bulk_create(Resident(record_id=f"n{n}", first_name=f"N{n}", unit=unit) for n in numbers)
    talks = Conversation.objects.bulk_create(Conversation(resident=person) for person in people)
    turns = Turn.objects.bulk_create(
        Turn(conversation=talk, resident=talk.resident, speaker=speaker, tier="note", category="grief", emotion="sad")
        for talk in talks
        for speaker in ("resident", "clara")
    )
    Flag.objects.bulk_create(Flag(turn=turn, reason="untrue") for turn in turns[1::2])
    Device.objects.bulk_create(Device(resident=person, token_digest=person.record_id) for person in people)
    Note.objects.bulk_create(Note(resident=person, text="Likes tea") for person in people)
    ComfortTopic.objects.bulk_create(ComfortTopic(resident=person, topic="roses") for person in people)
    return talks[0]


@pytest.mark.parametrize("role", [Role.CARER, Role.MANAGER])
def test_queries_are_the_same_at_60_and_600_residents(client, home, role):
    unit = UnitFactory()
    client.force_login(StaffFactory(role=role, units=[unit]))
    talk = fill(unit, range(60))
    pages = [reverse(name) for name in ("today", "handover", "residents")]
    pages += [reverse(name, args=[talk.resident_id]) for name in ("resident", "notes", "conversations", "devices")]
    pages += [reverse("transcript", args=[talk.pk])] + [reverse("flags")] * (role == Role.MANAGER)
    pages += [f"/api/v1/{name}/" for name in ("residents", "notes", "comfort-topics", "conversations", "turns")]

    def count(page):
        with CaptureQueriesContext(connection) as queries:
            assert client.get(page).status_code == 200
        return len(queries)

    # The first visit also registers the station.
    today(client)
    at_60 = {page: count(page) for page in pages}
    fill(unit, range(60, 600))
    assert {page: count(page) for page in pages} == at_60
