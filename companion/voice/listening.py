"""One segment of speech to text."""

import asyncio
from collections import Counter
from functools import lru_cache
from pathlib import Path

from companion.providers.child_reader import ChildReader, TooDemanding
from companion.voice import availability
from companion.voice.engines.audio import Samples, Undecodable, decode
from companion.voice.engines.whisper import Whisper
from companion.voice.threads import yielding_thread

WAITING_A_RESIDENT = 8
WAITING_IN_ALL = 64

# Apart, so that a bad segment is refused without queueing behind good ones.
_decoding = yielding_thread("clara-decoding")
_listening = yielding_thread("clara-listening")
# The child is kept for a day, so that a spoken call for help does not wait for one to start.
_reader = ChildReader(most_seconds=20, idle_seconds=24 * 60 * 60)
_waiting: Counter[int] = Counter()
_turns: dict[int, asyncio.Lock] = {}


class Busy(Exception):
    pass


async def transcribe(recording: bytes, resident_id: int) -> str:
    """Raises `Busy`, `availability.Unavailable`, or one of `speech_audio`'s refusals."""
    folder = None if availability.why_not_listening() else availability.whisper_folder()
    if folder is None:
        raise availability.Unavailable
    if _waiting[resident_id] >= WAITING_A_RESIDENT or _waiting.total() >= WAITING_IN_ALL:
        raise Busy
    loop = asyncio.get_running_loop()
    _waiting[resident_id] += 1
    try:
        samples = await loop.run_in_executor(_decoding, _decode, recording)
        # One place in the queue each: a room with its television on must not hold up a call from next door.
        async with _turns.setdefault(resident_id, asyncio.Lock()):
            return await loop.run_in_executor(_listening, _transcribe, folder, samples)
    finally:
        _waiting[resident_id] -= 1
        if not _waiting[resident_id]:
            _turns.pop(resident_id, None)


def warm_up() -> None:
    """Starts loading the model, and does not wait."""
    if (folder := availability.whisper_folder()) and not _whisper.cache_info().currsize:
        _listening.submit(_whisper, folder)
        # Decoding nothing starts the child and loads its libraries.
        _decoding.submit(_decode, b"")


def _decode(recording: bytes) -> Samples:
    try:
        return _reader.run(decode, recording)
    except TooDemanding:
        raise Undecodable from None


def _transcribe(folder: Path, samples: Samples) -> str:
    return _whisper(folder).transcribe(samples)


@lru_cache(maxsize=1)
def _whisper(folder: Path) -> Whisper:
    return availability.load(Whisper, folder)
