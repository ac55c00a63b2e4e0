"""Clara's own authorities and certificates, in the data folder that every worker shares.

An authority's hosts are fixed when it is made. When the machine gains a name or an address, a further authority is made
for whoever comes by that. The older ones stay in use, so a tablet that comes by an older name goes on working.
"""

import logging
import os
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils import timezone
from filelock import FileLock

from clara_site.serving import addresses
from clara_site.serving.authority import Authority, needs_renewal

logger = logging.getLogger(__name__)

AUTHORITIES = "certificate-authorities.pem"
LOCK_SECONDS = 5


def authority_for(host: str) -> Authority:
    """The oldest that may vouch for this host, which must be one of the machine's own."""
    if authority := _find(host):
        return authority
    with _lock():
        # Another worker may have made it while this one waited.
        if authority := _find(host):
            return authority
        older, authority = authorities(), Authority.create([host, *addresses.certifiable_hosts()])
        _write_privately(_authorities_file(), b"".join(each.private_pem for each in [*older, authority]))
    if older:
        notice = "%s is new to this machine. A device that uses it must trust %s, whose SHA-256 fingerprint is %s"
        logger.warning(notice, host, authority.name, authority.fingerprint)
    return authority


def certificate_file(host: str) -> Path:
    """The key and certificate to serve for this host, renewed if they are due."""
    authority, now = authority_for(host), timezone.now()
    path = _folder() / f"{authority.certificate.serial_number:x}.pem"

    def is_due() -> bool:
        return not path.exists() or needs_renewal(path.read_bytes(), now)

    try:
        if is_due():
            with _lock():
                if is_due():
                    _write_privately(path, authority.issue(now))
    except OSError:
        if not path.exists():
            raise
        # The present certificate has months left, so a full disk need not stop any call.
        logger.exception("The certificate could not be renewed, and will be tried again")
    return path


def authorities() -> list[Authority]:
    """Oldest first."""
    if not _authorities_file().exists():
        return []
    try:
        found = Authority.read_all(_authorities_file().read_bytes())
    except ValueError:
        found = []
    if not found:
        raise ImproperlyConfigured(
            f"{_authorities_file()} is damaged. Take it from a backup, or delete it and set each device up again."
        )
    return found


def _find(host: str) -> Authority | None:
    return next((authority for authority in authorities() if host in authority.hosts), None)


def _authorities_file() -> Path:
    return Path(settings.CLARA_DATA_DIR, AUTHORITIES)


def _folder() -> Path:
    folder = Path(settings.CLARA_DATA_DIR, "certificates")
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def _lock() -> FileLock:
    return FileLock(_folder() / "lock", timeout=LOCK_SECONDS)


def _write_privately(path: Path, content: bytes) -> None:
    """Whole or not at all, because other workers read without the lock."""
    draft = _folder() / "draft"
    draft.touch(mode=0o600)
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
