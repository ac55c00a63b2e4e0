"""Keeping the bank off the topics that staff have listed for a resident."""

from collections.abc import Sequence
from functools import lru_cache

from companion.core.entry import Entry
from companion.core.ports import Embedder
from companion.core.understanding.subjects import Subject, starter_subjects, stems

# How close in meaning a subject, or an entry's text, must be to an avoided topic to be left out. These are low,
# because leaving out a harmless entry costs little.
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
        self._subjects = [subject for topic in self._topics for subject in _subjects_near(topic, embedder)]

    def touches(self, entry: Entry, text: str) -> bool:
        """Whether the entry shares a word or a subject with an avoided topic, or is close to one in meaning."""
        if self._words & set(stems(f"{entry.theme} {text}").split()):
            return True
        if any(subject.name == entry.theme or subject.is_named_in(text) for subject in self._subjects):
            return True
        # The unfilled text is compared where it can be, because its embedding is cached and a name adds no meaning.
        meant = text if entry.borrows_its_subject else entry.text
        return any(_near(topic, meant, _NEAR_TEXT, self._embedder) for topic in self._topics)


@lru_cache(maxsize=4096)
def _subjects_near(topic: str, embedder: Embedder | None) -> tuple[Subject, ...]:
    return tuple(
        subject
        for subject in starter_subjects().values()
        if subject.cues and (subject.is_named_in(topic) or _near(topic, subject.name, _NEAR_SUBJECT, embedder))
    )


def _near(topic: str, text: str, threshold: float, embedder: Embedder | None) -> bool:
    return bool(embedder and embedder.embed(topic) @ embedder.embed(text) >= threshold)
