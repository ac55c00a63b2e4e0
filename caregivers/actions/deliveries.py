"""Sending alerts to outside channels, at least once."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet

from caregivers.models import Channel, Delivery
from companion.actions.alerts import mark_delivered
from companion.models import Alert

# Longer than a send can take. If the worker dies, another tries when this runs out.
LEASE = timedelta(seconds=30)
RETRY_SECONDS = (2, 5, 15, 30, 60)


def queue_deliveries(*, now: datetime) -> None:
    waiting = Alert.objects.filter(resolved_at=None, rings_sent__lt=F("ring")).select_related("resident").order_by()
    for alert in list(waiting):
        with transaction.atomic():
            if Alert.objects.filter(pk=alert.pk, rings_sent__lt=alert.ring).update(rings_sent=alert.ring):
                Delivery.objects.bulk_create(
                    [
                        Delivery(alert=alert, channel=channel, ring=alert.ring, due_at=now)
                        for channel in _channels(alert)
                    ],
                    ignore_conflicts=True,
                )


def claim_deliveries(*, now: datetime, most: int) -> list[Delivery]:
    due = Delivery.objects.filter(due_at__lte=now)
    # First tries go first, so that a dead channel's retries hold up no working one.
    candidates = due.select_related("channel", "alert__resident__unit").order_by("attempt", "due_at")[:most]
    return [delivery for delivery in list(candidates) if due.filter(pk=delivery.pk).update(due_at=now + LEASE)]


@transaction.atomic
def finish_delivery(*, delivery: Delivery, succeeded: bool, now: datetime) -> None:
    unfinished = Delivery.objects.filter(pk=delivery.pk, finished_at=None)
    if not unfinished.update(due_at=None, finished_at=now, succeeded=succeeded):
        return
    if succeeded:
        mark_delivered(alert_id=delivery.alert_id, ring=delivery.ring, by=delivery.channel.name, now=now)
    elif _still_wanted(delivery):
        wait = RETRY_SECONDS[min(delivery.attempt, len(RETRY_SECONDS)) - 1]
        Delivery.objects.create(
            alert_id=delivery.alert_id,
            channel_id=delivery.channel_id,
            ring=delivery.ring,
            attempt=delivery.attempt + 1,
            due_at=now + timedelta(seconds=wait),
        )


def _still_wanted(delivery: Delivery) -> bool:
    """A later ring has attempts of its own. A lead must hear of a safeguarding alert whoever answers it."""
    alert = Alert.objects.get(pk=delivery.alert_id)
    for_lead = alert.is_safeguarding and delivery.channel.for_safeguarding and not alert.resolved_at
    in_use = Channel.objects.filter(pk=delivery.channel_id, is_active=True).exists()
    return in_use and alert.ring == delivery.ring and (alert.is_unanswered or for_lead)


def _channels(alert: Alert) -> QuerySet[Channel]:
    channels = Channel.objects.filter(is_active=True)
    if alert.reach == Alert.Reach.EVERYONE:
        return channels
    due = Q(reach__lte=alert.reach) & (Q(unit=None) | Q(unit=alert.resident.unit_id))
    if alert.resident.unit_id is None:
        due = Q(reach__lte=alert.reach)
    return channels.filter(due | Q(for_safeguarding=True) if alert.is_safeguarding else due)
