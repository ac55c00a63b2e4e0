import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from caregivers.records.retention import actions
from caregivers.records.retention.jobs import run_purge
from companion.models import Alert, Conversation, Home, Turn
from tests.factories import ResidentFactory, TurnFactory, call_for_help

KEPT = {"recent", "held", "open", "lately resolved"}


@pytest.fixture
def history(resident):
    then = timezone.now() - timedelta(days=100)
    TurnFactory(resident=resident, text="recent")
    TurnFactory(resident=resident, text="old", at=then)
    for who, category, text, resolved_at in [
        (resident, "fall", "open", None),
        (resident, "pain", "lately resolved", timezone.now()),
        (resident, "toilet", "long resolved", then),
        (ResidentFactory(legal_hold=True), "fall", "held", then),
    ]:
        Alert.objects.filter(pk=call_for_help(who, category, text, now=then).pk).update(resolved_at=resolved_at)
    Conversation.objects.update(started_at=then)


def purge(*flags):
    call_command("purge", *flags, stdout=(out := io.StringIO()))
    return out.getvalue()


def test_a_purge_removes_what_it_said_it_would(history, monkeypatch):
    monkeypatch.setattr(actions, "BATCH", 1)
    assert "keeps everything" in purge()
    Home.objects.update(retention_days=30)
    counts = "Resolved alerts: 1, messages: 2, conversations: 2, reports: 0."
    assert counts in purge("--dry-run")
    assert Turn.objects.count() == 6
    assert counts in purge()
    assert set(Turn.objects.values_list("text", flat=True)) == KEPT
    assert (Alert.objects.count(), Conversation.objects.count()) == (3, 4)


def test_a_period_that_would_delete_is_confirmed_before_the_job_acts(client, history, manager):
    assert "Not saved yet" in client.post(reverse("retention"), {"retention_days": 30}).text
    assert "Not saved yet" in client.post(reverse("retention"), {"retention_days": 31, "confirmed": 30}).text
    run_purge(timezone.now())
    assert Turn.objects.count() == 6
    client.post(reverse("retention"), {"retention_days": 30, "confirmed": 30})
    run_purge(timezone.now())
    assert set(Turn.objects.values_list("text", flat=True)) == KEPT
