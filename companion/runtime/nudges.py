"""Nudges to open sockets. They carry no data: the database is the truth, and a lost nudge only costs seconds."""

from django.db import transaction

from companion.runtime import switchboard

BOARDS = "boards"
NUDGED = {"type": "nudged"}


def resident_group(resident_id: int) -> str:
    return f"resident.{resident_id}"


def nudge(group: str) -> None:
    """Tells a group's sockets to look again, once the present transaction is on disk."""
    transaction.on_commit(lambda: switchboard.announce(group, NUDGED), robust=True)


def alert_changed(resident_id: int | None) -> None:
    nudge(BOARDS)
    if resident_id:
        nudge(resident_group(resident_id))


def call_unsaved(*, message_id: str, resident_id: int | None, unit_id: int | None, place: str, tier: str) -> None:
    """The one event with data: when the database will not take a call, boards and channels are told where it is.

    It names the process that took the call, so that only one process pages the outside channels.
    """
    call = {"id": message_id, "resident": resident_id, "unit": unit_id, "place": place, "tier": tier}
    switchboard.announce(BOARDS, {"type": "unsaved", **call, "process": switchboard.THIS_PROCESS})
