"""Downloading a model's files from the Hugging Face hub."""

import threading
import time
from pathlib import Path
from queue import Empty, SimpleQueue

# Long enough for a poor link, or for a mirror that has to ask the hub first.
ANSWER_SECONDS = 20
# The files that are asked for straight after a silence fail at once, and do not each wait in turn.
SILENCE_HOLDS_SECONDS = 3
# The commit of each default model, so that a change upstream cannot reach a home unseen.
REVISIONS = {
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "Systran/faster-whisper-base.en": "3d3d5dee26484f91867d81cb899cfcf72b96be6c",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "rhasspy/piper-voices": "787e2bde51f316fdd6727dbe37b765f37c766413",
}

has_answered = threading.Event()
_silent_until = 0.0


class ModelUnavailable(Exception):
    pass


def download_file(repository: str, name: str, folder: Path | None = None) -> Path:
    """Into the folder, replacing what is there, or else into the hub's cache, which homes on one machine share."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    revision = REVISIONS.get(repository)
    if folder is None and isinstance(cached := try_to_load_from_cache(repository, name, revision=revision), str):
        return Path(cached)
    try:
        _check_hub_answers(repository, name, revision)
        replace = folder is not None and (folder / name).exists()
        return Path(
            hf_hub_download(repository, name, revision=revision, local_dir=folder, force_download=replace, token=False)
        )
    except Exception as error:  # The hub's client raises many unrelated types when offline.
        raise ModelUnavailable(f"{repository} could not be downloaded ({type(error).__name__})") from error


def _check_hub_answers(repository: str, name: str, revision: str | None) -> None:
    """Behind a firewall that drops packets, the hub's client would take minutes to give up on each file."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    global _silent_until
    if time.monotonic() < _silent_until:
        raise TimeoutError
    outcome: SimpleQueue[Exception | None] = SimpleQueue()

    def ask() -> None:
        try:
            url = hf_hub_url(repository, name, revision=revision)
            get_hf_file_metadata(url, token=False, timeout=2 * ANSWER_SECONDS)
        except Exception as error:
            outcome.put(error)
        else:
            outcome.put(None)

    # The client's own timeout leaves out the name lookup, and starts again for each of the hub's addresses.
    threading.Thread(target=ask, daemon=True).start()
    try:
        if error := outcome.get(timeout=ANSWER_SECONDS):
            raise error
    except Empty:
        _silent_until = time.monotonic() + SILENCE_HOLDS_SECONDS
        raise TimeoutError from None
    has_answered.set()
