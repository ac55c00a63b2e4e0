"""Removing the copies of deleted rows that stay on the disk: in SQLite's file and log, and in a killed backup."""

import os
import shutil
import sqlite3
import sys
import time
from contextlib import closing, suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

from caregivers.models.deletion import DeletionState, Erasure
from companion.models import Alert, Check, Turn

# Where a backup or a restore works, and the link in it to the archive that is being written.
BACKUP_WORKSPACE, BACKUP_DRAFT = "backup-in-progress", "draft"
# Rewriting the file makes every writer wait. Up to this size that takes about a second, so it is done at once.
SMALL_DATABASE_BYTES = 100 * 1024 * 1024
QUIET_FOR = timedelta(minutes=5)
# After purges alone, a larger file is rewritten no more often than this.
REWRITE_EVERY = timedelta(days=7)
_ATTEMPTS, _PAUSE_SECONDS = 10, 0.05


def clear_traces(*, at_once: bool = False) -> bool:
    """Says whether none is left. `at_once` rewrites even a large file without waiting for a quiet moment."""
    no_backup_left = _clear_killed_backup()
    if connection.vendor != "sqlite":
        return no_backup_left
    file = Path(connection.settings_dict["NAME"])
    # Its own connection, so that it can give way to other writers instead of queueing for the usual time.
    with closing(sqlite3.connect(file, timeout=1, isolation_level=None)) as database:
        rewritten = _rewrite(database, file, at_once)
        return _empty_log(database) and rewritten and no_backup_left


def remove_backup_workspace() -> None:
    """Only for the holder of the lock on the data folder."""
    folder = Path(settings.CLARA_DATA_DIR, BACKUP_WORKSPACE)
    with suppress(OSError):
        (folder / BACKUP_DRAFT).readlink().unlink()
    shutil.rmtree(folder, ignore_errors=True)


def _clear_killed_backup() -> bool:
    folder = Path(settings.CLARA_DATA_DIR, BACKUP_WORKSPACE)
    if sys.platform == "win32" or not folder.exists():
        return True
    import fcntl

    lock = os.open(folder.parent, os.O_RDONLY)
    try:
        # A backup that is still running holds this lock, and clears up after itself.
        with suppress(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            remove_backup_workspace()
    finally:
        os.close(lock)
    return not folder.exists()


def _rewrite(database: sqlite3.Connection, file: Path, at_once: bool) -> bool:
    """`secure_delete` is not enough: when SQLite moves a row to another page, it can leave a copy on the first."""
    state, size = DeletionState.load(), file.stat().st_size
    if state.deleted_at is None:
        return True
    if not (at_once or size <= SMALL_DATABASE_BYTES or _is_time_for_a_pause(state)):
        return False
    # The new copy passes through a temporary file and the log. A full disk would stop alerts from being stored.
    if shutil.disk_usage(file.parent).free < 3 * size:
        return False
    try:
        database.execute("VACUUM")
    except sqlite3.OperationalError:
        return False
    unchanged = DeletionState.objects.filter(deleted_at=state.deleted_at)
    return bool(unchanged.update(deleted_at=None, rewritten_at=timezone.now()))


def _is_time_for_a_pause(state: DeletionState) -> bool:
    now = timezone.now()
    due = Erasure.objects.exists() or state.rewritten_at is None or abs(now - state.rewritten_at) > REWRITE_EVERY
    waiting = Alert.objects.filter(state__in=(Alert.State.RAISED, Alert.State.DELIVERED))
    last_said = Turn.objects.order_by("-pk").values_list("at", flat=True).first()
    in_talk = last_said is not None and abs(now - last_said) < QUIET_FOR
    return due and not (in_talk or waiting.exists() or Check.objects.exists())


def _empty_log(database: sqlite3.Connection) -> bool:
    """Tries again instead of waiting, because no alert can be stored while a checkpoint waits for a reader."""
    database.execute("PRAGMA busy_timeout=0")
    for _ in range(_ATTEMPTS):
        busy, _, _ = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if not busy:
            return True
        time.sleep(_PAUSE_SECONDS)
    return False
