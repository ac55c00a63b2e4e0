"""Sending what is due to outside channels, without letting a slow one hold anything up."""

import asyncio
import logging

from django.db import Error
from django.utils import timezone

from caregivers.paging.actions import Page, claim_pages, finish_page, queue_deliveries
from caregivers.paging.notices import call_notice, lead_notice, send_notice
from caregivers.paging.unsaved_calls import unsaved_calls
from companion.runtime.threads import run_in_database

logger = logging.getLogger(__name__)

RECORDING_TRIES = 30
sending: dict[asyncio.Task[None], Page] = {}


async def notify() -> None:
    await run_in_database(queue_deliveries, now=timezone.now())
    for page in await run_in_database(claim_pages, now=timezone.now(), being_sent=list(sending.values())):
        task = asyncio.create_task(_send(page))
        sending[task] = page
        task.add_done_callback(sending.pop)


async def _send(page: Page) -> None:
    alert, channel = page.alert, page.channel
    notice = (call_notice if alert.is_unanswered else lead_notice)(place=alert.where, tier=alert.tier)
    told_while_unsaved = await unsaved_calls.just_reached(channel, notice, page.message_ids)
    outcome = await send_notice(channel, notice, page.already_reached | told_while_unsaved)
    if not outcome.reached_all:
        fields = {"event": "delivery_failed", "alert": alert.pk, "channel": channel.pk}
        logger.warning("Channel %s did not take alert %s", channel.pk, alert.pk, extra=fields)
    # A result that is never recorded is sent again, so it is worth waiting out a short outage.
    for _ in range(RECORDING_TRIES):
        try:
            await run_in_database(finish_page, page=page, outcome=outcome, now=timezone.now())
            break
        except Error:
            logger.exception("An attempt on channel %s could not be recorded", channel.pk)
            await asyncio.sleep(1)
