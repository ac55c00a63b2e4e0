"""Sending what is due to outside channels, without letting a slow one hold anything up."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.db import Error
from django.urls import reverse
from django.utils import timezone

from caregivers.actions.deliveries import claim_deliveries, finish_delivery, queue_deliveries
from caregivers.models import Delivery
from caregivers.providers import notifier
from companion import tallying
from companion.models import Alert
from companion.workers import in_database

logger = logging.getLogger(__name__)

AT_ONCE = 32
RECORDING_TRIES = 30
_senders = ThreadPoolExecutor(AT_ONCE, "clara-notify")
sending: set[asyncio.Task[None]] = set()


async def notify() -> None:
    await in_database(queue_deliveries, now=timezone.now())
    for delivery in await in_database(claim_deliveries, now=timezone.now(), most=AT_ONCE - len(sending)):
        task = asyncio.create_task(_send(delivery))
        sending.add(task)
        task.add_done_callback(sending.discard)


def notice(alert: Alert) -> tuple[str, str]:
    """Room, tier and a link: no name, no category and none of the resident's words."""
    link = settings.CLARA_LINK_BASE + reverse("board")
    need = "needs help now" if alert.is_immediate else "needs someone soon"
    return f"Clara: {alert.tier} alert", f"{alert.resident.place} {need}. {link}"


async def _send(delivery: Delivery) -> None:
    loop = asyncio.get_running_loop()
    try:
        sent = await loop.run_in_executor(_senders, notifier.send, delivery.channel.address, *notice(delivery.alert))
    except Exception:
        logger.exception("Channel %s could not be used", delivery.channel_id)
        sent = False
    tallying.NOTIFICATIONS.add(result="sent" if sent else "failed")
    if not sent:
        fields = {"event": "delivery_failed", "alert": delivery.alert_id, "channel": delivery.channel_id}
        logger.warning("Channel %s did not take alert %s", delivery.channel_id, delivery.alert_id, extra=fields)
    # A result that is never recorded is sent again, so it is worth waiting out a short outage.
    for _ in range(RECORDING_TRIES):
        try:
            await in_database(finish_delivery, delivery=delivery, succeeded=sent, now=timezone.now())
            break
        except Error:
            logger.exception("An attempt on channel %s could not be recorded", delivery.channel_id)
            await asyncio.sleep(1)
