"""A segment of speech is screened at once, without waiting for the resident to finish."""

import logging
from dataclasses import replace

from django.db import Error

from companion import receiving, talking
from companion.actions.turns import find_message
from companion.core.echo import call_over_clara
from companion.core.risk.tiers import Tier
from companion.core.text import storable
from companion.models import Resident
from companion.receiving import Message
from companion.remembered import Tablet
from companion.voice import listening
from companion.workers import in_reading

logger = logging.getLogger(__name__)


async def hear_segment(*, tablet: Tablet, recording: bytes, message: Message, clara_said: str) -> tuple[str, bool]:
    """The words, and whether they were stored. Harmless ones are not: the page sends them joined to the rest.

    `message` has everything but its text. Words that could not be stored go back too, for the page to send again.
    """
    text = storable(await listening.transcribe(recording, tablet.resident_id))
    message = replace(message, text=call_over_clara(text, clara_said=clara_said) if clara_said else text)
    risk = await receiving.screen(tablet, message)
    resident = Resident(pk=tablet.resident_id)
    try:
        if message.text and risk.tier.rank < Tier.CHECK.rank:
            risk = await talking.screen_in_context(tablet.resident_id, message.text)
        if risk.tier.rank >= Tier.CHECK.rank:
            await receiving.store(tablet, message, risk)
            return message.text, True
        if earlier := await in_reading(find_message, resident, message.id):
            return earlier.text, True
    except (Error, talking.Declined):
        logger.exception("Speech from resident %s was not stored", tablet.resident_id)
    return message.text, False
