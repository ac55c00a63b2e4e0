from datetime import timedelta

import pytest
from django.utils import timezone

from caregivers.alerts.jobs import run_timers
from clara_site.monitoring import health

pytestmark = pytest.mark.usefixtures("home", "embedder")


def test_it_is_well_only_while_the_escalation_loop_runs(client):
    run_timers(timezone.now() - timedelta(minutes=1))
    stopped = client.get("/healthz")
    assert (stopped.status_code, stopped.json()["escalation"]) == (503, "stopped")

    run_timers(timezone.now())
    well = client.get("/healthz")
    assert (well.status_code, set(well.json().values())) == (200, {"ok"})


@pytest.mark.parametrize(
    ("part", "name", "fault"),
    [("risk_screen", "heard_by_classifier", lambda text, embedder: []), ("disk", "LITTLE_ROOM", 10**18)],
)
def test_a_weakness_is_named_but_keeps_clara_in_service(client, monkeypatch, part, name, fault):
    run_timers(timezone.now())
    monkeypatch.setattr(health, name, fault)

    answer = client.get("/healthz")

    assert answer.status_code == 200
    assert [name for name, state in answer.json().items() if state != "ok"] == ["status", part]
