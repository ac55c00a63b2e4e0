"""A message from a tablet, typed or spoken: it is screened first, and then stored or, failing that, sounded."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.utils import timezone

from companion import remembered, screening, talking, unsaved_calls
from companion.core.risk.tiers import HELP_BUTTON, Risk
from companion.remembered import Tablet

# A message that is stored sooner than this after it was said is not worth showing as late.
LATE_AFTER_SECONDS = 2


@dataclass(frozen=True)
class Message:
    id: str
    text: str
    pressed_help: bool = False
    # The circle that it was said in, if any.
    circle: int | None = None
    # By `time.monotonic`, so that setting the clock cannot change how long ago that was.
    said_monotonic: float = field(default_factory=time.monotonic)

    @property
    def said_at(self) -> datetime | None:
        """When it was said, if that was a while ago."""
        age = time.monotonic() - self.said_monotonic
        return timezone.now() - timedelta(seconds=age) if age >= LATE_AFTER_SECONDS else None


# Other apps add functions that may store a message their own way. One that returns None leaves it to Clara.
LISTENERS: list[Callable[[Tablet, Message, Risk], Awaitable[talking.Heard | None]]] = []


async def screen(tablet: Tablet, message: Message) -> Risk:
    if message.pressed_help:
        return HELP_BUTTON
    return await screening.screen_on_arrival(message.text, tablet.resident_id)


async def store(tablet: Tablet, message: Message, risk: Risk) -> talking.Heard:
    """`risk` is what `screen` made of it. Raises what `talking.hear` does."""
    if not risk.tier.alerts:
        return await _hear(tablet, message, risk)
    tablet = remembered.latest(tablet)
    place = tablet.place(message.circle)
    call = unsaved_calls.Call(message.id, tablet.resident_id, tablet.unit_id, place, risk.tier.value)
    return await unsaved_calls.store_or_sound(call, lambda: _hear(tablet, message, risk))


async def hear_alone(tablet: Tablet, message: Message, risk: Risk) -> talking.Heard:
    """As part of the resident's own conversation with Clara."""
    return await talking.hear(
        resident_id=tablet.resident_id,
        device_id=tablet.device_id,
        text=message.text,
        message_id=message.id,
        pressed_help=message.pressed_help,
        said_at=message.said_at,
        on_arrival=risk,
    )


async def _hear(tablet: Tablet, message: Message, risk: Risk) -> talking.Heard:
    for listener in LISTENERS:
        if heard := await listener(tablet, message, risk):
            return heard
    return await hear_alone(tablet, message, risk)
