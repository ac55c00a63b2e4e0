"""The second opinion's trained weights. They are apart from the risk screen's, so that each can be tuned alone."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from companion.core.ports import Embedder, Vector
from companion.core.risk.network import Weights, forward
from companion.core.risk.word_features import features

_WORDING_SHARE = 0.35


@dataclass(frozen=True)
class Reader:
    networks: tuple[Weights, ...]
    vocabulary: dict[str, int]
    # A row for each feature in the vocabulary, then a row of biases.
    wording: Vector

    def logits(self, said: list[str], embedder: Embedder) -> Vector:
        states = [embedder.token_states(sentence) for sentence in said]
        by_meaning = np.mean([forward(network, states).logits for network in self.networks], axis=0)
        by_wording = np.stack([self.wording[self._rows(sentence)].sum(axis=0) for sentence in said])
        blended: Vector = (1 - _WORDING_SHARE) * by_meaning + _WORDING_SHARE * by_wording
        return blended

    def _rows(self, sentence: str) -> list[int]:
        return [*sorted(self.vocabulary[each] for each in features(sentence) if each in self.vocabulary), -1]

    def save(self, path: Path) -> None:
        layers = {name: np.stack([network[name] for network in self.networks]) for name in self.networks[0]}
        halved = {name: array.astype(np.float16) for name, array in (layers | {"wording": self.wording}).items()}
        np.savez_compressed(path, allow_pickle=False, vocabulary=np.array(list(self.vocabulary)), **halved)


@cache
def trained(path: Path) -> Reader:
    with np.load(path, allow_pickle=False) as stored:
        vocabulary = {feature: row for row, feature in enumerate(stored["vocabulary"].tolist())}
        layers = {name: stored[name].astype(np.float32) for name in stored.files if name != "vocabulary"}
    wording = layers.pop("wording")
    networks = tuple({name: array[at] for name, array in layers.items()} for at in range(len(layers["out"])))
    return Reader(networks, vocabulary, wording)
