"""A file in the data folder that says who has been erased, so that restoring an older backup does not bring them back.

Each line is a digest of a resident's number and identity, keyed with the home's secret, and the time of the erasure.
No name can be read from it. It matches nobody in another home, nor the new record of someone who was admitted again.
"""

import os
import re
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.utils import timezone
from django.utils.crypto import salted_hmac

from caregivers.admissions.queries import known_residents
from caregivers.admissions.roster.identity import erasure_marks
from caregivers.admissions.roster.register import Known
from companion.models import Resident

LEDGER = "erased-residents"
_LINE = re.compile(r"[0-9a-f]{64} \d+\.\d{6}")


def lines_for(resident: Resident) -> set[str]:
    """A backup may be from before a merge, so the numbers of the records that were merged into theirs count too."""
    merged = (details.get("id") for details in resident.former_records.values_list("details", flat=True))
    numbers = {resident.pk, *filter(None, merged)}
    known = known_residents(Resident.objects.filter(pk=resident.pk))
    now = f"{timezone.now().timestamp():.6f}"
    return {f"{digest} {now}" for one in known for number in numbers for digest in _digests(number, one)}


def erased_since(moment: datetime, lines: set[str]) -> list[int]:
    """The numbers of the residents whom these lines say were erased after that moment."""
    digests = {digest for digest, at in map(str.split, lines) if float(at) >= moment.timestamp()}
    everyone = known_residents(Resident.objects.all()) if digests else []
    return [known.pk for known in everyone if known.pk and _digests(known.pk, known) & digests]


def read(folder: Path) -> set[str]:
    file = folder / LEDGER
    return set(_LINE.findall(file.read_text(errors="replace"))) if file.is_file() else set()


def add(lines: Iterable[str]) -> None:
    folder = Path(settings.CLARA_DATA_DIR)
    if new := sorted(set(lines) - read(folder)):
        with open(os.open(folder / LEDGER, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "a") as file:
            # Each line starts with its break, so that one which a power cut left unfinished spoils no other.
            file.writelines(f"\n{line}" for line in new)
            file.flush()
            os.fsync(file.fileno())


def _digests(number: int, known: Known) -> set[str]:
    marks = (mark for details in known.descriptions for mark in erasure_marks(details))
    return {salted_hmac("clara.erased", f"{number}|{mark}", algorithm="sha256").hexdigest() for mark in marks}
