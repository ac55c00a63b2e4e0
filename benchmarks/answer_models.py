"""The assistant's local models for benchmarks and tests, and a cache that makes a second run quick."""

import shelve

import numpy as np

from benchmarks.model import FOLDER
from caregivers.assistant.core.retrieval import Reranker
from caregivers.assistant.providers import reranker
from companion.core.ports import Embedder, Vector
from companion.providers.embeddings import MiniLM

RERANKER_FOLDER = FOLDER.with_name("ms-marco-MiniLM-L6-v2")


def load_reranker() -> reranker.CrossEncoder:
    if not reranker.is_installed(RERANKER_FOLDER):
        reranker.install(RERANKER_FOLDER)
    return reranker.CrossEncoder(RERANKER_FOLDER)


class Forgetting(MiniLM):
    """Works out every vector afresh, so that copies of a passage cost as much as different passages."""

    def __init__(self) -> None:
        super().__init__(FOLDER)

    def embed(self, text: str) -> Vector:
        mean = self.run(text).mean(axis=0)
        return mean / np.linalg.norm(mean)


class Remembering:
    """Both models, with their results kept on a shelf."""

    def __init__(self, embedder: Embedder, ranker: Reranker, shelf: shelve.Shelf) -> None:
        self._embedder, self._ranker, self._shelf = embedder, ranker, shelf

    def embed(self, text: str) -> Vector:
        if text not in self._shelf:
            self._shelf[text] = self._embedder.embed(text)
        return self._shelf[text]

    def token_states(self, text: str) -> Vector:
        return self._embedder.token_states(text)

    def score(self, question: str, text: str) -> float:
        key = f"{question}\0{text}"
        if key not in self._shelf:
            self._shelf[key] = self._ranker.score(question, text)
        return self._shelf[key]
