"""Opening an archive, and refusing one that is not whole."""

import hashlib
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from pydantic import ValidationError

from clara_site.backup import disk, layout, seal
from clara_site.backup.errors import Refused
from clara_site.backup.manifest import RELEASE, Manifest, Origin

MOST_MEMBERS = 100_000
MANIFEST_BYTES = 50 * 1024 * 1024
ZIP_MAGIC = b"PK\x03\x04"
# A changed header can claim another method, a password, a name in no encoding, or a place before the file's start.
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OSError)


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
        if not seal.is_intact(file):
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
    if layout.MANIFEST not in archive.namelist():
        raise Refused(f"{path} is damaged, or is not a Clara backup: {layout.MANIFEST} is missing.")
    if archive.getinfo(layout.MANIFEST).file_size > MANIFEST_BYTES:
        raise Refused(f"The archive's {layout.MANIFEST} is over the limit of 50 MB.")
    text = b"".join(_chunks(path, archive, layout.MANIFEST))
    try:
        if (origin := Origin.model_validate_json(text)).is_newer:
            raise Refused(
                f"{path} is from a newer release of Clara ({origin.release[:40]!r}, format {origin.format}). "
                f"This is {RELEASE}: upgrade it first."
            )
        return Manifest.model_validate_json(text)
    except ValidationError:
        raise Refused(f"{path} is damaged, or is not a Clara backup: {layout.MANIFEST} is not Clara's.") from None


def _check_members(path: Path, archive: zipfile.ZipFile, manifest: Manifest) -> None:
    sizes = {info.filename: info.file_size for info in archive.infolist() if info.filename != layout.MANIFEST}
    if len(sizes) > MOST_MEMBERS:
        raise Refused(f"An archive can hold {MOST_MEMBERS:,} files, and this one has {len(sizes):,}.")
    for name in [*sizes, *manifest.members]:
        if not layout.is_safe(name):
            raise damaged(path, f"it holds the unsafe path {name[:200]!r}")
    for name in [layout.DATABASE, layout.SECRET, *manifest.members]:
        if name not in sizes:
            raise damaged(path, f"{name!r} is missing")
    for name, size in sizes.items():
        if name not in manifest.members or manifest.members[name].size != size:
            raise damaged(path, f"{name!r} is not as the manifest lists it")


def _chunks(path: Path, archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """zipfile stops at the size that the index gives, however much more the data would inflate to."""
    try:
        with archive.open(name) as member:
            while chunk := member.read(seal.CHUNK_BYTES):
                yield chunk
    except _ZIP_FAULTS:
        raise damaged(path, f"{name!r} cannot be unpacked") from None
