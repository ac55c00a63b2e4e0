"""A segment of speech is screened at once, without waiting for the resident to finish."""

import logging
from dataclasses import replace

from django.db import Error

from companion.chat import messages, turns
from companion.chat.actions import find_message
from companion.chat.messages import Message
from companion.chat.remembered import Tablet
from companion.core.risk.echo import call_over_clara
from companion.core.text.plain import storable
from companion.core.tiers import Tier
from companion.models import Resident
from companion.runtime.threads import run_read_only
from companion.voice import listening

logger = logging.getLogger(__name__)


async def hear_segment(*, tablet: Tablet, recording: bytes, message: Message, clara_said: str) -> tuple[str, bool]:
    """The words, and whether they were stored. Harmless ones are not: the page sends them joined to the rest.

    `message` has everything but its text. Words that could not be stored go back too, for the page to send again.
    """
    text = storable(await listening.transcribe(recording, tablet.resident_id))
    message = replace(message, text=call_over_clara(text, clara_said=clara_said) if clara_said else text)
    risk = await messages.screen(tablet, message)
    resident = Resident(pk=tablet.resident_id)
    try:
        if message.text and risk.tier.rank < Tier.CHECK.rank:
            risk = await turns.screen_in_context(tablet.resident_id, message.text)
        if risk.tier.rank >= Tier.CHECK.rank:
            await messages.store(tablet, message, risk)
            return message.text, True
        if earlier := await run_read_only(find_message, resident, message.id):
            return earlier.text, True
    except (Error, turns.Declined):
        logger.exception("Speech from resident %s was not stored", tablet.resident_id)
    return message.text, False
