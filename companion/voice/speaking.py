"""Text to a WAV file, in the voice of whoever says it."""

import asyncio
from collections import OrderedDict
from functools import lru_cache
from pathlib import Path

from companion.voice import availability
from companion.voice.engines.audio import RATE, as_wav
from companion.voice.engines.piper import Piper, Sound
from companion.voice.engines.text import spoken_sentences
from companion.voice.threads import yielding_thread

TEXT_LENGTH = 1500
CACHE_BYTES = 64 * 1024 * 1024
PAUSE_SECONDS = 0.4
# For each companion: whether it has the same model as Clara, and its pitch. Those who sit together most differ most.
PARTS = ((False, 1.0), (True, 1.14), (False, 0.88), (True, 0.88), (False, 1.12), (True, 1.24))
_OTHER = {"female": "male", "male": "female"}

_speaking = yielding_thread("clara-speaking")
# In memory only, because a line may hold a resident's name. Bank lines and scripts recur, so they are what stays.
_said: OrderedDict[tuple[Path, str, float, float], Sound] = OrderedDict()
# Other apps add the names, in lower case, of speakers who each keep a voice of their own.
CAST: list[str] = []


async def speak(text: str, *, voice: str, speed: float, companion: int | None = None) -> bytes:
    """`voice` is Clara's for this resident. Raises `availability.Unavailable`."""
    like_clara, pitch = (True, 1.0) if companion is None else PARTS[companion % len(PARTS)]
    claras = availability.voice_file(voice)
    model = claras if like_clara else availability.voice_file(_OTHER[voice])
    if model is None or availability.why_not_speaking():
        raise availability.Unavailable
    if model == claras and not like_clara:
        pitch *= 0.93
    # A sentence at a time, so that an emergency script never waits for the whole of someone else's story.
    sounds = [await _sound_of(model, sentence, speed, pitch) for sentence in spoken_sentences(text)]
    if not sounds:
        return as_wav(bytes(RATE // 10), RATE)
    pause = bytes(2 * round(sounds[0].rate * PAUSE_SECONDS / speed))
    return as_wav(pause.join(sound.pcm for sound in sounds), sounds[0].rate)


def warm_up(voice: str) -> None:
    """Starts loading the model, and does not wait."""
    if model := availability.voice_file(voice):
        _speaking.submit(_piper, model)


async def _sound_of(model: Path, sentence: str, speed: float, pitch: float) -> Sound:
    key = (model, sentence, speed, pitch)
    sound = _said.pop(key, None) or await asyncio.get_running_loop().run_in_executor(_speaking, _synthesise, *key)
    _said[key] = sound
    held = sum(len(kept.pcm) for kept in _said.values())
    while held > CACHE_BYTES:
        held -= len(_said.popitem(last=False)[1].pcm)
    return sound


def _synthesise(model: Path, sentence: str, speed: float, pitch: float) -> Sound:
    return _piper(model).say(sentence, speed, pitch)


@lru_cache(maxsize=2)
def _piper(model: Path) -> Piper:
    return availability.load(Piper, model)
