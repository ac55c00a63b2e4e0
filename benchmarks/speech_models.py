"""The speech models for benchmarks and tests, fetched once for the machine."""

from pathlib import Path
from typing import cast

from platformdirs import user_cache_path

from companion.voice.engines import files

STORE = user_cache_path("clara", appauthor=False) / "speech"
WHISPER = "openai/whisper-base"


def whisper(name: str = WHISPER) -> Path:
    files.fetch_whisper(name, STORE)
    return cast(Path, files.find_whisper(name, STORE))


def voice(which: str) -> Path:
    files.fetch_voice(files.VOICES[which], STORE)
    return cast(Path, files.find_voice(files.VOICES[which], STORE))
