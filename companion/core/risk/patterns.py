"""The form in which rules read a message, and the patterns that they are written in."""

import re
from functools import cache

from companion.core.text.language import read_toml

_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)*|[.!?;]+|[,:()–—]| - ")
_TERM = re.compile(r"<([a-z_]+)>")
_GAP = r" (?:(?!(?:no|not|never) )[\w']+ ){0,3}"
_WHOLE = {"can't": "cannot", "won't": "will not", "shan't": "shall not", "ain't": "am not", "let's": "let us"}
_ENDINGS = {"n't": "not", "'m": "am", "'ve": "have", "'ll": "will", "'re": "are", "'d": "would", "'s": "'s"}
_PRONOUNS = frozenset({"it", "he", "she", "there", "that", "what", "where", "who", "here", "how", "everything"})


def spaced(folded: str) -> str:
    """Words and stops with one space on each side, and contractions opened out."""
    tokens = " ".join(map(_opened, _TOKEN.findall(folded)))
    return f" {tokens} ".replace(" can not ", " cannot ")


def _opened(token: str) -> str:
    if not token[0].isalnum():
        return "?" if "?" in token else "." if token[0] in ".!;" else ","
    if "'" not in token:
        return token
    if token in _WHOLE:
        return _WHOLE[token]
    for ending, word in _ENDINGS.items():
        if token.endswith(ending):
            stem = token.removesuffix(ending)
            return f"{stem} {'is' if ending == word and stem in _PRONOUNS else word}"
    return token


def whole_words(pattern: str, then: str = "") -> re.Pattern[str]:
    """Compiled for `spaced` text. A match begins with the space before its first word."""
    # A pattern that ends by looking ahead has already taken the space after its last word.
    return re.compile(f" (?:{_expanded(pattern)})(?:(?<= )|(?= )){then}".replace(" ~ ", _GAP))


def _expanded(pattern: str) -> str:
    return _TERM.sub(lambda term: _expanded(_terms()[term[1]]), pattern)


@cache
def _terms() -> dict[str, str]:
    return read_toml("risk/terms.toml")
