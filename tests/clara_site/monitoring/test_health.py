from datetime import timedelta

import pytest
from django.utils import timezone

from caregivers.alerts.jobs import run_timers
from clara_site.monitoring import health
from tests.fakes.hearing import believing

pytestmark = pytest.mark.usefixtures("home", "embedder")


def test_it_is_well_only_while_the_escalation_loop_runs(client):
    run_timers(timezone.now() - timedelta(minutes=1))
    stopped = client.get("/healthz")
    assert (stopped.status_code, stopped.json()["escalation"]) == (503, "stopped")

    run_timers(timezone.now())
    well = client.get("/healthz")
    assert (well.status_code, set(well.json().values())) == (200, {"ok"})


def unwell_parts(client):
    run_timers(timezone.now())
    answer = client.get("/healthz")
    assert answer.status_code == 200
    return {name: state for name, state in answer.json().items() if state != "ok"}


def test_a_full_disk_is_named_but_keeps_clara_in_service(client, monkeypatch):
    monkeypatch.setattr(health, "LITTLE_ROOM", 10**18)
    assert unwell_parts(client) == {"status": "weakened", "disk": "nearly full"}


def test_so_is_a_failing_hearing_model(client, failing_hearing):
    assert unwell_parts(client) == {"status": "weakened", "risk_screen": "weakened: rules only"}


def test_a_model_that_stops_hearing_is_noticed_though_it_was_well_before(client, hearing, monkeypatch):
    assert unwell_parts(client) == {}
    monkeypatch.setattr(hearing, "_believe", lambda one: believing())
    assert "risk_screen" in unwell_parts(client)
