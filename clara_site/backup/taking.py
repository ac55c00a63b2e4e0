"""Taking a backup, while the server goes on writing rows and adding and deleting uploads."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.db.models import FileField
from django.utils import timezone

from caregivers.records.erasure.ledger import LEDGER
from caregivers.records.traces import BACKUP_WORKSPACE
from clara_site.backup import archive, database, disk
from clara_site.backup.archive import Manifest
from clara_site.backup.database import Table
from clara_site.backup.disk import Refused, explained

ATTEMPTS = 3


@dataclass(frozen=True)
class Backup:
    manifest: Manifest
    # Uploads that the home names but had already lost.
    lost: list[str]


def back_up(destination: Path) -> Backup:
    with explained(f"Cannot back up to {destination}"):
        # This follows links as `Path.resolve` would, but does not raise RuntimeError for a loop of them.
        path = Path(os.path.realpath(destination))
        _check_destination(path)
        with disk.workspace() as folder:
            made_at = timezone.now()
            tables, held, lost = _gather(folder)
            with database.connect(folder / archive.DATABASE) as copy:
                counts = {table._meta.db_table: database.count_rows(copy, table) for table in tables}
            files = {member: folder / member for member in [archive.DATABASE, *sorted(held)]}
            files[archive.SECRET] = archive.place_of(archive.SECRET)
            files |= {name: archive.place_of(name) for name in archive.OPTIONAL if archive.place_of(name).exists()}
            return Backup(archive.write(path, files, counts, made_at), sorted(lost))


def _gather(folder: Path) -> tuple[list[Table], set[str], set[str]]:
    """A snapshot, with the uploads of the same instant."""
    for _ in range(ATTEMPTS):
        # Held before the snapshot, so that a file is kept even if its row is deleted just afterwards.
        before = _hold(archive.uploads_on_disk(), folder)
        tables = database.snapshot(folder / archive.DATABASE)
        with database.as_default_database(folder / archive.DATABASE):
            named = _uploads_named_in(tables)
        held = _hold(named, folder)
        lost = named - held
        # A file that came and went meanwhile is no longer named by the home, and a later snapshot will not need it.
        if not lost or lost <= _uploads_named_in(tables):
            # Files that no row names go too, unless they have just been deleted, as an erased resident's are.
            return tables, held | (before & archive.uploads_on_disk()), lost
    raise Refused(f"Uploads came and went during {ATTEMPTS} snapshots in a row. Try again when the home is quieter.")


def _check_destination(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise Refused(f"{path} is a folder or a device. Give the name of a file, such as clara.zip.")
    if not path.parent.is_dir():
        raise Refused(f"Cannot write {path}: there is no folder {path.parent}.")
    data = Path(settings.CLARA_DATA_DIR).resolve()
    names = [archive.SECRET, *archive.OPTIONAL, LEDGER, "models", BACKUP_WORKSPACE]
    names += [f"clara.sqlite3{suffix}" for suffix in ("", "-wal", "-shm", "-journal")]
    if any(path.is_relative_to(own.resolve()) for own in [Path(settings.MEDIA_ROOT), *(data / name for name in names)]):
        raise Refused(f"{path} is among the home's own files. Put the backup somewhere else.")
    if not os.access(path.parent, os.W_OK | os.X_OK):
        raise Refused(f"Cannot write {path}: there is no permission to write in {path.parent}.")


def _uploads_named_in(tables: list[Table]) -> set[str]:
    members = set()
    for table in tables:
        for field in table._meta.local_concrete_fields:
            if isinstance(field, FileField):
                names = table._base_manager.order_by().values_list(field.name, flat=True)
                members |= {archive.UPLOADS + name for name in names if name}
    return members


def _hold(members: set[str], folder: Path) -> set[str]:
    """Links uploads into the folder, and gives those that exist. None is ever rewritten, so a link serves as a copy."""
    for member in members:
        # Python spells the bytes of a name that is not UTF-8 as surrogates, which a zip cannot hold.
        if not archive.is_safe(member) or member != member.encode(errors="replace").decode():
            raise Refused(f"An archive cannot hold the name {member!r}. Rename or remove that file.")
        held, source = folder / member, archive.place_of(member).resolve()
        if not held.exists():
            held.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileNotFoundError):
                _link(source, held)
    return {member for member in members if (folder / member).exists()}


def _link(source: Path, held: Path) -> None:
    try:
        held.hardlink_to(source)
    except OSError:
        # Another disk, or one without links.
        shutil.copyfile(source, held)
