"""Trains the intent head on the project's own examples: python -m benchmarks.train_intents [--folds N]"""

import argparse
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from benchmarks.model import load_embedder
from companion.core.ports import Embedder, Vector
from companion.core.text.utterance import read
from companion.core.understanding.intent_head import WEIGHTS, Kind, examples, meaning_features, terms, word_features
from companion.core.understanding.subjects import CUE_VECTORS, starter_subjects

STEPS = 150
RATE = 0.3
DECAY = 6e-5
# How much a mistaken intent costs beside a mistaken subtype.
INTENT_WEIGHT = 1.0


def fit(features: Vector, labels: NDArray[np.int64], kinds: list[Kind]) -> Vector:
    """Softmax regression by Adam from zero, so the same examples give the same weights. The last row is the bias."""
    rows = np.hstack([features, np.ones((len(features), 1), dtype=np.float32)])
    wanted = np.eye(len(kinds), dtype=np.float32)[labels]
    siblings = np.array([[kind[0] is other[0] for other in kinds] for kind in kinds], dtype=np.float32)[labels]
    weights = np.zeros((rows.shape[1], len(kinds)), dtype=np.float32)
    speed, spread = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, STEPS + 1):
        scores = rows @ weights
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        odds /= odds.sum(axis=1, keepdims=True)
        within = odds * siblings / (odds * siblings).sum(axis=1, keepdims=True)
        slope = rows.T @ (odds - wanted + INTENT_WEIGHT * (odds - within)) / len(rows) + DECAY * weights
        speed, spread = 0.9 * speed + 0.1 * slope, 0.999 * spread + 0.001 * slope**2
        rate = RATE * (1 - step / STEPS)
        weights -= rate * (speed / (1 - 0.9**step)) / (np.sqrt(spread / (1 - 0.999**step)) + 1e-8)
    return weights


def cross_validate(features: Vector, labels: NDArray[np.int64], kinds: list[Kind], folds: int) -> str:
    guesses = np.zeros_like(labels)
    for fold in range(folds):
        held = np.arange(len(labels)) % folds == fold
        weights = fit(features[~held], labels[~held], kinds)
        guesses[held] = (features[held] @ weights[:-1] + weights[-1]).argmax(axis=1)
    intents = np.array([kind[0] for kind in kinds])
    return f"intent {np.mean(intents[guesses] == intents[labels]):.1%}, subtype {np.mean(guesses == labels):.1%}"


def store_cues(embedder: Embedder) -> None:
    cues = sorted({cue for subject in starter_subjects().values() for cue in (subject.name, *subject.cues)})
    vectors = np.array([embedder.embed(cue) for cue in cues])
    scale = np.abs(vectors).max() / 127
    np.savez_compressed(
        CUE_VECTORS, cues=np.array(cues), vectors=np.round(vectors / scale).astype(np.int8), scale=scale
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", type=int, help="cross-validate, and write nothing")
    folds = parser.parse_args().folds
    embedder, labelled = load_embedder(), examples()
    kinds = sorted({kind for _, kind in labelled})
    labels = np.array([kinds.index(kind) for _, kind in labelled])
    messages = [read(text) for text, _ in labelled]
    counts = Counter(term for said in messages for term in terms(said))
    # A pair of words seen once is noise, but a word seen once is all that is known of it.
    kept = sorted(term for term, count in counts.items() if count > 1 or " " not in term)
    vocabulary = {term: index for index, term in enumerate(kept)}
    words = np.array([word_features(said, vocabulary) for said in messages])
    layers = {"words": words, "meaning": np.hstack([words, [meaning_features(said, embedder) for said in messages]])}
    if folds:
        for name, features in layers.items():
            print(f"{name}: {cross_validate(features, labels, kinds, folds)}")
        return
    store_cues(embedder)
    trained = {name: fit(features, labels, kinds) for name, features in layers.items()}
    scale = max(np.abs(weights).max() for weights in trained.values()) / 127
    small = {name: np.round(weights / scale).astype(np.int8) for name, weights in trained.items()}
    np.savez_compressed(WEIGHTS, kinds=np.array(kinds), terms=np.array(kept), scale=scale, allow_pickle=False, **small)
    print(f"{len(labelled)} examples, {len(kinds)} kinds, {len(kept)} terms: {WEIGHTS.stat().st_size // 1024} KB")


if __name__ == "__main__":
    main()
