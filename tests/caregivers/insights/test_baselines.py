from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync
from django.urls import reverse
from django.utils import timezone

from caregivers.insights.baselines.actions import compare_with_usual
from caregivers.insights.baselines.jobs import watch_baselines
from caregivers.insights.baselines.queries import open_changes
from caregivers.models.screening import BaselineChange, BaselineWatch
from companion.models import Device, Resident, Turn
from tests.factories import ConversationFactory, StaffFactory, TurnFactory


@pytest.fixture
def gone_quiet(resident):
    """Twelve messages a day for a fortnight, then none, with a tablet that is online."""
    now, conversation = timezone.now(), ConversationFactory(resident=resident)
    Turn.objects.bulk_create(
        TurnFactory.build(resident=resident, conversation=conversation, at=now - timedelta(days=ago, hours=2))
        for ago in range(1, 15)
        for _ in range(12)
    )
    Device.objects.create(resident=resident, name="Tablet", token_digest="a", seen_at=now)
    return resident


def look(resident, **later):
    compare_with_usual(resident_id=resident.pk, now=timezone.now() + timedelta(**later))


def test_the_job_flags_once_and_a_senior_marks_it_seen(transactional_db, client, nurse, gone_quiet):
    async_to_sync(watch_baselines)()
    async_to_sync(watch_baselines)()
    change = open_changes(nurse).get()
    assert "No messages to Clara in 24 hours, against about 12 a day" in client.get(reverse("changes")).text
    client.post(reverse("mark_change_seen", args=[change.pk]))
    async_to_sync(watch_baselines)()
    assert not open_changes(nurse).exists()
    assert BaselineChange.objects.get().seen_by == nurse


@pytest.mark.parametrize(
    ("rows", "values", "reason"),
    [
        (Resident, {"presence": "hospital"}, "Away from the home"),
        (Resident, {"paused": True}, "Chat is paused"),
        (Device, {"seen_at": None}, "No tablet online"),
        (Turn, {"restricted": True}, "Too little recent talk"),
    ],
)
def test_the_page_says_why_someone_is_not_flagged(client, nurse, gone_quiet, rows, values, reason):
    rows.objects.update(**values)
    look(gone_quiet)
    assert not BaselineChange.objects.exists()
    assert reason in client.get(reverse("changes")).text


def test_coming_back_from_hospital_is_not_quietness(gone_quiet):
    Resident.objects.update(presence="hospital")
    look(gone_quiet)
    Resident.objects.update(presence="here")
    look(gone_quiet, minutes=10)
    assert not BaselineChange.objects.exists()
    assert BaselineWatch.objects.get().state == "settling"


def test_time_that_clara_was_switched_off_is_not_quietness(gone_quiet):
    BaselineWatch.objects.create(resident=gone_quiet, state="watched", looked_at=timezone.now() - timedelta(days=1))
    look(gone_quiet)
    assert not BaselineChange.objects.exists()


def test_carers_see_their_own_residents_flags_and_cannot_close_them(client, gone_quiet):
    look(gone_quiet)
    carer = StaffFactory(units=[gone_quiet.unit])
    client.force_login(carer)
    assert client.post(reverse("mark_change_seen", args=[open_changes(carer).get().pk])).status_code == 403
    assert not open_changes(StaffFactory()).exists()
