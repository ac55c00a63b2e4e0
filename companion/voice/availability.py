"""Whether Clara can listen and speak here and, if not, what to do about it. Loads no model."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

from django.conf import settings

from companion.voice.engines import files

logger = logging.getLogger(__name__)

T = TypeVar("T")

INSTALL = (
    'On the server, run `make voice` in a checkout or `pip install "/path/to/checkout[voice]"`, and restart Clara.'
)
FETCH = "`clara serve` and `clara setup` fetch it when the server has the internet. Without that, set {} to a copy."

_damaged: set[Path] = set()


@dataclass(frozen=True)
class Obstacle:
    """In words for staff."""

    reason: str
    fix: str


class Unavailable(Exception):
    pass


def why_not_listening() -> Obstacle | None:
    return lacks_package("faster_whisper") or _lacks_model(whisper_folder(), "listening", "CLARA_WHISPER_MODEL")


def why_not_speaking() -> Obstacle | None:
    return lacks_package("piper") or _lacks_model(voice_file("female"), "speaking", "CLARA_PIPER_FEMALE")


def lacks_package(package: str) -> Obstacle | None:
    if not settings.CLARA_VOICE:
        return Obstacle("Voice is switched off on the server.", "Remove the CLARA_VOICE setting, and restart Clara.")
    return None if find_spec(package) else Obstacle("Clara's voice extra is not installed.", INSTALL)


def whisper_names() -> tuple[str, ...]:
    return (settings.CLARA_WHISPER_MODEL,) if settings.CLARA_WHISPER_MODEL else files.WHISPERS


def voice_names() -> dict[str, str]:
    chosen = {"female": settings.CLARA_PIPER_FEMALE, "male": settings.CLARA_PIPER_MALE}
    return {voice: chosen[voice] or default for voice, default in files.VOICES.items()}


def whisper_folder() -> Path | None:
    return next(filter(None, (files.find_whisper(n, settings.CLARA_VOICE_DIR) for n in whisper_names())), None)


def voice_file(voice: str) -> Path | None:
    """The other voice stands in for one that is missing or damaged."""
    names = voice_names()
    found = (files.find_voice(name, settings.CLARA_VOICE_DIR) for name in (names[voice], *names.values()))
    return min(filter(None, found), key=_damaged.__contains__, default=None)


def load(model: Callable[[Path, int], T], path: Path) -> T:
    try:
        return model(path, settings.CLARA_VOICE_THREADS)
    except Exception as error:
        logger.exception("The speech model %s could not be loaded", path)
        _damaged.add(path)
        raise Unavailable from error


def _lacks_model(path: Path | None, purpose: str, setting: str) -> Obstacle | None:
    if path is None:
        return Obstacle(f"The model for {purpose} is not on the server.", FETCH.format(setting))
    if path in _damaged:
        return Obstacle(f"The model for {purpose} could not be loaded.", f"Delete {path}, and restart Clara.")
    return None
