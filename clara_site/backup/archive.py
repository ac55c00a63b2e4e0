"""The backup's file: a zip with a manifest, which ends in a SHA-256 of every byte before it.

That last checksum, the seal, is needed because a zip's own checksums leave out its headers.
"""

import hashlib
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

from django.conf import settings
from django.utils.crypto import salted_hmac
from pydantic import AwareDatetime, BaseModel, NonNegativeInt, ValidationError

from caregivers.records.traces import BACKUP_DRAFT, BACKUP_WORKSPACE
from clara_site.backup import disk
from clara_site.backup.disk import Refused
from clara_site.serving.own_certificates import AUTHORITIES

MANIFEST = "manifest.json"
DATABASE = "database.sqlite3"
SECRET = "secret-key"
DEMO_PASSWORDS = "demo-passwords.json"
# Only some homes have these. Without the authorities, every tablet would have to trust a new certificate.
OPTIONAL = (DEMO_PASSWORDS, AUTHORITIES)
UPLOADS = "uploads/"
# Raise it when an older release could no longer read the archive, and go on reading every earlier format.
FORMAT = 1
RELEASE = version("clara")
MOST_MEMBERS = 100_000
MANIFEST_BYTES = 50 * 1024 * 1024
ZIP_MAGIC = b"PK\x03\x04"
# A changed header can claim another method, a password, a name in no encoding, or a place before the file's start.
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OSError)
SEAL_DIGITS = 64
# Written as the zip's comment, so that the seal has somewhere to go.
BLANK_SEAL = b"sha256:" + b"0" * SEAL_DIGITS
CHUNK_BYTES = 1024 * 1024


def is_safe(member: str) -> bool:
    """Whether it is a member that Clara writes, and one that stays inside the folder that it is unpacked in."""
    if member in (MANIFEST, DATABASE, SECRET, *OPTIONAL):
        return True
    return member.startswith(UPLOADS) and "\0" not in member and not {"", ".", ".."} & set(re.split(r"[/\\]", member))


def place_of(member: str) -> Path:
    if member.startswith(UPLOADS):
        return Path(settings.MEDIA_ROOT, member.removeprefix(UPLOADS))
    return Path(settings.CLARA_DATA_DIR, member)


def uploads_on_disk() -> set[str]:
    """As an archive names them."""
    root = Path(settings.MEDIA_ROOT)
    paths = (Path(folder, name) for folder, _, names in os.walk(root) for name in names)
    return {UPLOADS + path.relative_to(root).as_posix() for path in paths if path.is_file()}


class StoredFile(BaseModel):
    size: NonNegativeInt
    sha256: str


class Version(BaseModel):
    """The part of the manifest that every format has."""

    format: int
    release: str

    @property
    def is_newer(self) -> bool:
        return self.format > FORMAT or _numbers(self.release) > _numbers(RELEASE)


class Manifest(Version):
    made_at: AwareDatetime
    # How many rows each table has.
    rows: dict[str, NonNegativeInt]
    members: dict[str, StoredFile]
    # Where a restore looks for who has been erased since. The first release did not give it.
    data_folder: str = ""

    @property
    def summary(self) -> str:
        uploads = sum(name.startswith(UPLOADS) for name in self.members)
        return f"{sum(self.rows.values()):,} rows and {uploads:,} upload{'' if uploads == 1 else 's'}"


