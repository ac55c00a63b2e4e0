"""all-MiniLM-L6-v2 on this machine."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from companion.core.ports import Vector

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
WEIGHTS = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"


class MiniLM:
    """Embeds one text at a time: in an int8 batch, a text's vector would depend on its neighbours."""

    def __init__(self, folder: Path) -> None:
        # Imported here so that commands which never embed start quickly.
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(folder / WEIGHTS), options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.no_padding()
        # Several stages read the same message, and bank lines come round again.
        self._vectors = lru_cache(maxsize=8192)(self.embed_once)

    def embed(self, text: str) -> Vector:
        return self._vectors(text)

    def embed_once(self, text: str) -> Vector:
        """One uncached pass over the first 128 tokens."""
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, feed)[0][0].mean(axis=0)
        vector: Vector = mean / np.linalg.norm(mean)
        return vector
