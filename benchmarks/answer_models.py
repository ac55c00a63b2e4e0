"""The embedder with a lasting cache, for a quick second run, and with none, for timing."""

import shelve

from benchmarks.model import FOLDER
from companion.core.ports import Embedder, Vector
from companion.providers.embeddings import MiniLM


class Forgetting(MiniLM):
    """Works out every vector afresh, so that copies of a passage cost as much as different passages."""

    def __init__(self) -> None:
        super().__init__(FOLDER)

    def embed(self, text: str) -> Vector:
        return self.embed_once(text)


class Remembering:
    """The embedder, with its results kept on a shelf."""

    def __init__(self, embedder: Embedder, shelf: shelve.Shelf) -> None:
        self._embedder, self._shelf = embedder, shelf

    def embed(self, text: str) -> Vector:
        if text not in self._shelf:
            self._shelf[text] = self._embedder.embed(text)
        return self._shelf[text]

    def embed_once(self, text: str) -> Vector:
        return self.embed(text)
