"""What an archive's members are called, and where each lives in a home."""

import re
from pathlib import Path

from django.conf import settings

MANIFEST = "manifest.json"
DATABASE = "database.sqlite3"
SECRET = "secret-key"
DEMO_PASSWORDS = "demo-passwords.json"
# Without it, every tablet would have to trust a new certificate after a restore.
AUTHORITIES = "certificate-authorities.pem"
# Files of the data folder that only some homes have.
OPTIONAL = (DEMO_PASSWORDS, AUTHORITIES)
UPLOADS = "uploads/"


def is_safe(member: str) -> bool:
    """Whether it is a member that Clara writes, and one that stays inside the folder that it is unpacked in."""
    if member in (MANIFEST, DATABASE, SECRET, *OPTIONAL):
        return True
    return member.startswith(UPLOADS) and "\0" not in member and not {"", ".", ".."} & set(re.split(r"[/\\]", member))


def place_of(member: str) -> Path:
    if member.startswith(UPLOADS):
        return Path(settings.MEDIA_ROOT, member.removeprefix(UPLOADS))
    return Path(settings.CLARA_DATA_DIR, member)
