"""Restoring a backup. The home stays empty until one commit, so a failure or a kill leaves it ready for another try."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import unquote

from django import db
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.db import connection, transaction
from django.utils import timezone

from caregivers import audit
from caregivers.alerts.jobs import HEARTBEAT_EVERY
from caregivers.models import User
from caregivers.records.erasure import ledger
from caregivers.records.erasure.actions import begin_erasing_again, finish_on_disk, resume_erasures
from clara_site.backup import archive, database, disk
from clara_site.backup.archive import RELEASE, Manifest
from clara_site.backup.disk import Refused, explained
from companion.models import Home, Resident

SECRET_BYTES = 4096
# A server that writes no heartbeat for this long has stopped.
SILENT_FOR = HEARTBEAT_EVERY + timedelta(seconds=4)


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    # How many of its residents had been erased since it was made.
    erased: int
    # Whether the data folder that it was made from could be asked about that.
    old_folder_read: bool


def restore(path: Path) -> Restored:
    restored = _load(path)
    if restored.erased:
        # If this is cut short, the server finishes it, as it does any erasure.
        with _secret_in(archive.place_of(archive.SECRET)):
            resume_erasures(actor=audit.CONSOLE)
        finish_on_disk(at_once=True)
    return restored


def _load(path: Path) -> Restored:
    with explained(f"Cannot restore {path}"), archive.opened(path) as backup, disk.workspace() as folder:
        require_empty()
        require_stopped()
        backup.unpack(folder)
        _check_secret(folder / archive.SECRET, backup)
        _upgrade(folder / archive.DATABASE, backup)
        database.bring_up_to_date()
        if unknown := database.Schema().unknown:
            raise Refused(f"A newer release of Clara has set this home up ({unknown[0]}). Restore with that one.")
        old_lines = _ledger_of_old_folder(backup.manifest)
        ledger_lines = ledger.read(Path(settings.CLARA_DATA_DIR)) | (old_lines or set())
        files = Placing(folder, set(backup.manifest.members))
        try:
            with transaction.atomic(), database.connect(folder / archive.DATABASE) as copy:
                database.shut_out_writers()
                # Someone may have set the home up while the archive was being unpacked.
                require_empty()
                database.load(copy)
                with _secret_in(folder / archive.SECRET):
                    erased = ledger.erased_since(backup.manifest.made_at, ledger_lines)
                begin_erasing_again(numbers=erased)
                ledger.add(ledger_lines)
                # The stored heartbeat is the old server's, and would make escalation look as if it were running.
                Home.objects.update(escalation_ran_at=None)
                audit.changed(audit.CONSOLE, f"restored the backup of {backup.manifest.made_at:%Y-%m-%d %H:%M} UTC")
                # Before the commit: files without rows are harmless, and rows without their files are not.
                files.move_in()
        except BaseException:
            # An interruption can arrive just after the commit, and then the files must stay.
            with suppress(db.Error):
                if not has_people():
                    files.undo()
            raise
        finally:
            ContentType.objects.clear_cache()
        files.remove_others()
        return Restored(backup.manifest, len(erased), old_lines is not None)


def _ledger_of_old_folder(manifest: Manifest) -> set[str] | None:
    """None if the folder has gone or cannot be read. A failed disk must not stop the restore that it calls for."""
    folder = Path(unquote(manifest.data_folder.removeprefix("file://"), errors="surrogateescape"))
    with suppress(OSError):
        if manifest.data_folder and folder.is_dir():
            return ledger.read(folder)
    return None


@contextmanager
def _secret_in(file: Path) -> Iterator[None]:
    """This process began with the empty home's key, and the restored home's digests are made with its own."""
    earlier, settings.SECRET_KEY = settings.SECRET_KEY, file.read_text().strip()
    try:
        yield
    finally:
        settings.SECRET_KEY = earlier


def _check_secret(file: Path, backup: archive.Archive) -> None:
    """The settings read it, so a bad one would stop every command, this one included."""
    with file.open("rb") as secret:
        key = secret.read(SECRET_BYTES + 1)
    if len(key) > SECRET_BYTES or not key.strip() or key.decode(errors="replace").encode() != key:
        raise archive.damaged(backup.path, f"{archive.SECRET} holds no key")


def _upgrade(file: Path, backup: archive.Archive) -> None:
    """Migrates the unpacked copy, so that the home only ever sees this release's tables."""
    try:
        with database.connect(file) as copy:
            last_ids = database.last_ids(copy)
    except sqlite3.DatabaseError:
        raise archive.damaged(backup.path, f"{archive.DATABASE} is not Clara's database") from None
    with database.as_default_database(file):
        found = database.Schema()
        if found.unknown:
            raise Refused(
                f"{backup.path} is from a newer release of Clara: it has the migration {found.unknown[0]!r}. "
                f"This is {RELEASE}: upgrade it first."
            )
        if not found.applied:
            raise archive.damaged(backup.path, f"{archive.DATABASE} is not Clara's database")
        database.bring_up_to_date()
    # A migration that rebuilds a table forgets the ids of its deleted rows.
    with database.connect(file) as copy, copy:
        database.advance_ids(copy, last_ids)


class Placing:
    """Moves an archive's files into the home, in a way that can be undone."""

    def __init__(self, folder: Path, members: set[str]) -> None:
        self.folder, self.members = folder, members - {archive.DATABASE}
        # Each place, with a copy of what was there.
        self.placed: list[tuple[Path, Path | None]] = []

    def move_in(self) -> None:
        for number, member in enumerate(sorted(self.members)):
            place = archive.place_of(member)
            place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            earlier = Path(shutil.copy2(place, self.folder / f"earlier-{number}")) if place.exists() else None
            self.placed.append((place, earlier))
            shutil.move(self.folder / member, place)
        for parent in {parent for place, _ in self.placed for parent in place.parents[:3]}:
            disk.sync_folder(parent)

    def undo(self) -> None:
        for place, earlier in self.placed:
            with suppress(OSError):
                if earlier:
                    shutil.move(earlier, place)
                else:
                    place.unlink()

    def remove_others(self) -> None:
        """Deletes the files that the empty home had, or that a killed restore left: no row names them now."""
        for member in (archive.uploads_on_disk() | {archive.DEMO_PASSWORDS}) - self.members:
            with suppress(OSError):
                archive.place_of(member).unlink()


def has_people() -> bool:
    """Reads no column but the key, because the home may be of any release, or not set up at all."""
    tables = connection.introspection.table_names()
    return any(model._meta.db_table in tables and model.objects.exists() for model in (User, Resident))


def require_empty() -> None:
    if has_people():
        where = settings.CLARA_DATA_DIR if connection.vendor == "sqlite" else "DATABASE_URL"
        raise Refused(f"The home at {where} is not empty: it already has users or residents. Restore into a new one.")


def require_stopped() -> None:
    """A server would go on with the old secret key and bank. Its heartbeat shows it, on any machine."""
    if (last := _heartbeat()) is None:
        return
    # A server that has just stopped leaves a recent beat too, so wait to see whether another follows.
    give_up = time.monotonic() + min(last + SILENT_FOR - timezone.now(), SILENT_FOR).total_seconds()
    while time.monotonic() < give_up:
        time.sleep(0.2)
        if _heartbeat() != last:
            raise Refused("Clara is running on this home. Stop it, restore, then start it again.")


def _heartbeat() -> datetime | None:
    if Home._meta.db_table not in connection.introspection.table_names():
        return None
    return Home.objects.values_list("escalation_ran_at", flat=True).first()
