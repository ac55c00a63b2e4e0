"""Sending alerts to outside channels, at least once."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F

from caregivers.models import Channel, Delivery
from companion.alerts.actions import mark_delivered
from companion.core.tiers import Tier
from companion.models import Alert, AlertEvent
from companion.providers.notifier import SEND_SECONDS, SendOutcome

# Longer than a send can take. If the worker dies, another tries when this runs out.
LEASE = timedelta(seconds=SEND_SECONDS + 5)
RETRY_SECONDS = (2, 5, 15, 30, 60)
# Counted for each channel, so that one that hangs takes nothing from the others.
SENDS_AT_ONCE = 32


@dataclass(frozen=True)
class Page:
    """One message to one channel. It serves all the deliveries that are due there for one person in one place."""

    channel: Channel
    deliveries: list[Delivery]
    # The tablet's ids for the latest message behind each alert.
    message_ids: set[str]

    @property
    def alert(self) -> Alert:
        """The one that the message speaks of."""
        return max((one.alert for one in self.deliveries), key=lambda alert: (alert.is_unanswered, alert.is_immediate))

    @property
    def already_reached(self) -> set[str]:
        return set.intersection(*(set(delivery.reached) for delivery in self.deliveries))


def channels_in_use() -> list[Channel]:
    return list(Channel.objects.filter(is_active=True))


def seconds_before_retry(attempts_made: int) -> int:
    return RETRY_SECONDS[min(attempts_made, len(RETRY_SECONDS)) - 1]


def queue_deliveries(*, now: datetime) -> None:
    waiting = Alert.objects.filter(resolved_at=None, rings_sent__lt=F("ring")).select_related("resident").order_by()
    for alert in list(waiting):
        with transaction.atomic():
            if Alert.objects.filter(pk=alert.pk, rings_sent__lt=alert.ring).update(rings_sent=alert.ring):
                channels = _channels_to_tell(alert, channels_in_use())
                if _follows_an_earlier_call(alert):
                    channels = [channel for channel in channels if alert.is_safeguarding and channel.for_safeguarding]
                Delivery.objects.bulk_create(
                    [Delivery(alert=alert, channel=channel, ring=alert.ring, due_at=now) for channel in channels],
                    ignore_conflicts=True,
                )


def claim_pages(*, now: datetime, being_sent: Collection[Page] = ()) -> list[Page]:
    """Takes what is due, emergencies first, and drops what is no longer wanted."""
    # While the database is locked a result cannot be recorded, so a lease may run out on a page that has been sent.
    held = [delivery.pk for page in being_sent for delivery in page.deliveries]
    due = Delivery.objects.filter(due_at__lte=now)
    candidates = list(due.exclude(pk__in=held).select_related("channel", "alert__resident__unit"))
    if not candidates:
        return []
    channels = channels_in_use()
    together: dict[tuple[object, ...], list[Delivery]] = defaultdict(list)
    for delivery in sorted(candidates, key=lambda one: (not one.alert.is_immediate, one.attempt, one.pk)):
        if _is_wanted(delivery, delivery.alert, channels):
            together[delivery.channel_id, delivery.alert.resident_id, delivery.alert.where].append(delivery)
        else:
            due.filter(pk=delivery.pk).delete()
    sends = Counter(page.channel.pk for page in being_sent)
    pages = []
    # One transaction, because claims that a failure half-way left unsent would wait out their lease.
    with transaction.atomic():
        for deliveries in together.values():
            channel = deliveries[0].channel
            rows = due.filter(pk__in=[delivery.pk for delivery in deliveries])
            if sends[channel.pk] < SENDS_AT_ONCE and rows.update(due_at=now + LEASE):
                sends[channel.pk] += 1
                pages.append(Page(channel, deliveries, {_latest_message_id(one.alert) for one in deliveries}))
    return pages


def finish_page(*, page: Page, outcome: SendOutcome, now: datetime) -> None:
    for delivery in page.deliveries:
        _finish_delivery(delivery, outcome, now)


@transaction.atomic
def _finish_delivery(delivery: Delivery, outcome: SendOutcome, now: datetime) -> None:
    # The alert is locked first, as every other writer does. It is gone if staff have merged it into another.
    alert = Alert.objects.select_for_update().filter(pk=delivery.alert_id).first()
    reached = sorted(outcome.reached.union(delivery.reached))
    unfinished = Delivery.objects.filter(pk=delivery.pk, finished_at=None)
    if not alert or not unfinished.update(due_at=None, finished_at=now, succeeded=outcome.reached_all, reached=reached):
        return
    if reached:
        mark_delivered(alert_id=alert.pk, ring=delivery.ring, by=delivery.channel.name, now=now)
    if not outcome.reached_all and _is_wanted(delivery, alert, channels_in_use()):
        Delivery.objects.create(
            alert=alert,
            channel_id=delivery.channel_id,
            ring=delivery.ring,
            attempt=delivery.attempt + 1,
            reached=reached,
            due_at=now + timedelta(seconds=seconds_before_retry(delivery.attempt)),
        )


def _is_wanted(delivery: Delivery, alert: Alert, channels: list[Channel]) -> bool:
    """A later ring has attempts of its own."""
    return alert.ring == delivery.ring and delivery.channel in _channels_to_tell(alert, channels)


def _channels_to_tell(alert: Alert, channels: list[Channel]) -> list[Channel]:
    if alert.resolved_at:
        return []
    unit_id = alert.resident.unit_id if alert.resident else None
    for_leads = [channel for channel in channels if channel.for_safeguarding and alert.is_safeguarding]
    if alert.is_unanswered:
        return [one for one in channels if one in for_leads or one.covers(reach=alert.reach, unit_id=unit_id)]
    if not alert.awaits_lead:
        return []
    # The carer who answered may be the one accused, so a lead is still called. With no channel for leads, the nurse is.
    nurse = Alert.Reach.NURSE
    return for_leads or [one for one in channels if one.reach == nurse and one.covers(reach=nurse, unit_id=unit_id)]


def _follows_an_earlier_call(alert: Alert) -> bool:
    """A fall and then Help are two alerts with a timer each, but the pagers need only one series of reminders."""
    if alert.state != Alert.State.DELIVERED or alert.reach == Alert.Reach.UNIT:
        return False
    earlier = alert.same_person().filter(
        place=alert.place,
        state__in=[Alert.State.RAISED, Alert.State.DELIVERED],
        tier__in=[Tier.IMMEDIATE.value, alert.tier],
        reach__gte=alert.reach,
        sounded_at__lt=alert.sounded_at,
    )
    return earlier.exists()


def _latest_message_id(alert: Alert) -> str:
    calls = alert.events.filter(kind__in=[AlertEvent.Kind.RAISED, AlertEvent.Kind.REPEATED])
    return calls.values_list("turn__message_id", flat=True).last() or ""
