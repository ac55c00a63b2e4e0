"""/metrics, in Prometheus's format. Any process answers for the whole home."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from caregivers.accounts.queries import user_for_token
from caregivers.models import User
from companion import credentials
from companion.core.tiers import Tier
from companion.models import Alert, Home, Tally
from companion.runtime import metrics as runtime_metrics


@login_not_required
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not _may_read(request):
        refusal = "Send CLARA_METRICS_TOKEN, or a manager's token, as a bearer token.\n"
        return HttpResponse(refusal, "text/plain", 401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(WholeHome()), CONTENT_TYPE_PLAIN_0_0_4)


def _may_read(request: HttpRequest) -> bool:
    token = credentials.bearer(request.headers.get("Authorization", ""))
    if token and settings.CLARA_METRICS_TOKEN and constant_time_compare(token, settings.CLARA_METRICS_TOKEN):
        return True
    user = user_for_token(token) if token else request.user
    return isinstance(user, User) and user.is_manager


class WholeHome(Collector):
    def collect(self) -> Iterator[Metric]:
        tallies = defaultdict(list)
        for tally in Tally.objects.order_by("labels"):
            tallies[tally.name].append(tally)
        for measure in runtime_metrics.MEASURES:
            if isinstance(measure, runtime_metrics.Histogram):
                yield _histogram(measure, tallies[measure.name], tallies[f"{measure.name}_sum"])
            else:
                yield _counter(measure, tallies[measure.name])
        yield from _gauges()


def _counter(measure: runtime_metrics.Counter, tallies: list[Tally]) -> Metric:
    family = Metric(measure.name, measure.meaning, "counter")
    for tally in tallies:
        family.add_sample(f"{measure.name}_total", runtime_metrics.labels_of(tally), tally.value)
    return family


def _histogram(measure: runtime_metrics.Histogram, buckets: list[Tally], sums: list[Tally]) -> Metric:
    family, bounds = Metric(measure.name, measure.meaning, "histogram"), (*measure.bounds, math.inf)
    counted = [(runtime_metrics.labels_of(bucket), bucket.value) for bucket in buckets]
    for total in sums:
        labels = runtime_metrics.labels_of(total)
        own = {float(of["le"]): count for of, count in counted if labels.items() <= of.items()}
        running = list(accumulate(own.get(bound, 0) for bound in bounds))
        for bound, count in zip(bounds, running, strict=True):
            family.add_sample(f"{measure.name}_bucket", {**labels, "le": floatToGoString(bound)}, count)
        family.add_sample(f"{measure.name}_count", labels, running[-1])
        family.add_sample(f"{measure.name}_sum", labels, total.value)
    return family


def _gauges() -> Iterator[Metric]:
    now = timezone.now()
    unanswered = Alert.objects.filter(resolved_at=None, state__in=(Alert.State.RAISED, Alert.State.DELIVERED))
    number = GaugeMetricFamily("clara_unanswered_alerts", "Alerts that nobody has answered.", labels=["tier"])
    wait = GaugeMetricFamily("clara_longest_wait_seconds", "How long the oldest of them has waited.", labels=["tier"])
    for tier in (Tier.IMMEDIATE.value, Tier.SOON.value):
        found = unanswered.filter(tier=tier).aggregate(count=Count("pk"), since=Min("sounded_at"))
        number.add_metric([tier], found["count"])
        wait.add_metric([tier], (now - (found["since"] or now)).total_seconds())
    yield from (number, wait)
    ran_at = Home.load().escalation_ran_at
    meaning = "When the escalation loop last finished a round."
    yield GaugeMetricFamily("clara_escalation_ran_timestamp_seconds", meaning, ran_at.timestamp() if ran_at else 0)
