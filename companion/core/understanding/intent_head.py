"""A small trained layer that says what kind of message this is. `python -m benchmarks.train_intents` makes it."""

from collections.abc import Mapping
from functools import cache
from itertools import pairwise

import numpy as np

from companion.core.ports import Embedder, Vector
from companion.core.subtypes import Subtype
from companion.core.text.language import DATA, read_lines
from companion.core.text.utterance import Utterance, phrase
from companion.core.vocabulary import Intent

WEIGHTS = DATA / "intents" / "head.npz"
Kind = tuple[Intent, Subtype]
# Meaning counts for more than the words, which a few examples teach too well.
_MEANING_WEIGHT = 1.6
_LISTS = {name: phrase(f"<{name}>") for name in ("relative", "pet", "belonging", "story")}


def examples() -> list[tuple[str, Kind]]:
    """The training messages: a file for each intent, with a [heading] for each subtype."""
    found: list[tuple[str, Kind]] = []
    # Asking for a memory is heard by its phrases alone.
    for intent in (intent for intent in Intent if intent is not Intent.MEMORY_RECALL):
        subtype = Subtype.NONE
        for line in read_lines(DATA / "intents" / "examples" / f"{intent}.txt"):
            if line.startswith("["):
                subtype = Subtype(line.strip("[]"))
            else:
                found.append((line, (intent, subtype)))
    return found


def terms(said: Utterance) -> set[str]:
    """Words, their stems, and pairs of words in which any relative, pet or belonging counts as the same."""
    general = said.point
    for name, pattern in _LISTS.items():
        general = pattern.sub(name.upper(), general)
    single = {*said.point.split(), *general.split()}
    pairs = {f"{first} {second}" for first, second in pairwise(["^", *general.split(), "$"])}
    return single | pairs | {f"{word[:4]}-" for word in single if len(word) >= 4}


def word_features(said: Utterance, vocabulary: Mapping[str, int]) -> Vector:
    found = terms(said)
    features = np.zeros(len(vocabulary), dtype=np.float32)
    features[[vocabulary[term] for term in found if term in vocabulary]] = len(found) ** -0.5
    return features


def meaning_features(said: Utterance, embedder: Embedder) -> Vector:
    return embedder.embed(said.text) * np.float32(_MEANING_WEIGHT)


def likelihoods(said: Utterance, embedder: Embedder | None) -> dict[Kind, float]:
    """How likely each kind is. With no embedding model, a second layer judges by the words alone."""
    kinds, vocabulary, weights = _load()
    features = word_features(said, vocabulary)
    if embedder:
        features = np.concatenate([features, meaning_features(said, embedder)])
    layer = weights["meaning" if embedder else "words"]
    scores = features @ layer[:-1] + layer[-1]
    odds = np.exp(scores - scores.max())
    return dict(zip(kinds, (odds / odds.sum()).tolist(), strict=True))


@cache
def _load() -> tuple[list[Kind], dict[str, int], dict[str, Vector]]:
    with np.load(WEIGHTS, allow_pickle=False) as stored:
        kinds = [(Intent(intent), Subtype(subtype)) for intent, subtype in stored["kinds"].tolist()]
        vocabulary = {term: index for index, term in enumerate(stored["terms"].tolist())}
        scale = np.float32(stored["scale"])
        return kinds, vocabulary, {name: stored[name].astype(np.float32) * scale for name in ("meaning", "words")}
