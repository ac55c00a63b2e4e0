"""The part of a socket that knows which resident's device it serves, and keeps its status line true."""

import asyncio
import random

from django.utils import timezone

from companion import events, switchboard
from companion.core.risk.scripts import status_line
from companion.core.risk.tiers import CallStatus
from companion.models import Resident
from companion.queries.devices import COOKIE, device_for, resident_at
from companion.queries.tablet import status_of
from companion.sockets import presence
from companion.sockets.base import Frame, LiveSocket
from companion.sockets.handshake import Handshake
from companion.workers import in_database

QUIET: Frame = {"chat_on": True, "call": None, "check": False}
LOOK_WHILE_WAITING = 3
LOOK_WITHOUT_NUDGES = 30
LOOK_AT_REST = 180


class ResidentSocket(LiveSocket):
    @property
    def look_every(self) -> float:
        if self.is_waiting:
            return LOOK_WHILE_WAITING
        return LOOK_WITHOUT_NUDGES if switchboard.relay.is_lost else LOOK_AT_REST

    @property
    def is_waiting(self) -> bool:
        return bool(self.status["call"] or self.status["check"])

    async def admit(self, handshake: Handshake) -> list[str] | None:
        device = await in_database(device_for, handshake.bearer or handshake.cookies.get(COOKIE))
        if device is None:
            return None
        self.device_id, self.resident_id = device.pk, device.resident_id
        self.status = QUIET
        self._note_place(device.resident)
        presence.connected[self] = device.pk
        self.stale.set()
        return [events.resident_group(self.resident_id)]

    async def disconnect(self, code: int) -> None:
        presence.connected.pop(self, None)
        await super().disconnect(code)

    def notice(self, event: switchboard.Event) -> None:
        if event == switchboard.MISSED and not self.is_waiting:
            # Spread out: every tablet in the home is told this at once.
            asyncio.get_running_loop().call_later(random.uniform(0, LOOK_WITHOUT_NUDGES), self.stale.set)
        else:
            self.stale.set()

    async def look(self) -> None:
        status = await in_database(self._read_status)
        if status is None:
            await self.end()
            return
        await self._show(status)

    async def could_not_look(self) -> None:
        """With the database away nobody is being called, so the line must stop saying so."""
        if self.status["call"] and self.status["call"]["status"] == CallStatus.CALLING:
            call = {"status": CallStatus.UNREACHED.value, "text": status_line(CallStatus.UNREACHED)}
            await self._show({**self.status, "call": call})

    async def _show(self, status: Frame) -> None:
        if status != self.status:
            self.status = status
            await self.send_frame({"type": "status", **status})

    def _read_status(self) -> Frame | None:
        resident = resident_at(self.device_id)
        if resident is None:
            return None
        if (resident.room, resident.unit_id) != self._lives_at:
            self._note_place(resident)
        return status_of(resident, timezone.now())

    def _note_place(self, resident: Resident) -> None:
        """Kept for when a call must be passed on without the database."""
        self.place, self._lives_at = resident.place, (resident.room, resident.unit_id)
