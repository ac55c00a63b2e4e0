"""Asking the hearing model about a message. One pass serves the risk screen, the feeling and the intent."""

import logging
from collections.abc import Mapping
from datetime import timedelta

from companion.core.ports import Beliefs, HearingModel
from companion.core.situation import Situation
from companion.core.text.plain import storable

logger = logging.getLogger(__name__)

# Speech arrives in pieces, so a message this soon after another may go on from it.
GOES_ON_WITHIN = timedelta(minutes=2)
# Only words with a glance above this are worth a second pass, and only this much belief is plainly a call.
WORRYING_WORDS, PLAIN = -0.5, 0.8


def hear(text: str, situation: Situation, model: HearingModel | None) -> tuple[Beliefs, ...]:
    """One result for each part of a long message. Never raises: if the model fails, there are none."""
    try:
        return _read(storable(text), _message_before(situation), model) if model else ()
    except Exception as error:
        # Only the kind of error, because its message could quote the resident.
        logger.error("The hearing model failed with %s, so rules alone decided", type(error).__name__)
        return ()


def likeliest(shares: Mapping[str, float]) -> str:
    return max(shares, key=shares.__getitem__)


def _read(text: str, before: str, model: HearingModel) -> tuple[Beliefs, ...]:
    """The message before may explain alarming words away. If alone they are plainly a call, Clara must still ask."""
    beliefs = model.read(text, before)
    if not before or model.glance(text) < WORRYING_WORDS or any(one["standing"]["now"] >= PLAIN for one in beliefs):
        return beliefs
    alone = (one for one in model.read(text) if one["standing"]["now"] >= PLAIN)
    return (*({**one, "standing": {"now": 0.0, "unsure": one["standing"]["now"]}} for one in alone), *beliefs)


def _message_before(situation: Situation) -> str:
    """Not one that has called staff already: after "I've fallen", a "thank you" must not sound as a second fall."""
    if not situation.history or (last := situation.history[-1]).tier.alerts:
        return ""
    # Timestamps, because subtracting local times goes wrong when the clocks change.
    return last.text if situation.now.timestamp() - last.at.timestamp() <= GOES_ON_WITHIN.total_seconds() else ""
