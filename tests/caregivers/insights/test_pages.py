from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from tests.factories import ResidentFactory, StaffFactory, TurnFactory, call_for_help


def an_hour_ago():
    return timezone.now() - timedelta(hours=1)


def test_the_period_and_the_unit_narrow_what_is_counted(client, nurse, resident):
    TurnFactory(resident=resident)
    TurnFactory(resident=resident, at=timezone.now() - timedelta(days=20))
    TurnFactory()
    queries = ({}, {"days": 30}, {"unit": resident.unit_id})
    assert [client.get(reverse("insights"), query).context["said"] for query in queries] == [2, 3, 1]


def test_a_carer_sees_only_their_units(client, resident):
    stranger = ResidentFactory()
    call_for_help(stranger, now=an_hour_ago())
    client.force_login(StaffFactory(units=[resident.unit]))
    assert "No talk in this period" in client.get(reverse("insights")).text
    assert "unit" in client.get(reverse("insights"), {"unit": stranger.unit_id}).context["form"].errors
    assert client.get(reverse("resident_insights", args=[stranger.pk])).status_code == 404


def test_a_disclosure_shows_only_as_a_call_to_check_on_someone(client, nurse, resident):
    call_for_help(resident, "abuse", "He hit me", now=an_hour_ago())
    TurnFactory(resident=resident, speaker="clara", reply_to=resident.turns.get(), repeats=1, restricted=True)
    page = client.get(reverse("resident_insights", args=[resident.pk]))
    assert page.context["said"] == 0
    assert "Please check on them" in page.text
    assert "Still unanswered" in page.text
    assert "abuse" not in page.text
    assert "hit me" not in page.text


@pytest.mark.parametrize("query", [{"days": "999999999"}, {"days": "week"}, {"unit": "9" * 30}])
def test_a_bad_filter_is_named(client, nurse, query):
    assert "Select a valid choice" in client.get(reverse("insights"), query).text


@pytest.mark.parametrize("name", ["insights", "changes", "rehearse"])
def test_queries_do_not_grow_with_residents(client, nurse, name):
    def queries_after_admitting(count):
        for resident in ResidentFactory.create_batch(count):
            call_for_help(resident, now=an_hour_ago())
        with CaptureQueriesContext(connection) as queries:
            client.get(reverse(name))
        return len(queries)

    queries_after_admitting(1)
    assert queries_after_admitting(1) == queries_after_admitting(10)
