"""A segment of speech is screened at once, without waiting for the resident to finish."""

import logging

from django.utils import timezone

from companion import configured, talking
from companion.actions.turns import find_message
from companion.core import pipeline
from companion.core.risk.tiers import Tier
from companion.core.situation import Situation
from companion.core.text import storable
from companion.models import Home, Resident
from companion.queries.situation import situation_of
from companion.voice import listening
from companion.workers import in_database, in_thought
from moderator.models import Member
from moderator.talking import hear_member

logger = logging.getLogger(__name__)


async def hear_segment(
    *, resident: Resident, recording: bytes, message_id: str, circle: int | None
) -> tuple[str, bool]:
    """The words, and whether they were stored. Harmless ones are not: the page sends them joined to the rest."""
    if earlier := await in_database(find_message, resident, message_id):
        return earlier.text, True
    text = storable(await listening.transcribe(recording, resident.pk))
    if not text:
        return "", False
    situation = await in_database(_situation, resident)
    hearing = await in_thought(lambda: pipeline.listen(text, situation, configured.embedder()))
    if hearing.risk.tier.rank < Tier.CHECK.rank:
        return text, False
    member = await in_database(_seat, resident, circle) if circle else None
    if member:
        await hear_member(member=member, text=text, message_id=message_id)
    else:
        await talking.hear(resident_id=resident.pk, text=text, message_id=message_id)
    return text, True


def _situation(resident: Resident) -> Situation:
    now = timezone.now()
    try:
        return situation_of(resident, Home.load(), now)
    except Exception:
        logger.exception("Screening speech without context for resident %s", resident.pk)
        return Situation(now=now)


def _seat(resident: Resident, circle: int) -> Member | None:
    seats = resident.circle_places.filter(circle=circle, watching=True, circle__ended_at=None)
    return seats.select_related("circle__conversation", "circle__theme").first()
