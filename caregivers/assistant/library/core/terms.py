"""Words reduced to the form in which they are searched and compared."""

import re
from functools import lru_cache

from companion.core.text import plain
from companion.core.text.language import read_toml

VOCABULARY = read_toml("data/en/vocabulary.toml", beside=__file__)
STOP = frozenset(VOCABULARY["stop"].split())
_WORD = re.compile(r"[^\W_]+")
_DECADE = re.compile(r"(?<=\d\d)s\b")
_APOSTROPHE = re.compile("['’‘ʼ]")


def plain_words(text: str) -> list[str]:
    """Without apostrophes, which documents and carers both leave out."""
    bare = _DECADE.sub("", _APOSTROPHE.sub("", text))
    return _WORD.findall(bare.lower() if bare.isascii() else plain.fold(bare))


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """The same for a British spelling and an American one."""
    for british, american in VOCABULARY["endings"].items():
        if word.endswith(british) and len(word) > len(british) + 2:
            word = word.removesuffix(british) + american
    return plain.stem(word)


def stems(text: str) -> list[str]:
    return [stem(word) for word in plain_words(text)]


def keywords(text: str) -> list[str]:
    return [stem(word) for word in plain_words(text) if word not in STOP]
