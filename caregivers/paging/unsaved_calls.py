"""Paging for a call that the database will not take. Nothing here waits for the database.

Such a call is announced every few seconds until it is stored. Each announcement sends whatever has become due, so
retries and the steps to the nurse and to everyone stop by themselves when the stored alert takes over.
"""

import asyncio
import contextlib
import logging
import time
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from django.db import Error

from caregivers.models import Channel
from caregivers.paging.actions import channels_in_use, seconds_before_retry
from caregivers.paging.notices import call_notice, send_notice
from companion.alerts.ringing import UNANSWERED
from companion.core.tiers import Tier
from companion.models import Alert
from companion.providers.notifier import Notice
from companion.runtime import nudges, switchboard
from companion.runtime.switchboard import Event
from companion.runtime.threads import run_read_only

logger = logging.getLogger(__name__)

# Processes tell each other here whom they have paged.
PAGERS = "pagers"
REFRESH_SECONDS = 2
# A call that is not announced for this long has been stored, or the process that took it has died.
SILENT_SECONDS = 10
FORGET_SECONDS = 10 * 60
# How long a stored alert waits to learn the result of a page that is already on its way.
IN_FLIGHT_SECONDS = 4
# A page older than this is sent again when its call is stored, because nobody is known to have answered it.
FRESH_SECONDS = 30


@dataclass
class _Progress:
    """How far one call has got with one channel."""

    reached: set[str] = field(default_factory=set)
    reached_all: bool = False
    attempts: int = 0
    tried_at: float = 0
    sending: asyncio.Task[None] | None = None

    def is_due(self, now: float) -> bool:
        if self.reached_all or (self.sending and not self.sending.done()):
            return False
        return not self.attempts or now - self.tried_at >= seconds_before_retry(self.attempts)


@dataclass
class _Call:
    """One person in one place. Pressing Help again joins their call, as it would join a stored alert."""

    tier: Tier
    notice: Notice
    # The one process that pages for this call.
    process: str
    first_heard_at: float
    last_heard_at: float
    message_ids: set[str] = field(default_factory=set)
    channels: dict[int, _Progress] = field(default_factory=lambda: defaultdict(_Progress))

    def is_joined_by(self, message_id: str, tier: Tier, now: float) -> bool:
        """A more urgent message starts a new call."""
        is_current = message_id in self.message_ids or now - self.last_heard_at < SILENT_SECONDS
        return is_current and tier.rank <= self.tier.rank


class UnsavedCalls:
    """What one process knows. Times are monotonic, and everything runs on the event loop."""

    def __init__(self, process: str) -> None:
        self._process = process
        self._channels: list[Channel] = []
        # By resident and place.
        self._calls: dict[tuple[int | None, str], _Call] = {}

    async def run(self) -> None:
        """Until cancelled."""
        groups = [nudges.BOARDS, PAGERS]
        switchboard.listen(groups, self._hear)
        try:
            while True:
                # While the database is away, the channels that were last read stay in use.
                with contextlib.suppress(Error):
                    self._channels = await run_read_only(channels_in_use)
                oldest = time.monotonic() - FORGET_SECONDS
                self._calls = {key: call for key, call in self._calls.items() if call.last_heard_at > oldest}
                await asyncio.sleep(REFRESH_SECONDS)
        finally:
            switchboard.stop_listening(groups, self._hear)

    async def just_reached(self, channel: Channel, notice: Notice, message_ids: Collection[str]) -> set[str]:
        """The recipients that had this very notice a moment ago, before the message behind it was stored."""
        reached: set[str] = set()
        for call in list(self._calls.values()):
            progress = call.channels.get(channel.pk)
            if progress and call.notice == notice and not call.message_ids.isdisjoint(message_ids):
                if progress.sending:
                    await asyncio.wait([progress.sending], timeout=IN_FLIGHT_SECONDS)
                if time.monotonic() - progress.tried_at < FRESH_SECONDS:
                    reached |= progress.reached
        return reached

    def page_unsaved_call(self, event: Event, now: float) -> None:
        key, tier = (event["resident"], event["place"]), Tier(event["tier"])
        call = self._calls.get(key)
        if call is None or not call.is_joined_by(event["id"], tier, now):
            notice = call_notice(place=event["place"], tier=tier.value)
            call = self._calls[key] = _Call(tier, notice, event["process"], first_heard_at=now, last_heard_at=now)
        call.message_ids.add(event["id"])
        if event["process"] != call.process and now - call.last_heard_at < SILENT_SECONDS:
            return
        call.process, call.last_heard_at = event["process"], now
        if call.process != self._process:
            return
        reach = _reach_after(now - call.first_heard_at, call.tier)
        for channel in self._channels:
            progress = call.channels[channel.pk]
            if channel.covers(reach=reach, unit_id=event["unit"]) and progress.is_due(now):
                progress.sending = asyncio.create_task(self._send(event, call, channel))

    async def _send(self, event: Event, call: _Call, channel: Channel) -> None:
        outcome = await send_notice(channel, call.notice, set(call.channels[channel.pk].reached))
        if not outcome.reached_all:
            fields = {"event": "delivery_failed", "channel": channel.pk}
            logger.warning("Channel %s did not take a call that is not yet stored", channel.pk, extra=fields)
        attempt = {
            "type": "attempted",
            "process": self._process,
            "resident": event["resident"],
            "place": event["place"],
            "tier": call.tier.value,
            "channel": channel.pk,
            "reached": sorted(outcome.reached),
            "reached_all": outcome.reached_all,
        }
        self._note_attempt(attempt)
        switchboard.announce(PAGERS, attempt)

    def _note_attempt(self, attempt: Event) -> None:
        call = self._calls.get((attempt["resident"], attempt["place"]))
        if call and call.tier == attempt["tier"]:
            progress = call.channels[attempt["channel"]]
            progress.reached.update(attempt["reached"])
            progress.reached_all |= attempt["reached_all"]
            progress.attempts += 1
            progress.tried_at = time.monotonic()

    def _hear(self, event: Event) -> None:
        if event["type"] == "unsaved":
            self.page_unsaved_call(event, time.monotonic())
        elif event["type"] == "attempted" and event["process"] != self._process:
            self._note_attempt(event)


def _reach_after(seconds: float, tier: Tier) -> Alert.Reach:
    """Nobody can answer a call that is not stored, so it widens as an unanswered alert does."""
    to_nurse, to_everyone, _ = (wait.total_seconds() for wait in UNANSWERED[tier])
    if seconds < to_nurse:
        return Alert.Reach.UNIT
    return Alert.Reach.NURSE if seconds < to_nurse + to_everyone else Alert.Reach.EVERYONE


unsaved_calls = UnsavedCalls(switchboard.THIS_PROCESS)


async def page_unsaved_calls() -> None:
    await unsaved_calls.run()
