"""What a question asks about, and how far a record bears on it."""

from dataclasses import dataclass

from caregivers.assistant.ask.core.evidence import Evidence
from caregivers.assistant.ask.core.words import WORDS
from companion.core.text.plain import stem, words

_FILLER = frozenset(WORDS["filler"].split())
_KINDS = {word: kind for kind, listed in WORDS["kinds"].items() for word in listed.split()}


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, words(text)))


@dataclass(frozen=True)
class Term:
    stems: frozenset[str]
    categories: frozenset[str] = frozenset()
    emotions: frozenset[str] = frozenset()

    def is_in(self, evidence: Evidence, its_stems: frozenset[str]) -> bool:
        return bool(self.stems & its_stems) or evidence.category in self.categories or evidence.emotion in self.emotions


@dataclass(frozen=True)
class Subject:
    terms: frozenset[Term]
    # Empty unless the question asks for some kinds of record only.
    kinds: frozenset[str]

    def share_in(self, evidence: Evidence) -> float:
        """The share of the question's terms that the record has."""
        if not self.terms:
            return float(not self.kinds or evidence.kind in self.kinds)
        its_stems = stems(evidence.text)
        return sum(term.is_in(evidence, its_stems) for term in self.terms) / len(self.terms)


_TOPICS = {
    asked: Term(
        stems(f"{topic['words']} {topic.get('narrower', '')}"),
        frozenset(topic.get("categories", "").split()),
        frozenset(topic.get("emotions", "").split()),
    )
    for topic in WORDS["topics"].values()
    for asked in stems(topic["words"])
}
_MOOD = _TOPICS["mood"]


def subject_of(question: str) -> Subject:
    """Give it the question without the resident's name or the period."""
    asked = [word for word in words(question) if word not in _FILLER and len(word) > 1]
    terms = {_TOPICS.get(stem(word)) or Term(stems(word)) for word in asked if word not in _KINDS}
    # "Did she feel dizzy?" asks about dizziness, and not about her mood.
    return Subject(frozenset(terms - {_MOOD} or terms), frozenset(_KINDS[word] for word in asked if word in _KINDS))
