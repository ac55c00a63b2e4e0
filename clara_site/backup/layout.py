"""What an archive's members are called, and where each lives in a home."""

import re
from pathlib import Path

from django.conf import settings

MANIFEST = "manifest.json"
DATABASE = "database.sqlite3"
SECRET = "secret-key"
DEMO_PASSWORDS = "demo-passwords.json"
UPLOADS = "uploads/"


def is_safe(member: str) -> bool:
    """Whether it is a member that Clara writes, and one that stays inside the folder that it is unpacked in."""
    if member in (MANIFEST, DATABASE, SECRET, DEMO_PASSWORDS):
        return True
    return member.startswith(UPLOADS) and "\0" not in member and not {"", ".", ".."} & set(re.split(r"[/\\]", member))


def place_of(member: str) -> Path:
    if member.startswith(UPLOADS):
        return Path(settings.MEDIA_ROOT, member.removeprefix(UPLOADS))
    return Path(settings.CLARA_DATA_DIR, member)
