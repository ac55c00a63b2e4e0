"""Whether two sentences deny the same things."""

import re

from caregivers.assistant.library.core.terms import STOP, plain_words, stem
from companion.core.text.language import read_toml
from companion.core.text.utterance import NEGATORS

_WORDS = read_toml("data/en/claims.toml", beside=__file__)
DENIALS = NEGATORS.union(_WORDS["also_deny"].split())
_CLAUSE_BREAK = re.compile(_WORDS["clause_break"], re.IGNORECASE)
_LAST_CLAUSE = re.compile(r"[^.,;:!?\n]{0,80}\Z")


def denies(text: str) -> bool:
    return not DENIALS.isdisjoint(plain_words(text))


def cut_from_negation(quote: str, source: str) -> bool:
    """True of "leave her alone" in "Never leave her alone"."""
    before = source[: source.index(quote)][-80:]
    clause = _LAST_CLAUSE.search(before)
    return bool(clause and DENIALS.intersection(plain_words(clause[0])[-2:]))


def negations_agree(claim: str, quote: str) -> bool:
    quoted = [word for clause in _clauses(quote) for word in clause]
    denied = {term for term, negated in quoted if negated}
    affirmed = {term for term, negated in quoted if not negated}
    for clause in _clauses(claim):
        ours = [term for term, negated in clause if negated]
        shared = [term for term in ours if term in denied | affirmed]
        if ours and (shared[0] not in denied if shared else not denied):
            return False
        if not ours and any(term in denied - affirmed for term, _ in clause):
            return False
    return denies(claim) <= denies(quote) and _heads(quote).isdisjoint(_only_affirmed(claim))


def _clauses(text: str) -> list[list[tuple[str, bool]]]:
    """Each word's stem, and whether an odd number of negations comes before it in its clause."""
    clauses = []
    for part in _CLAUSE_BREAK.split(text):
        clause, negated = [], False
        for word in plain_words(part):
            if word in DENIALS:
                negated = negated != (word != "nor")
            elif word not in STOP:
                clause.append((stem(word), negated))
        clauses.append(clause)
    return clauses


def _heads(text: str) -> set[str]:
    """The first word after each negation, unless it is also affirmed."""
    clauses = _clauses(text)
    heads = {next((term for term, negated in clause if negated), "") for clause in clauses}
    return heads - {term for clause in clauses for term, negated in clause if not negated}


def _only_affirmed(text: str) -> set[str]:
    words = [word for clause in _clauses(text) for word in clause]
    return {term for term, _ in words} - {term for term, negated in words if negated}
