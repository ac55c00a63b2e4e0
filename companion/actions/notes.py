from datetime import datetime
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from companion.models import Note, Resident


class AlreadyAmended(Exception):
    pass


def write_note(
    *,
    resident: Resident,
    text: str,
    for_clara: bool,
    actor: Any,
    for_family: bool = False,
    amends: Note | None = None,
    now: datetime | None = None,
) -> Note:
    """A note is amended once, so that of two people amending together neither silently undoes the other."""
    try:
        with transaction.atomic():
            return resident.notes.create(
                text=text,
                for_clara=for_clara,
                for_family=for_family,
                author=actor,
                amends=amends,
                written_at=now or timezone.now(),
            )
    except IntegrityError as error:
        if amends is None:
            raise
        raise AlreadyAmended("This note has already been amended. Read the newest version, and amend that.") from error
