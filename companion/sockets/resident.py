"""The part of a socket that knows which resident's device it serves, and keeps its status line true."""

import time

from django.utils import timezone

from companion import events
from companion.actions.devices import mark_seen
from companion.models import Device
from companion.queries.devices import COOKIE, device_for
from companion.queries.tablet import status_of
from companion.sockets.base import Frame, LiveSocket
from companion.sockets.handshake import Handshake
from companion.workers import in_database

QUIET: Frame = {"chat_on": True, "call": None, "check": False}
LOOK_WHILE_WAITING = 3
LOOK_AT_REST = 30


class ResidentSocket(LiveSocket):
    @property
    def look_every(self) -> float:
        return LOOK_WHILE_WAITING if self.is_waiting else LOOK_AT_REST

    @property
    def is_waiting(self) -> bool:
        return bool(self.status["call"] or self.status["check"])

    async def admit(self, handshake: Handshake) -> list[str] | None:
        device = await in_database(device_for, handshake.bearer or handshake.cookies.get(COOKIE))
        if device is None:
            return None
        self.device_id, self.resident_id = device.pk, device.resident_id
        self.status = QUIET
        self.seen_at = float("-inf")
        self.stale.set()
        return [events.resident_group(self.resident_id)]

    async def look(self) -> None:
        status = await in_database(self._read_status)
        if status is None:
            await self.end()
            return
        if status != self.status:
            self.status = status
            await self.send_frame({"type": "status", **status})

    def paired_device(self) -> Device | None:
        return Device.objects.filter(pk=self.device_id, revoked_at=None).select_related("resident").first()

    def _read_status(self) -> Frame | None:
        device = self.paired_device()
        if device is None:
            return None
        if time.monotonic() - self.seen_at >= LOOK_AT_REST:
            self.seen_at = time.monotonic()
            mark_seen(device_id=self.device_id)
        return status_of(device.resident, timezone.now())
