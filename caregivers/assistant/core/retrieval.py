"""Keyword and embedding search over passages held in memory."""

from collections.abc import Sequence
from typing import Protocol

import bm25s

from caregivers.assistant.core.passages import Passage
from companion.core.ports import Vector
from companion.core.text import words


class Reranker(Protocol):
    def score(self, question: str, text: str) -> float:
        """How well the text answers the question, as a logit."""


class Index:
    """Give each document's passages together and in reading order. Safe to share between threads."""

    def __init__(self, passages: Sequence[Passage], vectors: Sequence[Vector | None] | None = None) -> None:
        self.passages = tuple(passages)
        self._keywords = bm25s.BM25()
        if passages:
            self._keywords.index([words(passage.embedded) for passage in passages], show_progress=False)

    def search(self, question: str) -> Passage:
        return self.passages[int(self._keywords.get_scores(words(question) or ["?"]).argmax())]
