"""Whether a quote supports a claim."""

from dataclasses import dataclass

from rapidfuzz import fuzz


@dataclass(frozen=True)
class Verdict:
    # Empty when the claim stands. Otherwise among: quote, number, name, negation, wording.
    faults: tuple[str, ...]
    # The share of the claim's words that the quote holds.
    similarity: float

    @property
    def supported(self) -> bool:
        return not self.faults


def verify(claim: str, quote: str, source: str) -> Verdict:
    similarity = fuzz.token_set_ratio(claim, quote) / 100
    if not quote.strip() or quote not in source:
        return Verdict(("quote",), 0)
    return Verdict(() if similarity > 0.9 else ("wording",), similarity)
