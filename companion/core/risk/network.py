"""A small network over the embedder's token states.

Averaging the states loses "not" and "used to". A convolution reads each token beside its neighbours, and keeps the
strongest signal wherever it stands, so a symptom is not diluted by the talk around it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from companion.core.ports import Vector

Weights = dict[str, Vector]


@dataclass(frozen=True)
class Pass:
    """The values at each layer, which training needs, for texts laid end to end."""

    starts: NDArray[np.intp]
    tokens: Vector
    windows: Vector
    signals: Vector
    pooled: Vector
    hidden: Vector
    logits: Vector


def forward(weights: Weights, texts: Sequence[Vector], keep: Vector | float = 1.0) -> Pass:
    """`texts` holds each text's token states. `keep` is training's dropout mask for the pooled values."""
    lengths = np.array([len(states) for states in texts])
    starts = np.cumsum(lengths) - lengths
    tokens = np.concatenate(texts)
    narrow = tokens @ weights["narrow"]
    before, after = np.empty_like(narrow), np.empty_like(narrow)
    before[1:], after[:-1] = narrow[:-1], narrow[1:]
    before[starts] = after[starts - 1] = 0
    windows = np.hstack([before, narrow, after])
    signals = np.maximum(windows @ weights["window"] + weights["window_bias"], 0)
    spans = [slice(start, start + length) for start, length in zip(starts, lengths, strict=True)]
    means = np.array([states.sum(axis=0) / len(states) for states in texts])
    strongest = np.array([signals[span].max(axis=0) for span in spans])
    pooled = np.hstack([strongest, means]) * keep
    hidden = np.maximum(pooled @ weights["hidden"] + weights["hidden_bias"], 0)
    return Pass(starts, tokens, windows, signals, pooled, hidden, hidden @ weights["out"] + weights["out_bias"])


def softmax(logits: Vector) -> Vector:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Vector = raised / raised.sum(axis=-1, keepdims=True)
    return shares
