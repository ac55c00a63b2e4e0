"""Recordings to samples and back, in memory only."""

import io
import wave
from typing import Any

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

RATE = 16_000
SEGMENT_SECONDS = 60
SEGMENT_BYTES = 5 * 1024 * 1024
TOO_LONG_TO_HEAR = "That was more than I can take in at once. Please say it again, a little at a time."
# Only containers that hold their own sound: FFmpeg's playlists would open other files and addresses.
_OPTIONS = {"format_whitelist": "wav,flac,ogg,matroska,webm,mov,mp4,mp3,aac", "protocol_whitelist": "none"}


class Undecodable(Exception):
    pass


class TooLong(Exception):
    pass


def decode(recording: bytes) -> Samples:
    """16 kHz mono. Stops at the limit, whatever length the header claims."""
    import av

    pieces, count = [], 0
    resampler = av.AudioResampler(format="s16", layout="mono", rate=RATE)
    # A recording's tags may not be UTF-8. PyAV 18 must be told to bear with that; PyAV 19 does, and has no such option.
    lenient: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.partition(".")[0]) < 19 else {}
    try:
        with av.open(io.BytesIO(recording), "r", options=_OPTIONS, **lenient) as container:
            for frame in container.decode(audio=0):
                count += frame.samples * RATE // frame.sample_rate
                if count > SEGMENT_SECONDS * RATE:
                    raise TooLong
                frame.pts = None
                pieces += [piece.to_ndarray()[0] for piece in resampler.resample(frame)]
            pieces += [piece.to_ndarray()[0] for piece in resampler.resample(None)]
    except (av.FFmpegError, ValueError, IndexError, ZeroDivisionError, OSError) as error:
        # The start of a recording that was cut short may still be a call for help.
        if not pieces:
            raise Undecodable from error
    if not pieces:
        return np.zeros(0, np.float32)
    return (np.concatenate(pieces) / 32768).astype(np.float32)


def as_wav(pcm: bytes, rate: int) -> bytes:
    """From 16-bit mono."""
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(pcm)
    return buffer.getvalue()