def _numbers(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", release)[:3]]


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
                # As a URI, because a folder's name need not be text that JSON can hold.
                manifest.data_folder = Path(settings.CLARA_DATA_DIR).resolve().as_uri()
                archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
                archive.comment = BLANK_SEAL
            seal(file)
            file.flush()
            os.fsync(file.fileno())
        # An earlier backup gives way only to one that a restore would accept.
        with opened(draft):
            pass
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    disk.sync_folder(path.parent)
    return manifest


def _add(archive: zipfile.ZipFile, name: str, source: Path) -> StoredFile:
    digest, size = hashlib.sha256(), 0
    with source.open("rb") as file, archive.open(name, "w", force_zip64=True) as member:
        while chunk := file.read(CHUNK_BYTES):
            digest.update(chunk)
            size += member.write(chunk)
    return StoredFile(size=size, sha256=digest.hexdigest())


@dataclass(frozen=True)
class Archive:
    path: Path
    zip: zipfile.ZipFile
    manifest: Manifest

    def unpack(self, folder: Path) -> None:
        disk.require_room(folder, sum(member.size for member in self.manifest.members.values()))
        for name, member in self.manifest.members.items():
            (folder / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            digest = hashlib.sha256()
            with open(folder / name, "xb", opener=disk.private) as file:
                for chunk in _chunks(self.path, self.zip, name):
                    digest.update(chunk)
                    file.write(chunk)
                file.flush()
                os.fsync(file.fileno())
            if digest.hexdigest() != member.sha256:
                raise damaged(self.path, f"{name!r} does not match its checksum")


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    if not path.is_file():
        raise Refused(f"Cannot read {path}: {'it is not a file' if path.exists() else 'there is no such file'}.")
    with path.open("rb") as file, _as_zip(path, file) as archive:
        manifest = _manifest(path, archive)
        _check_members(path, archive, manifest)
        if _seal_of(file) != file.read():
            raise damaged(path, "it does not match its checksum")
        yield Archive(path, archive, manifest)


def damaged(path: Path, cause: str) -> Refused:
    return Refused(f"{path} is damaged: {cause}.")


def _as_zip(path: Path, file: BinaryIO) -> zipfile.ZipFile:
    starts_as_zip = file.read(len(ZIP_MAGIC)) == ZIP_MAGIC
    try:
        return zipfile.ZipFile(file)
    except _ZIP_FAULTS:
        if starts_as_zip:
            raise damaged(path, "it is cut short, or its index is corrupt") from None
        raise Refused(f"{path} is not a Clara backup: it is not a zip archive.") from None


def _manifest(path: Path, archive: zipfile.ZipFile) -> Manifest:
    if MANIFEST not in archive.namelist():
        raise Refused(f"{path} is damaged, or is not a Clara backup: {MANIFEST} is missing.")
    if archive.getinfo(MANIFEST).file_size > MANIFEST_BYTES:
        raise Refused(f"The archive's {MANIFEST} is over the limit of 50 MB.")
    text = b"".join(_chunks(path, archive, MANIFEST))
    try:
        if (written := Version.model_validate_json(text)).is_newer:
            raise Refused(
                f"{path} is from a newer release of Clara ({written.release[:40]!r}, format {written.format}). "
                f"This is {RELEASE}: upgrade it first."
            )
        return Manifest.model_validate_json(text)
    except ValidationError:
        raise Refused(f"{path} is damaged, or is not a Clara backup: {MANIFEST} is not Clara's.") from None


def _check_members(path: Path, archive: zipfile.ZipFile, manifest: Manifest) -> None:
    sizes = {info.filename: info.file_size for info in archive.infolist() if info.filename != MANIFEST}
    if len(sizes) > MOST_MEMBERS:
        raise Refused(f"An archive can hold {MOST_MEMBERS:,} files, and this one has {len(sizes):,}.")
    for name in [*sizes, *manifest.members]:
        if not is_safe(name):
            raise damaged(path, f"it holds the unsafe path {name[:200]!r}")
    for name in [DATABASE, SECRET, *manifest.members]:
        if name not in sizes:
            raise damaged(path, f"{name!r} is missing")
    for name, size in sizes.items():
        if name not in manifest.members or manifest.members[name].size != size:
            raise damaged(path, f"{name!r} is not as the manifest lists it")


def _chunks(path: Path, archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """zipfile stops at the size that the index gives, however much more the data would inflate to."""
    try:
        with archive.open(name) as member:
            while chunk := member.read(CHUNK_BYTES):
                yield chunk
    except _ZIP_FAULTS:
        raise damaged(path, f"{name!r} cannot be unpacked") from None


def seal(file: BinaryIO) -> None:
    file.write(_seal_of(file))


def _seal_of(file: BinaryIO) -> bytes:
    """What the seal should be. The file is left at the place of the seal, ready to read or write it."""
    left, digest = max(0, file.seek(0, os.SEEK_END) - SEAL_DIGITS), hashlib.sha256()
    file.seek(0)
    while chunk := file.read(min(left, CHUNK_BYTES)):
        digest.update(chunk)
        left -= len(chunk)
    return digest.hexdigest().encode()
