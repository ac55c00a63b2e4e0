"""What outside channels are told, and one attempt to tell them. Stored and unsaved calls share both."""

import asyncio
import logging
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.urls import reverse

from caregivers.models import Channel
from companion.core.tiers import Tier
from companion.providers import notifier
from companion.providers.notifier import Notice, SendOutcome
from companion.runtime import metrics

logger = logging.getLogger(__name__)


def call_notice(*, place: str, tier: str) -> Notice:
    """Place, tier and a link: no name, no category and none of the resident's words."""
    is_emergency = tier == Tier.IMMEDIATE
    need = "needs help now" if is_emergency else "needs someone soon"
    return Notice(f"Clara: {tier} alert", f"{place} {need}. {_link()}", is_emergency)


def lead_notice(*, place: str, tier: str) -> Notice:
    """For a safeguarding alert that a carer has answered. Others may see the pager, so it does not say why."""
    body = f"The alert from {place} is still waiting for a senior member of staff. {_link()}"
    return Notice(f"Clara: {tier} alert", body, is_emergency=tier == Tier.IMMEDIATE)


def _link() -> str:
    return settings.CLARA_LINK_BASE + reverse("board")


async def send_notice(channel: Channel, notice: Notice, already_reached: Collection[str]) -> SendOutcome:
    # A thread for each send: in a shared pool, a working channel would queue behind one that hangs.
    thread = ThreadPoolExecutor(1, "clara-notify")
    try:
        loop = asyncio.get_running_loop()
        outcome = await loop.run_in_executor(thread, notifier.send, channel.address, notice, already_reached)
    except Exception:
        logger.exception("Channel %s could not be used", channel.pk)
        outcome = SendOutcome(frozenset(already_reached))
    finally:
        thread.shutdown(wait=False)
    metrics.NOTIFICATIONS.add(result="sent" if outcome.reached_all else "failed")
    return outcome
