"""Real speech models for tests. Import the fixture: `from tests.voice_models import voice_models  # noqa: F401`."""

import os
from functools import cache
from importlib.util import find_spec

import numpy as np
import pytest

from benchmarks import speech_models
from companion.providers.hub import ModelUnavailable
from companion.voice.engines.audio import RATE, as_wav, decode
from companion.voice.engines.piper import Piper


@pytest.fixture
def voice_models(settings):
    """Switches voice on. The models are fetched once for the machine."""
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    if not (find_spec("faster_whisper") and find_spec("piper")):
        give_up("the voice extra is not installed: run `make voice`")
    try:
        speech_models.whisper(), speech_models.voice("female"), speech_models.voice("male")
    except ModelUnavailable as error:
        give_up(f"no speech models: {error}")
    settings.CLARA_VOICE = True
    settings.CLARA_VOICE_DIR = speech_models.STORE
    settings.CLARA_WHISPER_MODEL = speech_models.WHISPER


def spoken(sentence, *, voice="female", before=0.3, after=0.3):
    """A 16 kHz mono WAV file's bytes, with so many seconds of silence on each side. The same every time."""
    piper = _piper(voice)
    sound = piper.say(sentence, speed=0.9)
    speech = decode(as_wav(sound.pcm, sound.rate))
    return wav_of(np.concatenate([np.zeros(round(before * RATE)), speech * 0.8, np.zeros(round(after * RATE))]))


def wav_of(samples):
    return as_wav((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes(), RATE)


@cache
def _piper(voice):
    piper = Piper(speech_models.voice(voice))
    piper.voice.config.noise_scale = piper.voice.config.noise_w_scale = 0
    return piper
