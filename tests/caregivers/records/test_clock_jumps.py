"""A purge after the clock has jumped waits for a manager."""

import io
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from caregivers.models.deletion import DeletionState
from caregivers.records.retention.jobs import run_purge
from companion.models import Alert, Home, Turn
from tests.caregivers.records.guests import guests_alert
from tests.factories import ResidentFactory, TurnFactory


@pytest.fixture
def now(resident):
    now = timezone.now()
    Home.objects.update(retention_days=30)
    DeletionState.objects.update_or_create(pk=1, defaults={"clock_trusted_at": now})
    for days in (0, 27):
        TurnFactory(resident=resident, at=now - timedelta(days=days))
    return now


@pytest.fixture
def long_stop(now):
    """As when the home has really been switched off for 100 days."""
    then = now - timedelta(days=100)
    Turn.objects.update(at=then)
    DeletionState.objects.update(clock_trusted_at=then)
    return Home.load().local_time().date()


def test_running_on_a_wrong_clock_never_makes_it_trusted(now):
    for hours in range(0, 96, 6):
        run_purge(now + timedelta(days=800, hours=hours))
    assert Turn.objects.count() == 2


def test_the_purge_carries_on_by_itself_when_the_clock_is_mended(now):
    run_purge(now + timedelta(days=800))
    for days in range(1, 6):
        run_purge(now + timedelta(days=days))
    assert Turn.objects.count() == 1


def test_what_was_said_while_the_clock_was_behind_is_not_purged_when_it_is_mended(now, resident):
    run_purge(behind := now - timedelta(days=800))
    TurnFactory(resident=resident, at=behind)
    run_purge(now)
    assert Turn.objects.count() == 3


def test_a_manager_is_told_what_would_go_and_decides(client, manager, long_stop):
    assert "The clock is 100 days past" in client.get(reverse("today")).text
    assert "2 of the home’s 2 messages" in client.get(reverse("retention")).text
    for wrong in ("", "soon", long_stop - timedelta(days=100)):
        assert "Nothing has been deleted" in client.post(reverse("retention"), {"today": wrong}, follow=True).text
    run_purge(timezone.now())
    assert Turn.objects.count() == 2
    client.post(reverse("retention"), {"today": long_stop})
    run_purge(timezone.now())
    assert Turn.objects.count() == 0


def test_the_command_waits_too(long_stop):
    with pytest.raises(CommandError, match=r"(?s)100 days after.*messages: 2"):
        call_command("purge")
    with pytest.raises(CommandError, match="not 2001-01-01"):
        call_command("purge", "--confirm-date", "2001-01-01")
    assert Turn.objects.count() == 2
    call_command("purge", "--confirm-date", str(long_stop), stdout=io.StringIO())
    assert Turn.objects.count() == 0


def test_a_guests_resolved_call_is_purged_unless_a_hold_covers_its_circle(now, resident):
    then, held = now - timedelta(days=100), ResidentFactory(legal_hold=True)
    guests_alert(resident, "gone", at=then, resolved_at=then)
    kept = [guests_alert(resident, "open", at=then), guests_alert(held, "held", at=then, resolved_at=then)]
    TurnFactory(resident=held, conversation=kept[1].conversation, at=then)
    run_purge(now)
    assert set(Alert.objects.all()) == set(kept)
    assert set(Turn.objects.filter(resident=None).values_list("text", flat=True)) == {"open", "held"}
