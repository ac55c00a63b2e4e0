"""The speech models for benchmarks and tests, fetched once for the machine."""

from pathlib import Path
from typing import cast

from platformdirs import user_cache_path

from companion.providers import speech_files

STORE = user_cache_path("clara", appauthor=False) / "speech"
WHISPER = "openai/whisper-base"


def whisper(name: str = WHISPER) -> Path:
    speech_files.fetch_whisper(name, STORE)
    return cast(Path, speech_files.find_whisper(name, STORE))


def voice(which: str) -> Path:
    speech_files.fetch_voice(speech_files.VOICES[which], STORE)
    return cast(Path, speech_files.find_voice(speech_files.VOICES[which], STORE))
