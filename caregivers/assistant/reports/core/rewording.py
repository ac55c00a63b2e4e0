"""A model's sentences are kept only if they say what the cited facts say, no more and no less."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from caregivers.assistant.library.core.verifier import verify
from caregivers.assistant.reports.core.artifacts import Claim
from caregivers.assistant.reports.core.judge import own_words
from caregivers.assistant.reports.core.phrases import WORDS, holds
from companion.core.text.plain import storable

_QUOTATION = re.compile(r"“[^“”]*”")
_FIGURE = re.compile(r"\d[\d:,]*\d|\d")
_SPEECH = "said, says, told, asked, saying"


@dataclass(frozen=True)
class Sentence:
    text: str
    facts: list[str]


def group_of(fact: Claim) -> str:
    return "findings" if fact.lead else fact.heading


def verified(sentences: Sequence[Sentence], facts: Sequence[Claim]) -> list[Claim] | None:
    by_key = {fact.key: fact for fact in facts}
    if sorted(key for sentence in sentences for key in sentence.facts) != sorted(by_key):
        return None
    claims = []
    for sentence in sentences:
        behind = [by_key[key] for key in sentence.facts]
        if len(set(map(group_of, behind))) != 1:
            return None
        evidence = tuple(dict.fromkeys(cited for fact in behind for cited in fact.evidence))
        spare, text = min(fact.spare for fact in behind), storable(sentence.text).strip()
        claim = replace(behind[0], text=text, evidence=evidence, spare=spare, by_model=True)
        if not _faithful(claim, behind):
            return None
        claims.append(claim)
    return claims


def _faithful(claim: Claim, facts: Sequence[Claim]) -> bool:
    known, mine, theirs = " ".join(fact.text for fact in facts), own_words(claim), " ".join(map(own_words, facts))
    if claim.text == known:
        return True
    return (
        len(claim.text) <= 1.3 * len(known) + 20
        and _QUOTATION.findall(claim.text) == _QUOTATION.findall(known)
        # In order, so that "3 of 40" cannot become "40 of 3".
        and _FIGURE.findall(mine) == _FIGURE.findall(theirs)
        and holds(mine, _SPEECH) == holds(theirs, _SPEECH)
        and not holds(mine, WORDS["judge"]["clinical"])
        and verify(claim.text, known, known).supported
    )
