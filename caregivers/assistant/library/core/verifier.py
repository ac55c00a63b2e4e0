"""Whether a quote supports a claim.

Shared words cannot tell support from contradiction, so a claim may shorten and reorder its quote but not add to it.
"""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from caregivers.assistant.library.core.negation import DENIALS, cut_from_negation, negations_agree
from caregivers.assistant.library.core.terms import STOP, plain_words, stem, stems
from companion.core.text.language import read_toml
from companion.core.text.plain import fold, sentences

_WORDS = read_toml("data/en/claims.toml", beside=__file__)
_FRAMING, _UNITS = frozenset(stems(_WORDS["framing"])), frozenset(stems(_WORDS["units"]))
_CONDITIONS, _HEDGES, _WEIGHTY = (frozenset(_WORDS[name].split()) for name in ("conditions", "hedges", "weighty"))
_SAME = {term: stems(line)[0] for line in _WORDS["same"] for term in stems(line)}
_NUMBER_OR_WORD = re.compile(r"\d+(?:[.,:/]\d+){0,3}|[^\W\d_]+|%")
_LEAST_SHARED = 0.5


@dataclass(frozen=True)
class Support:
    # Empty when the claim stands. Otherwise among: quote, number, name, negation, condition, wording.
    faults: tuple[str, ...]
    # The share of the claim's words that the quote holds.
    similarity: float

    @property
    def supported(self) -> bool:
        return not self.faults


def verify(claim: str, quote: str, source: str, *, context: str = "") -> Support:
    """`context` holds words that the claim may also use, such as the source's title, date or speaker."""
    if not quote.strip() or quote not in source:
        return Support(("quote",), 0)
    if cut_from_negation(quote, source):
        return Support(("negation",), 0)
    if claim.split() == quote.split():
        return Support((), 1)
    claimed, quoted, given = _terms(claim), set(_terms(quote)), set(_terms(context))
    own = [term for term in claimed if term in quoted or term not in _FRAMING | given]
    similarity = sum(term in quoted for term in own) / (len(own) or 1)
    pairs = [(sentence, _closest(sentence, quote)) for sentence in sentences(claim)]
    allowed = quoted | given | _FRAMING | set(_terms(source))
    checks = {
        "number": _numbers_agree(claim, quote, context),
        "name": _names(claim) <= set(stems(f"{quote} {context}")),
        "negation": all(negations_agree(*pair) for pair in pairs),
        "condition": all(_keeps_conditions(*pair) for pair in pairs),
        "wording": similarity >= _LEAST_SHARED
        and allowed.issuperset(claimed)
        and not any(_changes_words(*pair) for pair in pairs),
    }
    return Support(tuple(name for name, passed in checks.items() if not passed), similarity)


def _terms(text: str) -> list[str]:
    words = (_WORDS["numbers"].get(word, word).split()[0] for word in plain_words(text) if word not in STOP | DENIALS)
    return [_SAME.get(stem(word), stem(word)) for word in words]


def _closest(sentence: str, quote: str) -> str:
    """The sentence of the quote that the claim restates, or the whole quote if it draws on several."""
    terms = set(_terms(sentence)) & set(_terms(quote))
    return next((one for one in sentences(quote) if terms <= set(_terms(one))), quote)


def _amounts(text: str) -> list[tuple[str, tuple[str, ...]]]:
    """Each number with the units that follow it: "two or three times a week" is 2 and 3 of (time, week)."""
    spelt = " ".join(_WORDS["numbers"].get(token, token) for token in _NUMBER_OR_WORD.findall(fold(text)))
    tokens = spelt.replace("%", "percent").replace(",", "").split()
    found = []
    for place, token in enumerate(tokens):
        if token[0].isdigit():
            units = []
            for following in tokens[place + 1 : place + 7]:
                if stem(following) in _UNITS:
                    units.append(stem(following))
                elif following not in ("a", "per", "each", "or", "to") and (units or not following[0].isdigit()):
                    break
            found.append((token, tuple(units)))
    return found


def _numbers_agree(claim: str, quote: str, context: str) -> bool:
    """In the quote's order too, so that two numbers cannot change places."""
    given = _amounts(context)
    remaining = iter(_amounts(quote))
    return all(
        any(number == other and units == theirs[: len(units)] for other, theirs in remaining)
        for number, units in _amounts(claim)
        if (number, units) not in given
    )


def _names(claim: str) -> set[str]:
    inner = (word for sentence in sentences(claim) for word in sentence.split()[1:] if word[0].isupper())
    return {stem(word) for name in inner for word in plain_words(name) if word not in STOP}


def _keeps_conditions(claim: str, quote: str) -> bool:
    ours, theirs = set(plain_words(claim)), set(plain_words(quote))
    return all(ours & kind or not theirs & kind for kind in (_CONDITIONS - {"when"}, _HEDGES)) or (
        bool(ours & _CONDITIONS) and not theirs & _HEDGES
    )


def _changes_words(claim: str, quote: str) -> bool:
    ours, theirs = set(plain_words(claim)), set(plain_words(quote))
    opposites = (pair.split() for pair in _WORDS["opposites"])
    if any({one, other} & (ours - theirs) and {one, other} & (theirs - ours) for one, other in opposites):
        return True
    if (ours - theirs) & (_WEIGHTY - {"on", "up"}):
        return True
    claimed, quoted = _terms(claim), _terms(quote)
    for change, start, end, first, last in SequenceMatcher(None, quoted, claimed, autojunk=False).get_opcodes():
        dropped, added = set(quoted[start:end]) - _FRAMING, set(claimed[first:last]) - _FRAMING
        if change == "replace" and dropped and added:
            return True
    # Words from two sentences may not be joined into a statement that neither makes.
    parts = [set(_terms(sentence)) for sentence in sentences(quote)]
    shared = [term for term in claimed if term in quoted]
    joins = sum(not any({one, other} <= part for part in parts) for one, other in pairwise(shared))
    return joins > len(re.findall(r"[,;:]|\b(?:and|but|or|while|whereas)\b", claim))
