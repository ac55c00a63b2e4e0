from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from caregivers.accounts.actions import make_api_token
from companion.alerts.actions import acknowledge, attend
from companion.models import Tally
from companion.runtime import metrics
from tests.factories import ResidentFactory, StaffFactory, call_for_help
from tests.fakes.messages_api import ERROR, TRUNCATE, MessagesAPI
from tests.live import eventually


@pytest.fixture
def scrape(client, home, settings):
    settings.CLARA_METRICS_TOKEN = "for-the-monitor"
    # Earlier tests' counts are still waiting in this process.
    metrics.store()
    Tally.objects.all().delete()

    def value(name, **labels):
        metrics.store()
        text = client.get("/metrics", headers={"Authorization": "Bearer for-the-monitor"}).text
        samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
        return sum(each.value for each in samples if each.name == name and labels.items() <= each.labels.items())

    return value


def test_only_the_monitor_and_managers_may_read_them(client, home, settings):
    def status(token):
        return client.get("/metrics", headers={"Authorization": f"Bearer {token}"}).status_code

    assert client.get("/metrics").status_code == status("") == 401
    settings.CLARA_METRICS_TOKEN = "for-the-monitor"
    assert [status(token) for token in ("for-the-monitor", "for-the", "é")] == [200, 401, 401]
    assert [status(make_api_token(user=StaffFactory(role=role))) for role in ("manager", "nurse")] == [200, 401]


def test_replies_fallbacks_and_tokens_are_counted_once(site, scrape, settings):
    with MessagesAPI(TRUNCATE, ERROR) as model:
        settings.CLARA_LLM_BASE_URL = model.url
        tablet = site.tablet(ResidentFactory())
        for _ in range(2):
            tablet.wait_for("reply", to=tablet.say("We had a lovely garden", id="same"))
        site.tablet(ResidentFactory(outside_model_consent=False)).ask("Good morning")

    eventually(lambda: scrape("clara_replies_total") == scrape("clara_reply_seconds_count") == 2)
    assert scrape("clara_replies_total", fallback="true") == 1
    assert scrape("clara_model_tokens_total", audience="residents", direction="input") == 50


def test_an_alert_is_timed_to_its_first_answer(scrape, django_capture_on_commit_callbacks):
    now, carer = timezone.now(), StaffFactory()
    answered = call_for_help(ResidentFactory(), now=now - timedelta(seconds=45))
    call_for_help(ResidentFactory(), now=now - timedelta(seconds=90))
    with django_capture_on_commit_callbacks(execute=True):
        acknowledge(alert=answered, actor=carer, now=now)
        attend(alert=answered, actor=carer, now=now + timedelta(minutes=1))

    within = [scrape("clara_alert_response_seconds_bucket", le=bound) for bound in ("30.0", "60.0", "600.0", "+Inf")]
    assert within == [0, 1, 1, 1]
    assert scrape("clara_alert_response_seconds_sum", tier="immediate") == 45
    assert scrape("clara_unanswered_alerts", tier="immediate") == 1
    assert scrape("clara_longest_wait_seconds", tier="immediate") >= 90


def test_counts_wait_out_an_outage(scrape, monkeypatch):
    def away(*rows, **options):
        raise OperationalError

    metrics.UNSTORED.add()
    with monkeypatch.context() as outage:
        outage.setattr(Tally.objects, "bulk_create", away)
        with pytest.raises(OperationalError):
            metrics.store()
    metrics.UNSTORED.add()

    assert scrape("clara_unstored_messages_total") == 2
