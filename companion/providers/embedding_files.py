"""Getting a local model into a folder, from the hub or from a copy."""

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path

from companion.providers.embeddings import REPOSITORY, TOKENIZER, WEIGHTS
from companion.providers.hub import ModelUnavailable, download_file


@dataclass(frozen=True)
class ModelFiles:
    repository: str
    # SHA-256 by path in the repository.
    checksums: dict[str, str]


# Stored vectors were made with these exact files, and would be quietly wrong beside those of others.
CHECKSUMS = {
    WEIGHTS: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
EMBEDDER = ModelFiles(REPOSITORY, CHECKSUMS)


def is_installed(folder: Path, files: ModelFiles = EMBEDDER) -> bool:
    return all(_is_intact(folder / name, checksum) for name, checksum in files.checksums.items())


def change_times(folder: Path, files: ModelFiles = EMBEDDER) -> tuple[int, ...]:
    """A quick way to notice that files have arrived, where `is_installed` reads them whole."""
    return tuple((folder / name).stat().st_ctime_ns for name in files.checksums if (folder / name).is_file())


def download(folder: Path, files: ModelFiles = EMBEDDER) -> None:
    for name, checksum in files.checksums.items():
        target = folder / name
        if _is_intact(target, checksum):
            continue
        download_file(files.repository, name, folder)
        if not _is_intact(target, checksum):
            raise ModelUnavailable(f"the downloaded {name} is not the version that Clara needs")


def copy(source: Path, folder: Path, files: ModelFiles = EMBEDDER) -> None:
    """Accepts the repository's own layout, or the files side by side."""
    for name, checksum in files.checksums.items():
        candidates = [path for path in (source / name, source / Path(name).name) if path.is_file()]
        if not candidates:
            raise ModelUnavailable(f"{source} holds no {name} from {files.repository}")
        if not _is_intact(candidates[0], checksum):
            raise ModelUnavailable(f"{candidates[0]} is damaged, or is not the file from {files.repository}")
        if not _is_intact(folder / name, checksum):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(candidates[0], folder / name)


def _is_intact(path: Path, checksum: str) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == checksum
