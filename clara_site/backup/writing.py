"""Writing an archive, so that its name never holds less than a whole one."""

import hashlib
import os
import zipfile
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.utils.crypto import salted_hmac

from caregivers.records.deletion import BACKUP_DRAFT, BACKUP_WORKSPACE
from clara_site.backup import disk, layout, reading, seal
from clara_site.backup.errors import Refused
from clara_site.backup.manifest import FORMAT, RELEASE, Manifest, Member


def check_destination(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise Refused(f"{path} is a folder or a device. Give the name of a file, such as clara.zip.")
    if not path.parent.is_dir():
        raise Refused(f"Cannot write {path}: there is no folder {path.parent}.")
    data = Path(settings.CLARA_DATA_DIR).resolve()
    names = [layout.SECRET, *layout.OPTIONAL, "models", BACKUP_WORKSPACE]
    names += [f"clara.sqlite3{suffix}" for suffix in ("", "-wal", "-shm", "-journal")]
    if any(path.is_relative_to(own.resolve()) for own in [Path(settings.MEDIA_ROOT), *(data / name for name in names)]):
        raise Refused(f"{path} is among the home's own files. Put the backup somewhere else.")
    if not os.access(path.parent, os.W_OK | os.X_OK):
        raise Refused(f"Cannot write {path}: there is no permission to write in {path.parent}.")


def write(path: Path, files: dict[str, Path], rows: dict[str, int], made_at: datetime) -> Manifest:
    # One name for each home, so that a draft left by a killed backup goes with the next.
    home = salted_hmac("clara.backup", str(settings.CLARA_DATA_DIR), algorithm="sha256").hexdigest()[:12]
    draft = path.with_name(f".clara-{home}.partial")
    draft.unlink(missing_ok=True)
    # If this backup is killed, the link lets an erasure find the draft, wherever it lies.
    with suppress(OSError):
        Path(settings.CLARA_DATA_DIR, BACKUP_WORKSPACE, BACKUP_DRAFT).symlink_to(draft)
    try:
        with open(draft, "x+b", opener=disk.private) as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
                members = {name: _add(archive, name, source) for name, source in files.items()}
                manifest = Manifest(format=FORMAT, release=RELEASE, made_at=made_at, rows=rows, members=members)
                archive.writestr(layout.MANIFEST, manifest.model_dump_json(indent=1))
                archive.comment = seal.BLANK
            seal.apply(file)
            file.flush()
            os.fsync(file.fileno())
        # An earlier backup gives way only to one that a restore would accept.
        with reading.opened(draft):
            pass
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    disk.sync_folder(path.parent)
    return manifest


def _add(archive: zipfile.ZipFile, name: str, source: Path) -> Member:
    digest, size = hashlib.sha256(), 0
    with source.open("rb") as file, archive.open(name, "w", force_zip64=True) as member:
        while chunk := file.read(seal.CHUNK_BYTES):
            digest.update(chunk)
            size += member.write(chunk)
    return Member(size=size, sha256=digest.hexdigest())
