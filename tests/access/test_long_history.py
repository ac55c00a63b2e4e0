"""What staff look at all day costs no more as old talk piles up. Counted in SQLite's own steps, not in time."""

from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from companion.models import Conversation, Turn
from tests.factories import ResidentFactory, StaffFactory, call_for_help


def steps_for(client, address):
    steps = []
    connection.connection.set_progress_handler(lambda: steps.append(1), 10)
    try:
        assert "I have fallen" in client.get(address).text
    finally:
        connection.connection.set_progress_handler(None, 0)
    return len(steps)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL does not count its steps")
@pytest.mark.parametrize("address", ["/portal/alerts/", "/portal/today/"])
def test_an_open_alert_is_shown_without_reading_the_history(client, home, address):
    resident, long_ago = ResidentFactory(), timezone.now() - timedelta(days=60)
    call_for_help(resident)
    client.force_login(StaffFactory(role="nurse"))
    client.get(address)
    new_home = steps_for(client, address)

    talk = Conversation.objects.create(resident=resident, started_at=long_ago)
    old = {"conversation": talk, "resident": resident, "speaker": "resident", "at": long_ago}
    Turn.objects.bulk_create(Turn(**old) for _ in range(2000))

    assert steps_for(client, address) < new_home * 1.5
