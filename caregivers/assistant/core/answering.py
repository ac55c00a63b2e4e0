"""From a question to an extractive answer or a refusal."""

from dataclasses import replace

from caregivers.assistant.core import groundedness
from caregivers.assistant.core.answers import Answer, Citation, Claim
from caregivers.assistant.core.classifier import classify
from caregivers.assistant.core.emergency import emergency_in_progress
from caregivers.assistant.core.refusal import WORDING, refuse
from caregivers.assistant.core.retrieval import Index, Reranker
from companion.core.ports import Embedder
from companion.core.text import words

LONGEST_QUESTION = 1000


class BadQuestion(ValueError):
    """The message can be shown to the asker."""


def find_answer(
    question: str,
    index: Index,
    embedder: Embedder | None = None,
    reranker: Reranker | None = None,
    *,
    emergency_instruction: str = "",
) -> Answer:
    if not question.strip():
        raise BadQuestion("Type a question.")
    if len(question) > LONGEST_QUESTION:
        raise BadQuestion(f"A question can have at most {LONGEST_QUESTION:,} characters.")
    answer = _answer(question, index, embedder, reranker)
    if emergency_in_progress(question):
        return replace(answer, emergency=emergency_instruction or WORDING["emergency"])
    return answer


def _answer(question: str, index: Index, embedder: Embedder | None, reranker: Reranker | None) -> Answer:
    kind = classify(question)
    if kind.intent in ("personal_health", "conversational"):
        return refuse(question, kind, "own_health" if kind.intent == "personal_health" else "conversational")
    if not index.passages:
        return refuse(question, kind, "empty_library")
    best = index.search(question)
    if not {word for word in words(question) if len(word) > 6} <= set(words(best.embedded)):
        return refuse(question, kind, "low_relevance")
    claims = (Claim(best.text, (Citation(best, 0, len(best.text)),)),)
    return Answer(question, kind, claims, groundedness.score(claims, 0.5), heading=best.heading, evidence=(best,))
