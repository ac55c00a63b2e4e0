"""Keeping the bank off the topics that staff have listed for a resident."""

from collections.abc import Sequence

from companion.core.bank import Entry
from companion.core.ports import Embedder
from companion.core.understanding.subjects import starter_subjects, stems

# Wrongly passing over an entry costs little, so these are low.
_NEAR_SUBJECT, _NEAR_TEXT = 0.55, 0.36
_FILLER = set(
    stems(
        "a an the of to in on at or and about any anything with for her his their my do not don't never talk talking"
        " mention ask avoid late being that this is it was"
    ).split()
)


class Avoided:
    def __init__(self, topics: Sequence[str], embedder: Embedder | None) -> None:
        self._embedder = embedder
        self._topics = [topic for topic in topics if topic.strip()]
        self._words = {word for topic in self._topics for word in stems(topic).split()} - _FILLER
        self._subjects = [
            subject
            for subject in starter_subjects().values()
            if subject.cues
            and any(
                subject.closeness(topic, None) or self._near(topic, subject.name, _NEAR_SUBJECT)
                for topic in self._topics
            )
        ]

    def touches(self, entry: Entry, text: str) -> bool:
        """By a word, by belonging to the same subject, or by meaning."""
        if self._words & set(stems(f"{entry.theme} {text}").split()):
            return True
        if any(subject.name == entry.theme or subject.is_named_in(text) for subject in self._subjects):
            return True
        return any(self._near(topic, text, _NEAR_TEXT) for topic in self._topics)

    def _near(self, topic: str, text: str, threshold: float) -> bool:
        return bool(self._embedder and self._embedder.embed(topic) @ self._embedder.embed(text) >= threshold)
