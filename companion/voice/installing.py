"""The part of `clara setup` that fetches the speech models."""

from collections.abc import Callable
from pathlib import Path

from django.conf import settings

from companion.providers import speech_files
from companion.providers.embedding_files import ModelUnavailable
from companion.voice import availability

Say = Callable[[str], None]


def install_models(say: Say) -> None:
    """Does nothing without the extra, uses no network when the models are there, and never fails."""
    if not availability.lacks_package("faster_whisper"):
        for name in availability.whisper_names():
            if not availability.whisper_folder():
                _fetch(speech_files.fetch_whisper, name, "listening", say)
    if not availability.lacks_package("piper"):
        for name in availability.voice_names().values():
            if not speech_files.find_voice(name, settings.CLARA_VOICE_DIR):
                _fetch(speech_files.fetch_voice, name, "speaking", say)


def summary() -> str:
    obstacles = {"listening": availability.why_not_listening(), "speaking": availability.why_not_speaking()}
    working = " and ".join(name for name, obstacle in obstacles.items() if obstacle is None)
    advice = dict.fromkeys(f"{obstacle.reason} {obstacle.fix}" for obstacle in obstacles.values() if obstacle)
    return " ".join([f"Voice: {working or 'off'}.", *advice])


def _fetch(fetch: Callable[[str, Path], None], name: str, purpose: str, say: Say) -> None:
    say(f"Fetching {name}, for {purpose}…")
    try:
        fetch(name, settings.CLARA_VOICE_DIR)
    except ModelUnavailable as error:
        say(f"{error}.")
