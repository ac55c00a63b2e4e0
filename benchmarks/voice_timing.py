"""From the end of speech to the first sound, through a real server, beside the two models alone."""

import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from websockets.sync.client import ClientConnection, connect

from benchmarks import speech_models
from benchmarks.model import FOLDER
from companion.voice.engines.audio import RATE, Samples, as_wav, decode
from companion.voice.engines.piper import Piper
from companion.voice.engines.text import spoken_sentences
from companion.voice.engines.whisper import BEAMS, Whisper
from companion.voice.threads import yielding_thread

SLOWEST = 1.3
# A new resident's.
SPEED = 0.85
# The first warms both sides, and is not counted.
MESSAGES = (
    "Good morning.",
    "Where am I?",
    "I used to grow roses by the front door.",
    "I feel a bit lonely this evening.",
    "Tell me a story.",
    "When is my daughter coming?",
    "We always went to the seaside in August.",
    "What day is it today?",
    "I like a nice cup of tea.",
    "I have fallen and I can't get up.",
)
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Tablet:
    """Makes a page's calls, with none of its deliberate waits."""

    def __init__(self, port: int, token: str, line: ClientConnection) -> None:
        self.port, self.token, self.line = port, token, line

    def first_sentence_after(self, recording: bytes) -> str:
        message_id = str(uuid.uuid4())
        text = json.loads(self.post(f"hear/?id={message_id}", recording, "audio/wav"))["text"]
        self.line.send(json.dumps({"type": "message", "id": message_id, "text": text}))
        while (frame := json.loads(self.line.recv(60)))["type"] != "reply":
            pass
        first = spoken_sentences(frame["text"])[0]
        self.post("say/", json.dumps({"text": first}).encode(), "application/json")
        return first

    def post(self, path: str, body: bytes, kind: str) -> bytes:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": kind}
        with _direct.open(urllib.request.Request(f"http://127.0.0.1:{self.port}/voice/{path}", body, headers)) as reply:
            return bytes(reply.read())


def time_to_first_sound(model: str, clara: Piper, resident: Piper) -> None:
    """Each message goes both ways in turn, at the same low priority, so that a busy machine slows both alike."""
    timings, said = [], set()
    with _tablet(model) as tablet, yielding_thread("bare") as thread:
        whisper = thread.submit(Whisper, speech_models.whisper(model)).result()
        for message in MESSAGES:
            sound = resident.say(message)
            recording = as_wav(sound.pcm, sound.rate)
            samples = np.pad(decode(recording), RATE // 3)
            recording = as_wav((samples * 32767).astype("<i2").tobytes(), RATE)
            started = time.perf_counter()
            first = tablet.first_sentence_after(recording)
            served = time.perf_counter()
            thread.submit(_bare, whisper, samples, clara, first).result()
            # A sentence that the server has cached would flatter it.
            if first not in said:
                timings.append((served - started, time.perf_counter() - served))
            said.add(first)
    whole, bare = zip(*timings[1:], strict=True)
    print(
        f"First sound: median {median(whole):.2f} s against {median(bare):.2f} s bare, over {len(whole)} messages; "
        f"{sum(whole) / sum(bare):.2f}x in all (target <= {SLOWEST}x)"
    )


def _bare(whisper: Whisper, samples: Samples, clara: Piper, sentence: str) -> None:
    list(whisper.model.transcribe(samples, "en", beam_size=BEAMS, temperature=0, without_timestamps=True)[0])
    clara.say(sentence, SPEED)


@contextmanager
def _tablet(model: str) -> Iterator[Tablet]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    clara = Path(sys.executable).with_name("clara")
    with TemporaryDirectory() as folder:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("CLARA_")} | {
            "CLARA_DATA_DIR": folder,
            "CLARA_WHISPER_MODEL": str(speech_models.whisper(model)),
            "CLARA_PIPER_FEMALE": str(speech_models.voice("female")),
            "CLARA_PIPER_MALE": str(speech_models.voice("male")),
            "CLARA_VOICE_THREADS": "1",
        }
        subprocess.check_output([clara, "setup", "--demo", "--model-dir", FOLDER], env=environment)
        token = subprocess.check_output([clara, "token", "--resident", "demo-1"], env=environment, text=True).strip()
        server = subprocess.Popen([clara, "serve", "--port", str(port)], env=environment, stdout=subprocess.DEVNULL)
        try:
            _wait_for(server, port)
            headers = {"Authorization": f"Bearer {token}"}
            with connect(f"ws://127.0.0.1:{port}/ws/chat/", additional_headers=headers, proxy=None) as line:
                yield Tablet(port, token, line)
        finally:
            server.terminate()
            server.wait()


def _wait_for(server: subprocess.Popen[bytes], port: int) -> None:
    while server.poll() is None:
        with suppress(OSError), _direct.open(f"http://127.0.0.1:{port}/healthz"):
            return
        time.sleep(0.2)
    raise SystemExit("The server did not start.")
