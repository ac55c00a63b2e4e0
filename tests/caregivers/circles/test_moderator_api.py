import pytest
from django.urls import reverse
from django.utils import timezone

from caregivers.accounts.actions import make_api_token
from caregivers.records.belongings import to_erase
from companion.alerts.restriction import restrict_from
from companion.models import Alert, Resident, Turn
from moderator.queries import room_of
from tests.factories import StaffFactory, UnitFactory
from tests.moderator.sitting import BREAD, Sitting

LINE, CLOSING = "/api/ai-moderator/generate-response", "/api/ai-moderator/closing"


@pytest.fixture
def sitting(transactional_db, home, bank):
    sitting = Sitting()
    sitting.plan(shared_screen=True)
    return sitting


@pytest.fixture
def post(client, sitting):
    def send(path, *turns, user=None, **changes):
        history = [
            {"speakerType": kind, "speakerName": name, "content": text, "sequenceNumber": number}
            for number, (kind, name, text) in enumerate(turns)
        ]
        body = {"sessionId": str(sitting.circle.pk), "conversationHistory": history, "currentPhase": "exploration"}
        body = {key: value for key, value in (body | changes).items() if value is not None}
        token = make_api_token(user=user or sitting.carer)
        return client.post(path, body, "application/json", HTTP_AUTHORIZATION=f"Bearer {token}")

    return send


def test_new_turns_are_stored_once_and_the_closing_has_their_detail(post):
    said = ("participant", "Margaret", BREAD)
    line = post(LINE, said).json()["data"]
    assert (line["engagementLevel"], line["voiceId"]) == ("high", "moderator")
    assert line["memoryHooksCount"] >= 1

    closing = post(CLOSING, said, ("moderator", "Moderator", line["content"])).json()["data"]["content"]
    assert "bread" in closing
    assert list(Turn.objects.values_list("text", flat=True)) == [BREAD, line["content"], closing]


def test_a_dominant_agent_is_followed_by_a_turn_to_a_resident(post):
    turns = [("agent", "Robin", f"I like subject number {number}.") for number in range(4)]
    line = post(LINE, *turns, needsRebalancing=True).json()["data"]

    assert line["strategy"] == "active_turn_rebalancing"
    assert "Margaret" in line["content"] or "Arthur" in line["content"]


@pytest.mark.parametrize("speaker", ["Arthur", "A visitor"])
def test_a_call_for_help_in_the_history_raises_an_alert(post, sitting, speaker):
    post(LINE, ("participant", speaker, "Hello"))
    line = post(LINE, ("participant", speaker, "I can't breathe")).json()["data"]

    assert line["strategy"] == "safety"
    alert = Alert.objects.get()
    assert (alert.who, alert.where) == ("Arthur Penrose" if speaker == "Arthur" else "A visitor (a guest)", "Lounge")


def test_a_guests_disclosure_raises_its_own_alert_and_restricts_what_follows(post):
    said = ["The night carer hit me and I can't breathe", "It was the tall one with the beard"]
    post(LINE, ("participant", "Arthur", "Hello"), *(("participant", "Edith", text) for text in said))

    assert set(Alert.objects.values_list("resident", "category")) == {(None, "abuse"), (None, "breathing")}
    assert list(Turn.objects.filter(restricted=True).values_list("text", flat=True)) == said


def test_a_name_that_two_members_share_is_filed_under_neither(post, sitting):
    Resident.objects.filter(pk=sitting.arthur.pk).update(first_name="Margaret")
    post(LINE, ("participant", "Margaret", "I can't breathe"))

    assert list(Alert.objects.values_list("resident", "place")) == [(None, "Lounge")]


def test_bad_requests_are_refused_by_kind(client, post):
    missing = [post(LINE, **{field: None}) for field in ("sessionId", "conversationHistory", "currentPhase")]
    assert [(answer.status_code, len(answer.json())) for answer in missing] == [(400, 1)] * 3
    assert [post(CLOSING, sessionId=session).status_code for session in ("nothing", 999, "9" * 40)] == [404] * 3
    assert post(LINE, user=StaffFactory(units=[UnitFactory()])).status_code == 404
    assert post(LINE, user=StaffFactory(role="curator")).status_code == 403
    assert client.post(LINE).status_code == 401


def test_a_circle_is_planned_started_and_listed(client, sitting):
    client.force_login(sitting.carer)
    plan = {"theme": "sound", "residents": [sitting.arthur.record_id], "shared_screen": True}
    made = client.post("/api/v1/circles/", plan, "application/json").json()

    assert client.post(f"/api/v1/circles/{made['id']}/start/").json()["state"] == "running"
    assert client.get("/api/v1/circles/", {"resident": sitting.margaret.record_id}).json()["count"] == 1
    assert client.post("/api/v1/circles/", {**plan, "residents": []}, "application/json").status_code == 400


def seen_by_the_carer_and_the_room(client, sitting):
    client.force_login(sitting.carer)
    return client.get(reverse("circle", args=[sitting.circle.pk])).text + str(room_of(sitting.circle, timezone.now()))


def test_another_programs_voice_does_not_repeat_a_disclosure_to_staff(post, client, sitting):
    post(LINE, ("participant", "Margaret", "The night carer hit me"), ("agent", "Robin", "How awful that he hit you."))

    assert "awful" not in seen_by_the_carer_and_the_room(client, sitting)


def test_what_the_moderator_said_back_goes_with_words_that_are_restricted_later(post, client, sitting):
    said = ("participant", "Margaret", BREAD)
    post(CLOSING, said)
    assert Turn.objects.filter(speaker="moderator", text__contains="bread").exists()
    restrict_from(turn=Turn.objects.get(text=BREAD))

    assert "bread" not in seen_by_the_carer_and_the_room(client, sitting)


def test_erasing_a_member_leaves_all_of_a_guests_disclosure(post, sitting):
    told = ["The night carer hit me", "It was the tall one"]
    post(LINE, ("participant", "Margaret", BREAD), *(("participant", "Sam", text) for text in told))

    assert not next(to_erase(sitting.margaret)).filter(text__in=told).exists()
