"""Fetching the speech models."""

from collections.abc import Callable
from pathlib import Path

from django.conf import settings

from companion.providers.hub import ModelUnavailable
from companion.voice import availability
from companion.voice.engines import files

Say = Callable[[str], None]


def install_models(say: Say) -> None:
    """Does nothing without the extra, uses no network when the models are there, and never fails."""
    for name in availability.whisper_names():
        if _lacks_whisper():
            _fetch(files.fetch_whisper, name, "listening", say)
    for name in _missing_voices():
        _fetch(files.fetch_voice, name, "speaking", say)


def lacks_models() -> bool:
    return _lacks_whisper() or bool(_missing_voices())


def summary() -> str:
    obstacles = {"listening": availability.why_not_listening(), "speaking": availability.why_not_speaking()}
    working = " and ".join(name for name, obstacle in obstacles.items() if obstacle is None)
    advice = dict.fromkeys(f"{obstacle.reason} {obstacle.fix}" for obstacle in obstacles.values() if obstacle)
    return " ".join([f"Voice: {working or 'off'}.", *advice])


def _lacks_whisper() -> bool:
    return not availability.lacks_package("faster_whisper") and not availability.whisper_folder()


def _missing_voices() -> list[str]:
    names = [] if availability.lacks_package("piper") else availability.voice_names().values()
    return [name for name in names if not files.find_voice(name, settings.CLARA_VOICE_DIR)]


def _fetch(fetch: Callable[[str, Path], None], name: str, purpose: str, say: Say) -> None:
    say(f"Fetching {name}, for {purpose}…")
    try:
        fetch(name, settings.CLARA_VOICE_DIR)
    except ModelUnavailable as error:
        say(f"{error}.")
