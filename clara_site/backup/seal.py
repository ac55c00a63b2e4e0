"""A SHA-256 of the whole archive, as its last bytes. A zip's own checksums leave its headers out."""

import hashlib
import os
from typing import BinaryIO

DIGITS = 64
# The zip's comment, which keeps the room.
BLANK = b"sha256:" + b"0" * DIGITS
CHUNK_BYTES = 1024 * 1024


def apply(file: BinaryIO) -> None:
    file.write(_digest(file))


def is_intact(file: BinaryIO) -> bool:
    return _digest(file) == file.read()


def _digest(file: BinaryIO) -> bytes:
    """Leaves the file at the seal."""
    left, digest = max(0, file.seek(0, os.SEEK_END) - DIGITS), hashlib.sha256()
    file.seek(0)
    while chunk := file.read(min(left, CHUNK_BYTES)):
        digest.update(chunk)
        left -= len(chunk)
    return digest.hexdigest().encode()
