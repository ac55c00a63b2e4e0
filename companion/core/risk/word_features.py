"""The words of a passage as features, with the tense and denial that an embedding blurs."""

from itertools import pairwise

from companion.core.risk.harmless import mentions
from companion.core.risk.patterns import spaced

_DENIALS = frozenset({"no", "not", "never", "nothing", "nobody", "without", "nor"})
_SCOPE_ENDS = frozenset({".", ",", "?", "but", "and", "i", "my"})
_SETTINGS = ("distant", "lately", "now", "fiction")
_STEM = 5


def features(passage: str) -> set[str]:
    text = spaced(passage)
    tokens = text.split()
    found = {f"<{setting}>" for setting in _SETTINGS if mentions(setting, text)}
    denied = False
    for token in tokens:
        denied = denied and token not in _SCOPE_ENDS
        found |= {f"not:{token}"} if denied else {token, f"{token[:_STEM]}-"}
        denied = denied or token in _DENIALS
    words = ["^", *(token for token in tokens if token not in ".,?"), "$"]
    return found | {f"{first} {second}" for first, second in pairwise(words)}
