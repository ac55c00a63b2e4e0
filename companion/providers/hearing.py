"""The model that hears what a message means. It ships in the package, and `python -m training` makes it."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from companion.core.ports import Beliefs

FOLDER = Path(__file__).parent / "hearing_model"
WEIGHTS, TOKENIZER, GLANCE = "model.onnx", "tokenizer.json", "glance.npy"

# The tokens that begin a pass and end each message in it.
START, END = 0, 2
# In tokens. A longer message is read in several passes, which overlap so that no phrase is cut in two.
LONGEST, OVERLAP, LONGEST_BEFORE = 160, 16, 24
# About 1,300 words. Of a longer message, only the parts that hold its most worrying phrases are read.
MOST_PASSES, PHRASE = 12, 8

_APOSTROPHES = str.maketrans("’‘`´", "''''")
_HELD_KEY = re.compile(r"(\S)\1{4,}")


@dataclass(frozen=True)
class Pass:
    tokens: list[int]
    # Where the message begins. The tokens ahead of it are context, and are not themselves judged.
    message_at: int


def passes(text: str, before: str, tokenize: Callable[[str], list[int]]) -> Iterator[Pass]:
    """Training cuts its examples with this too, so that the model is used on what it was trained on."""
    tokens, earlier = tokenize(_plain(text)), tokenize(_plain(before)) if before else []
    for start in range(0, max(1, len(tokens) - OVERLAP), LONGEST - OVERLAP):
        context = (tokens[:start] or earlier)[-LONGEST_BEFORE:]
        opening = [START, *context, END] if context else [START]
        yield Pass([*opening, *tokens[start : start + LONGEST], END], len(opening))


def _plain(text: str) -> str:
    """In capitals, or with a key held down, a word falls into pieces that the encoder has seldom seen."""
    return _HELD_KEY.sub(r"\1" * 4, unicodedata.normalize("NFKC", text.translate(_APOSTROPHES)).lower())


class OnnxHearing:
    """Reads one message at a time: in an int8 batch, a message's result would depend on its neighbours."""

    def __init__(self, folder: Path = FOLDER) -> None:
        # Imported here so that commands which hear nothing start quickly.
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(folder / WEIGHTS), options, ["CPUExecutionProvider"])
        self._labels: dict[str, list[str]] = json.loads(self._session.get_modelmeta().custom_metadata_map["labels"])
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._piece_scores = np.load(folder / GLANCE).astype(np.float32)
        # Several stages ask about the same message, and one pass serves them all.
        self._remembered = lru_cache(maxsize=1024)(self.run)

    def read(self, text: str, before: str = "") -> tuple[Beliefs, ...]:
        return self._remembered(text, before)

    def run(self, text: str, before: str = "") -> tuple[Beliefs, ...]:
        """The same as `read`, with nothing remembered."""
        parts = list(passes(text, before, self._tokenize))
        if len(parts) > MOST_PASSES:
            parts = [*sorted(parts[:-1], key=self._worst_phrase)[1 - MOST_PASSES :], parts[-1]]
        return tuple(map(self._believe, parts))

    def glance(self, text: str) -> float:
        pieces = next(passes(text, "", self._tokenize)).tokens
        return float(self._piece_scores[pieces].sum() / len(pieces) ** 0.5)

    def _worst_phrase(self, one: Pass) -> float:
        return float(np.convolve(self._piece_scores[one.tokens], np.ones(PHRASE)).max())

    def _tokenize(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _believe(self, one: Pass) -> Beliefs:
        tokens = np.array([one.tokens], dtype=np.int64)
        judged = (np.arange(tokens.shape[1]) >= one.message_at).astype(np.float32)[None]
        shares = self._session.run(list(self._labels), {"tokens": tokens, "judged": judged})
        if not all(np.isfinite(share).all() for share in shares):
            raise ValueError("the model gave values that are not numbers")
        return {
            output: dict(zip(labels, share[0].tolist(), strict=True))
            for (output, labels), share in zip(self._labels.items(), shares, strict=True)
        }
