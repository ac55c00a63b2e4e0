"""What a tablet shows beside the conversation: its status line, and any panel that another app adds."""

from collections.abc import Awaitable, Callable
from datetime import datetime

from django.utils import timezone

from companion.chat import unsaved_calls
from companion.chat.queries import status_of
from companion.chat.remembered import Tablet
from companion.chat.turns import Unpaired
from companion.core.risk.status import status_line
from companion.core.tiers import CallStatus
from companion.devices.queries import resident_at
from companion.models import Resident
from companion.runtime.frames import Frame
from companion.runtime.threads import run_read_only

# By the type of the frame that carries it. A panel is None while there is nothing to show.
PANELS: dict[str, Callable[[Resident, datetime], Frame | None]] = {}

QUIET: Frame = {"chat_on": True, "call": None, "bell": True, "check": False}


class Reassigned(Exception):
    """The tablet now belongs to another resident's record, because two records were merged."""


class Display:
    """Sends a frame only when what it shows has changed."""

    def __init__(self, tablet: Tablet, send: Callable[[Frame], Awaitable[None]]) -> None:
        self._tablet, self._send = tablet, send
        self._status = QUIET
        self._panels: dict[str, Frame | None] = dict.fromkeys(PANELS)

    @property
    def is_waiting(self) -> bool:
        return bool(self._status["call"] or self._status["check"] or any(self._panels.values()))

    @property
    def can_use_bell(self) -> bool:
        return bool(self._status["bell"])

    async def refresh(self) -> None:
        status, panels = await run_read_only(self._read)
        await self._show_status(status)
        for name, panel in panels.items():
            if panel != self._panels[name]:
                await self._show_panel(name, panel)

    async def start_afresh(self) -> Frame:
        """For a page that has just loaded. Sends every panel, and returns the status for its `state` frame."""
        status, panels = await run_read_only(self._read)
        for name, panel in panels.items():
            await self._show_panel(name, panel)
        self._status = self._with_any_unsaved_call(status)
        return self._status

    async def show_outage(self) -> None:
        """With the database away nobody is being called, so the line must stop saying so."""
        calling = _call_status(self._status) == CallStatus.CALLING
        await self._show_status(_unreached(self._status) if calling else self._status)

    def resident(self) -> Resident:
        """Reads the database. Raises `Unpaired` or `Reassigned`."""
        resident = resident_at(self._tablet.device_id)
        if resident is None:
            raise Unpaired
        if resident.pk != self._tablet.resident_id:
            raise Reassigned
        return resident

    def _read(self) -> tuple[Frame, dict[str, Frame | None]]:
        resident, now = self.resident(), timezone.now()
        return status_of(resident, now), {name: read(resident, now) for name, read in PANELS.items()}

    def _with_any_unsaved_call(self, status: Frame) -> Frame:
        """Nothing records whether an unsaved call was heard, so the line may not say that it was."""
        reached = _call_status(status) in (CallStatus.ASKED, CallStatus.COMING)
        return _unreached(status) if unsaved_calls.is_sounding_for(self._tablet.resident_id) and not reached else status

    async def _show_status(self, status: Frame) -> None:
        status = self._with_any_unsaved_call(status)
        if status != self._status:
            self._status = status
            await self._send({"type": "status", **status})

    async def _show_panel(self, name: str, panel: Frame | None) -> None:
        self._panels[name] = panel
        await self._send({"type": name, name: panel})


def _call_status(status: Frame) -> str | None:
    return status["call"]["status"] if status["call"] else None


def _unreached(status: Frame) -> Frame:
    """A call that could not be stored is taken to be urgent."""
    urgent = status["call"]["urgent"] if status["call"] else True
    text = status_line(CallStatus.UNREACHED, urgent=urgent, bell=status["bell"])
    return {**status, "call": {"status": CallStatus.UNREACHED.value, "text": text, "urgent": urgent}}
