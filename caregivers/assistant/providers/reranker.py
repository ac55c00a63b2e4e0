"""ms-marco-MiniLM-L6-v2 on this machine: it reads a question and a passage together."""

import logging
import os
from functools import cache
from pathlib import Path

import numpy as np

from companion.providers import embedding_files
from companion.providers.tokenizing import token_reader

logger = logging.getLogger(__name__)

WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.json"
GRAPH = "reranker-int8.onnx"
# The evidence thresholds were set on these exact files.
FILES = embedding_files.ModelFiles(
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    {
        WEIGHTS: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
        TOKENIZER: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
    },
)
_MOST_TOKENS = 320


class CrossEncoder:
    def __init__(self, folder: Path) -> None:
        # Imported here so that commands which never answer start quickly.
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(folder / GRAPH), options, ["CPUExecutionProvider"])
        self._ids = token_reader(folder / TOKENIZER)

    def score(self, question: str, text: str) -> float:
        asked = self._ids(question)[: _MOST_TOKENS // 2]
        # The second text has no opening mark of its own.
        ids = np.array([(asked + self._ids(text)[1:])[:_MOST_TOKENS]], dtype=np.int64)
        places = np.arange(ids.size, dtype=np.int64)[None]
        feed = {"ids": ids, "types": (places >= len(asked)).astype(np.int64), "places": places}
        return float(self._session.run(None, feed)[0][0, 0])


def is_installed(folder: Path) -> bool:
    return (folder / GRAPH).is_file() and (folder / TOKENIZER).is_file()


def install(folder: Path, source: Path | None = None) -> None:
    """From the hub, or from a copy of its files. Raises `embedding_files.ModelUnavailable`."""
    from caregivers.assistant.providers.reranker_graph import convert

    if source:
        embedding_files.copy(source, folder, FILES)
    else:
        embedding_files.download(folder, FILES)
    unfinished = folder / f"{GRAPH}.{os.getpid()}"
    unfinished.write_bytes(convert(folder / WEIGHTS))
    unfinished.replace(folder / GRAPH)


@cache
def load(folder: Path) -> CrossEncoder | None:
    """None if it is missing or damaged: answers are then more cautious."""
    if not is_installed(folder):
        return None
    try:
        return CrossEncoder(folder)
    except Exception:
        logger.exception("The reranker could not be loaded")
        return None
