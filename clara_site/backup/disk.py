"""The folder that a backup or a restore works in, and what the operator is told when the disk fails."""

import os
import shutil
import signal
import sqlite3
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from django import db
from django.conf import settings
from django.core.management import CommandError

from caregivers.records.traces import BACKUP_WORKSPACE, remove_backup_workspace

# Left free for the running server, which must still be able to store an alert.
SPARE_BYTES = 20 * 1024 * 1024


class Refused(CommandError):
    """Why there is no backup, or no restore, in words for the operator."""


@contextmanager
def explained(failure: str) -> Iterator[None]:
    """Puts `failure` before the cause of anything that a disk or a database does wrong."""
    try:
        yield
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        raise Refused(f"{failure}: {error.strerror or error}{place}.") from error
    except (db.Error, sqlite3.Error) as error:
        # PostgreSQL's further lines quote the row.
        cause = str(error).partition("\n")[0].rstrip(".")
        # SQLite does not say which file it could not write.
        hint = f" Check the space in {settings.CLARA_DATA_DIR}." if "disk" in cause else ""
        raise Refused(f"{failure}: the database reports “{cause}”.{hint}") from error


@contextmanager
def workspace() -> Iterator[Path]:
    """An empty folder, for one backup or restore at a time: another waits.

    It is inside the data folder, which is private already and lets uploads be linked instead of copied.
    """
    if sys.platform == "win32":
        raise Refused("Backup and restore need Linux or macOS. Here, stop Clara and copy the data folder.")
    import fcntl

    folder = Path(settings.CLARA_DATA_DIR, BACKUP_WORKSPACE)
    with ExitStack() as afterwards:
        lock = os.open(folder.parent, os.O_RDONLY)
        afterwards.callback(os.close, lock)
        fcntl.flock(lock, fcntl.LOCK_EX)
        if threading.current_thread() is threading.main_thread():
            # Left alone, SIGTERM would end the process with residents' records lying in the folder.
            earlier = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
            afterwards.callback(signal.signal, signal.SIGTERM, earlier)
        # A run that was killed has left its folder behind.
        remove_backup_workspace()
        folder.mkdir(mode=0o700)
        afterwards.callback(shutil.rmtree, folder, ignore_errors=True)
        yield folder


def require_room(folder: Path, size: int) -> None:
    needed, free = size + SPARE_BYTES, shutil.disk_usage(folder).free
    if needed > free:
        raise Refused(
            f"There is not enough space in {settings.CLARA_DATA_DIR}: "
            f"{needed / 1e6:,.0f} MB is needed, and {free / 1e6:,.0f} MB is free."
        )


def private(path: str, flags: int) -> int:
    """An opener for `open`, so that a new file is never readable by others."""
    return os.open(path, flags, 0o600)


def sync_folder(folder: Path) -> None:
    """Makes a rename outlast a power cut, on the file systems that can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
