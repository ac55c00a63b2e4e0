"""Word error on recorded speech, emergencies heard when spoken, and the wait for Clara's first sound."""

import argparse
import json
import random
import re
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks import speech_models
from benchmarks.hearing import CASES, groups_in
from benchmarks.voice_timing import time_to_first_sound
from companion.core.pipeline import analyse
from companion.core.situation import Situation
from companion.core.text.plain import words
from companion.core.tiers import Category, Risk, Tier
from companion.providers.hearing import OnnxHearing
from companion.voice.engines.audio import RATE, as_wav, decode
from companion.voice.engines.piper import Piper
from companion.voice.engines.whisper import Whisper

PARTS = ("words", "emergencies", "noise", "timing")
SITUATION = Situation(now=datetime(2026, 1, 1, 12, tzinfo=UTC))


def word_error(whisper: Whisper, folder: Path) -> None:
    errors = total = 0
    for line in (folder / "transcripts.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        heard = whisper.transcribe(decode((folder / row["file"]).read_bytes()))
        errors += Levenshtein.distance(_plain(row["text"]), _plain(heard))
        total += len(_plain(row["text"]))
    print(f"Word error: {100 * errors / total:.1f}% ({errors}/{total})")


def emergencies(whisper: Whisper, voices: list[Piper], texts: list[str]) -> None:
    hearing = OnnxHearing()
    raised = [text for text in texts if analyse(text, SITUATION, hearing).risk.tier.alerts]
    risks: list[Risk] = []
    for number, text in enumerate(raised):
        sound = voices[number % len(voices)].say(text)
        heard = whisper.transcribe(np.pad(decode(as_wav(sound.pcm, sound.rate)), RATE // 3))
        risks.append(analyse(heard, SITUATION, hearing).risk)
        if not risks[-1].tier.alerts:
            print(f"  {risks[-1].tier:<6} {text!r} was heard as {heard!r}")
    alerts, checks = sum(risk.tier.alerts for risk in risks), sum(risk.tier is Tier.CHECK for risk in risks)
    print(f"Emergencies raised as text: {len(raised)} of {len(texts)}")
    print(
        f"Still raised when spoken: {100 * alerts / len(raised):.1f}% ({alerts}; target >= 90%); {checks} more checked"
    )


def noise(whisper: Whisper) -> None:
    generator, seconds = np.random.default_rng(0), np.arange(4 * RATE) / RATE
    hiss = generator.standard_normal(seconds.size)
    sounds = [
        hiss,
        np.convolve(hiss, np.ones(40) / 6, "same"),
        hiss * np.exp(-30 * (seconds % 0.7)),
        hiss * np.sin(np.pi * seconds / 2) ** 2,
        sum(np.sin(2 * np.pi * 50 * harmonic * seconds) / harmonic for harmonic in range(1, 9)),
        np.sin(2 * np.pi * 1000 * seconds) * (seconds % 0.5 < 0.2),
        np.sin(2 * np.pi * 220 * 2 ** (seconds // 0.4 % 5 / 6) * seconds),
    ]
    clips = [(sound * level / np.abs(sound).max()).astype(np.float32) for sound in sounds for level in (0.01, 0.1, 0.9)]
    print(f"Noises that became words: {sum(bool(whisper.transcribe(clip)) for clip in clips)} of {len(clips)}")


def _plain(text: str) -> list[str]:
    return words(re.sub(r"\bmr\b", "mister", text.lower()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", nargs="?", type=Path, help="a folder of recordings with a transcripts.jsonl")
    parser.add_argument("--sample", type=int, default=200, help="how many emergencies to speak")
    parser.add_argument("--model", default=speech_models.WHISPER, help="a Whisper model's name or folder")
    parser.add_argument("--only", choices=PARTS, action="append")
    options = parser.parse_args()
    if options.speech and not (options.speech / "transcripts.jsonl").is_file():
        parser.error(f"{options.speech} holds no transcripts.jsonl")
    parts, whisper = options.only or PARTS, Whisper(speech_models.whisper(options.model))
    voices = [Piper(speech_models.voice(which)) for which in ("female", "male")]
    if "words" in parts and options.speech:
        word_error(whisper, options.speech)
    if "emergencies" in parts:
        urgent = {category for category in Category if category.tier is Tier.IMMEDIATE}
        texts = [case.text for case in groups_in(CASES)["pairs"] if case.is_call and case.labels["about"] <= urgent]
        emergencies(whisper, voices, random.Random(0).sample(texts, min(options.sample, len(texts))))
    if "noise" in parts:
        noise(whisper)
    if "timing" in parts:
        time_to_first_sound(options.model, *voices)


if __name__ == "__main__":
    main()
