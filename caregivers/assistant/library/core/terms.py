"""Words reduced to the form in which they are searched and compared."""

import re
from functools import lru_cache

import Stemmer

from companion.core.text.language import read_toml
from companion.core.text.plain import fold

VOCABULARY = read_toml("data/en/vocabulary.toml", beside=__file__)
STOP = frozenset(VOCABULARY["stop"].split())
_WORD = re.compile(r"[^\W_]+")
_DECADE = re.compile(r"(?<=\d\d)s\b")
_APOSTROPHE = re.compile("['’‘ʼ]")


def plain_words(text: str) -> list[str]:
    """Without apostrophes, which documents and carers both leave out."""
    bare = _DECADE.sub("", _APOSTROPHE.sub("", text))
    return _WORD.findall(bare.lower() if bare.isascii() else fold(bare))


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    for british, american in VOCABULARY["endings"].items():
        if word.endswith(british) and len(word) > len(british) + 2:
            word = word.removesuffix(british) + american
    # A stemmer cannot be shared between threads.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


def stems(text: str) -> list[str]:
    return [stem(word) for word in plain_words(text)]


def keywords(text: str) -> list[str]:
    return [stem(word) for word in plain_words(text) if word not in STOP]
