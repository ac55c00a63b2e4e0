from datetime import datetime
from typing import Any

from django.utils import timezone

from companion.models import Note, Resident


def write_note(
    *,
    resident: Resident,
    text: str,
    for_clara: bool,
    actor: Any,
    amends: Note | None = None,
    now: datetime | None = None,
) -> Note:
    return resident.notes.create(
        text=text, for_clara=for_clara, author=actor, amends=amends, written_at=now or timezone.now()
    )
