"""Keyword and embedding search over passages held in memory."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import bm25s
import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from caregivers.assistant.library.core.passages import Passage
from caregivers.assistant.library.core.questions import Question, Subject
from caregivers.assistant.library.core.terms import STOP, plain_words, stem
from companion.core.ports import Vector
from companion.core.text.lexicon import lexicon

_LIGHT_SHARE, _SYNONYM_SHARE = 0.4, 0.8
_SHORTEST_SLIP = 6
# A small library cannot show which words are rare, so it is counted as if it were at least this big.
_FEWEST_PASSAGES = 500


class Index:
    """Give each document's passages together and in reading order. Safe to share between threads."""

    def __init__(self, passages: Sequence[Passage], vectors: Sequence[Vector | None] | None = None) -> None:
        self.passages = tuple(passages)
        self._words: set[str] = set()
        self._counts: Counter[str] = Counter()
        self._in_document: dict[str, set[str]] = defaultdict(set)
        corpus = []
        for passage in passages:
            words = plain_words(passage.embedded)
            terms = [stem(word) for word in words if word not in STOP]
            corpus.append(terms or [""])
            self._words.update(words)
            self._counts.update(set(terms))
            self._in_document[passage.document].update(terms)
        self._keywords = bm25s.BM25()
        if corpus:
            self._keywords.index(corpus, show_progress=False)
        self._vectors = _stacked(vectors or ())
        self._embedded = [vector is not None for vector in vectors or ()]

    def search(self, question: Question, meaning: Vector | None, limit: int) -> list[int]:
        """Places in `passages`, best first, with no text twice."""
        scores = np.zeros(len(self.passages), dtype=np.float32)
        for subject in question.subjects:
            own, *others = (self.keyword_scores(wording) for wording in subject.wordings)
            best = np.max([own, *(np.minimum(other * _SYNONYM_SHARE, own.max() or np.inf) for other in others)], axis=0)
            scores += best * (_LIGHT_SHARE if subject.is_light else 1)
        scores /= scores.max() or 1
        if meaning is not None and self._vectors is not None:
            scores += 2 * (self._vectors @ meaning)
        found: dict[str, int] = {}
        for place in np.argsort(-scores, kind="stable"):
            if len(found) == limit or scores[place] <= 0:
                break
            found.setdefault(self.passages[place].text, int(place))
        return list(found.values())

    def vector(self, place: int) -> Vector | None:
        return self._vectors[place] if self._vectors is not None and self._embedded[place] else None

    def neighbour(self, place: int, step: int) -> Passage | None:
        """The passage before or after, if it is under the same heading."""
        if not 0 <= place + step < len(self.passages):
            return None
        this, other = self.passages[place], self.passages[place + step]
        return other if (other.document, other.heading) == (this.document, this.heading) else None

    def rarity(self, subject: Subject) -> float:
        """From 0, for a subject that is in every passage, to 1 for one that is in none."""
        count = max(min(self._counts[term] for term in wording) for wording in subject.wordings)
        total = max(len(self.passages), _FEWEST_PASSAGES)
        return math.log(total / (count + 1)) / math.log(total)

    def mentions(self, subject: Subject, document: str | None = None) -> bool:
        known = self._in_document[document] if document else self._counts
        return any(all(term in known or term in STOP for term in wording) for wording in subject.wordings)

    def respell(self, word: str) -> str:
        """Mends one slip. A changed letter is left alone: dysphagia is not dysphasia."""
        if len(word) < _SHORTEST_SLIP or stem(word) in self._counts or word in lexicon().words:
            return word
        near = process.extract(word, self._words, scorer=OSA.distance, score_cutoff=1)
        slips = (known for known, _, _ in near if len(known) != len(word) or sorted(known) == sorted(word))
        return min((known for known in slips if known[0] == word[0]), default=word)

    def keyword_scores(self, terms: Sequence[str]) -> Vector:
        known = [term for term in terms if term in self._counts]
        scores: Vector = self._keywords.get_scores(known) if known else np.zeros(len(self.passages), dtype=np.float32)
        return scores


def _stacked(vectors: Sequence[Vector | None]) -> Vector | None:
    """A passage that was added without the embedder is given the average meaning, so keywords can still find it."""
    known = [vector for vector in vectors if vector is not None]
    if not known:
        return None
    average = np.mean(known, axis=0) if len(known) < len(vectors) else known[0]
    return np.stack([average if vector is None else vector for vector in vectors])
