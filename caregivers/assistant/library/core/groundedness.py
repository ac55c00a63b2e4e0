"""The four-factor score, and the gate that every answer passes."""

from collections.abc import Sequence

from caregivers.assistant.library.core.answers import GATE, Claim, Groundedness
from caregivers.assistant.library.core.verifier import verify

COVERAGE, RELEVANCE, ACCURACY, VERIFICATION = 0.30, 0.25, 0.25, 0.20


def score(claims: Sequence[Claim], relevance: float) -> Groundedness:
    verdicts = [
        verify(claim.text, cited.quote, cited.passage.text, context=f"{cited.passage.title}. {cited.passage.heading}")
        for claim in claims
        for cited in claim.citations
    ]
    coverage = _mean([bool(claim.citations) for claim in claims])
    accuracy = _mean([verdict.supported for verdict in verdicts])
    verification = _mean([verdict.similarity for verdict in verdicts])
    total = COVERAGE * coverage + RELEVANCE * relevance + ACCURACY * accuracy + VERIFICATION * verification
    return Groundedness(total, coverage, relevance, accuracy, verification)


def passes(groundedness: Groundedness) -> bool:
    """The weights alone would pass an answer with half its claims uncited, so every claim must stand as well."""
    return groundedness.score >= GATE and groundedness.coverage == groundedness.accuracy == 1


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values) if values else 0.0
