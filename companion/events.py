"""Nudges to open sockets. They carry no data: the database is the truth, and a lost nudge only costs seconds."""

import logging

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction

logger = logging.getLogger(__name__)

BOARDS = "boards"


def resident_group(resident_id: int) -> str:
    return f"resident.{resident_id}"


def nudge(group: str) -> None:
    """Tells a group's sockets to look again, once the present transaction is on disk."""

    def send() -> None:
        try:
            if layer := get_channel_layer():
                async_to_sync(layer.group_send)(group, {"type": "nudged"})
        except Exception:
            logger.exception("Could not nudge %s", group)

    transaction.on_commit(send)


def alert_changed(resident_id: int) -> None:
    nudge(BOARDS)
    nudge(resident_group(resident_id))
