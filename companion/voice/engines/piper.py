"""A Piper voice on this machine. Piper is GPL software, imported only when it has been installed."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Sound:
    # 16-bit mono.
    pcm: bytes
    rate: int


class Piper:
    def __init__(self, model: Path, threads: int = 1) -> None:
        import onnxruntime
        from piper import PiperConfig, PiperVoice

        # PiperVoice.load would take every core.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        session = onnxruntime.InferenceSession(str(model), options, ["CPUExecutionProvider"])
        config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_text(encoding="utf-8")))
        self.voice = PiperVoice(session, config)

    def say(self, text: str, speed: float = 1, pitch: float = 1) -> Sound:
        """Piper has no pitch control, so a higher voice is spoken slower and played faster."""
        from piper import SynthesisConfig

        manner = SynthesisConfig(length_scale=self.voice.config.length_scale * pitch / speed)
        pcm = b"".join(chunk.audio_int16_bytes for chunk in self.voice.synthesize(text, manner))
        return Sound(pcm, round(self.voice.config.sample_rate * pitch))
