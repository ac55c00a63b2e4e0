"""How a transcript shows words that came late, or that Clara was unsure of."""

from datetime import datetime

import pytest

from companion.models import Conversation, Home
from tests.factories import ResidentFactory, StaffFactory


@pytest.fixture
def transcript_of(client, home):
    def read(*turns):
        resident = ResidentFactory()
        conversation = Conversation.objects.create(resident=resident)
        for turn in turns:
            conversation.turns.create(resident=resident, speaker="resident", **turn)
        client.force_login(StaffFactory(units=[resident.unit]))
        return client.get(f"/portal/residents/conversations/{conversation.pk}/").text

    return read


def at(day, hour, minute):
    return datetime(2026, 3, day, hour, minute, tzinfo=Home.load().zone)


def test_late_words_are_in_the_order_said_with_both_times(transcript_of):
    page = transcript_of(
        {"text": "Come quickly", "at": at(2, 0, 5), "received_at": at(2, 0, 20)},
        {"text": "Are you there?", "at": at(1, 23, 50), "received_at": at(2, 0, 20)},
    )
    expected = ["said at 23:50", "at 00:20 on 2 Mar<", "Are you there?", "said at 00:05", "at 00:20<", "Come quickly"]
    assert sorted(expected, key=page.index) == expected


def test_a_suspicion_is_not_named(transcript_of):
    page = transcript_of({"text": "Oh dear", "tier": "check", "suspicion": "stroke"})
    assert ("Clara was unsure" in page, "stroke" in page.lower()) == (True, False)
