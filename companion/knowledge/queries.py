"""Approved memories, for those who may show them."""

from collections.abc import Iterable
from pathlib import PurePath

from django.db.models import QuerySet
from django.urls import reverse

from companion.core import situation as core
from companion.models import Resident, Turn
from companion.models.knowledge import Memory


def approved_memories() -> QuerySet[Memory]:
    return Memory.objects.exclude(approved_at=None)


def group_memories(residents: Iterable[Resident]) -> QuerySet[Memory]:
    """Those that may be told in front of other residents."""
    return approved_memories().filter(resident__in=residents, fit_for_group=True)


def photos_for(replies: Iterable[Turn]) -> dict[str, dict[str, str]]:
    """The photo to show with each of these replies, by entry key. No query unless one told a memory."""
    prefix = f"{core.Memory.kind}:"
    told = [reply.entry_key.removeprefix(prefix) for reply in replies if reply.entry_key.startswith(prefix)]
    if not told:
        return {}
    return {
        f"{prefix}{memory.pk}": {
            # The file's name changes with the photo, so a page never shows the one before.
            "url": f"{reverse('tablet_photo', args=[memory.pk])}?v={PurePath(str(memory.photo)).stem[:8]}",
            "description": f"Photograph: {memory.title}",
        }
        for memory in approved_memories().filter(pk__in=told).exclude(photo="")
    }
