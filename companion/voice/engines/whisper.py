"""Whisper on this machine."""

from pathlib import Path

import numpy as np

from companion.voice.engines.audio import RATE, Samples
from companion.voice.engines.text import SETTING, without_phantoms

# A lone "help" lasts about a quarter of a second.
_VOICE_DETECTION = {"threshold": 0.4, "min_speech_duration_ms": 100, "min_silence_duration_ms": 600}
_MOST_GAIN = 20
# Far above any speaker's pace. It ends a loop that would otherwise fill Whisper's whole window.
_TOKENS_A_SECOND = 10
_WINDOW_SECONDS = 30
BEAMS = 5


class Whisper:
    def __init__(self, folder: Path, threads: int = 1) -> None:
        from faster_whisper import WhisperModel

        self.model = WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=threads)

    def transcribe(self, samples: Samples) -> str:
        """Empty for silence and noise."""
        speech = _speech_in(samples)
        if not speech.size:
            return ""
        segments, _ = self.model.transcribe(
            speech,
            language="en",
            initial_prompt=SETTING,
            beam_size=BEAMS,
            # Warmer second tries take seconds, and invent words.
            temperature=0,
            condition_on_previous_text=False,
            # Longer speech needs them, or the word at the edge of each window is lost.
            without_timestamps=speech.size <= _WINDOW_SECONDS * RATE,
            max_new_tokens=16 + round(_TOKENS_A_SECOND * min(speech.size / RATE, _WINDOW_SECONDS)),
        )
        return without_phantoms(" ".join(segment.text for segment in segments))


def _speech_in(samples: Samples) -> Samples:
    from faster_whisper.vad import VadOptions, get_speech_timestamps

    peak = float(np.abs(samples).max(initial=0))
    if not peak:
        return samples[:0]
    # A weak voice, far from the tablet, is the one that most needs hearing.
    louder = (samples * min(0.9 / peak, _MOST_GAIN)).astype(np.float32)
    spans = get_speech_timestamps(louder, VadOptions(**_VOICE_DETECTION))
    return np.concatenate([louder[:0], *(louder[span["start"] : span["end"]] for span in spans)])
