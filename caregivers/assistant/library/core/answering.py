"""From a question to an extractive answer or a refusal."""

from dataclasses import replace

from caregivers.assistant.library.core import groundedness
from caregivers.assistant.library.core.answers import LONGEST_ANSWER, Answer
from caregivers.assistant.library.core.classifier import classify
from caregivers.assistant.library.core.emergency import emergency_in_progress
from caregivers.assistant.library.core.evidence import gather
from caregivers.assistant.library.core.extract import extract
from caregivers.assistant.library.core.questions import read_question
from caregivers.assistant.library.core.refusal import WORDING, refuse
from caregivers.assistant.library.core.retrieval import Index
from companion.core.ports import Embedder

LONGEST_QUESTION = 1000
_ON_THE_SUBJECT = 0.4
_MOST_EVIDENCE = 6


class BadQuestion(ValueError):
    """The message can be shown to the asker."""


def find_answer(
    question: str,
    index: Index,
    embedder: Embedder | None = None,
    *,
    emergency_instruction: str = "",
) -> Answer:
    if not question.strip():
        raise BadQuestion("Type a question.")
    if len(question) > LONGEST_QUESTION:
        raise BadQuestion(f"A question can have at most {LONGEST_QUESTION:,} characters.")
    emergency = (emergency_instruction or WORDING["emergency"]) if emergency_in_progress(question) else ""
    room = max(LONGEST_ANSWER - len(emergency.split()), LONGEST_ANSWER // 2)
    return replace(_answer(question, index, embedder, room), emergency=emergency)


def _answer(question: str, index: Index, embedder: Embedder | None, room: int) -> Answer:
    kind = classify(question, embedder)
    if kind.intent == "personal_health":
        return refuse(question, kind, "diagnosis_or_dose" if kind.about_another else "own_health")
    if kind.intent == "conversational":
        return refuse(question, kind, "conversational")
    if not index.passages:
        return refuse(question, kind, "empty_library")
    asked = read_question(question, index.respell)
    found = gather(asked, index, embedder) if asked.subjects else []
    if not found:
        return refuse(question, kind, "low_relevance")
    best = found[0]
    if best.strength <= 0:
        near = best.signals["cover"] >= _ON_THE_SUBJECT
        reason = "insufficient_evidence" if near else "low_relevance"
        refusal = refuse(question, kind, reason, missing=best.missing, nearest=best.passage.title if near else "")
        return replace(refusal, groundedness=groundedness.score((), best.relevance))
    heading = best.passage.heading or best.passage.title
    claims = extract(found, index, room - len(heading.split()))
    scored = groundedness.score(claims, best.relevance)
    if not groundedness.passes(scored):
        return replace(refuse(question, kind, "unverified"), groundedness=scored)
    quoted = [cited.passage for claim in claims for cited in claim.citations]
    evidence = tuple(dict.fromkeys([*quoted, *(other.passage for other in found if other.strength > 0)]))
    return Answer(question, kind, claims, scored, heading=heading, evidence=evidence[:_MOST_EVIDENCE])
