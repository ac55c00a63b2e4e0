"""A reply in one plain form, and the patterns that are matched against it.

The plain form is lower case with contractions spelt out. Each sentence stands between `#` marks, a pause is `,`, a
question ends in `?`, and a name starts with `@`: "I'm sorry, is Tom out?" is " # i am sorry , is @tom out ? # ".
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from companion.core.text.language import read_toml
from companion.core.text.lexicon import listed
from companion.core.text.plain import fold, sentences, stem
from companion.core.text.utterance import phrase, spelt_out

_WORDS = read_toml("replies/words.toml")
_TERMS: dict[str, str] = read_toml("replies/terms.toml")
_DOER = re.compile(r"(?<=\w{3})ers?$")
_TOKEN = re.compile(r"[^\W_]+(?:['’][^\W_]+)*|[,;:—–…]| - |\.\.\.")


def word_list(name: str) -> frozenset[str]:
    return frozenset(_WORDS[name].split())


_NOT_NAMES = word_list("not_names")
FUNCTION_WORDS = word_list("function_words")


@dataclass(frozen=True)
class Wording:
    text: str
    sentences: tuple[str, ...]
    plain: str

    @cached_property
    def plain_sentences(self) -> list[str]:
        return [f" #{part}# " for part in self.plain.split("#")[1:-1]]

    @cached_property
    def words(self) -> list[str]:
        return [token.lstrip("@") for token in self.plain.split() if token not in ("#", ",", "?")]

    @cached_property
    def stems(self) -> frozenset[str]:
        return stems(self.plain)


@lru_cache(maxsize=4096)
def read(text: str, names: frozenset[str] = frozenset()) -> Wording:
    """`names` are known to be names even at the start of a sentence."""
    found = tuple(sentences(text))
    return Wording(text, found, " # " + "".join(f"{_plain(sentence, names)} # " for sentence in found))


def _plain(sentence: str, names: frozenset[str]) -> str:
    tokens: list[str] = []
    for match in _TOKEN.finditer(sentence):
        token = match.group()
        if not token[0].isalnum():
            tokens.append(",")
            continue
        word = token.lower() if token.isascii() else fold(token).replace("#", "")
        bare = word.partition("'")[0]
        opens = not tokens or sentence[: match.start()].endswith(('"', "“", "‘", "'", ": ", ". ", "! ", "? "))
        named = token[0].isupper() and bare not in _NOT_NAMES and bare not in FUNCTION_WORDS
        if named and (not opens or bare in names or bare in _sure_names()):
            word = f"@{word}"
        tokens.append(_spelt_out(word) if "'" in word or word == "cannot" else word)
    return " ".join([*tokens, "?"] if "?" in sentence else tokens)


@cache
def _sure_names() -> frozenset[str]:
    """Names even at the start of a sentence: the common ones, and any that is not also a word."""
    return word_list("given_names") | (frozenset(listed("names")) - frozenset(listed("words")))


def _spelt_out(word: str) -> str:
    """An 's stands as a word of its own, because it may be "is", "has" or a possessive."""
    return re.sub("'s$", " 's", spelt_out(word)).replace("o'clock", "oclock")


def stems(plain: str) -> frozenset[str]:
    """The words that carry meaning, cut so that "gardens", "gardening" and "gardener" are one."""
    found = (token.lstrip("@") for token in plain.split())
    meaningful = (word for word in found if word[:1].isalnum() and word not in FUNCTION_WORDS)
    return frozenset(stem(_DOER.sub("ing", word)) for word in meaningful)


class Patterns:
    """Phrases over the plain form, one a line, with the lists of terms.toml. They are compiled when first used."""

    def __init__(self, lines: str) -> None:
        self._lines = [line.strip() for line in lines.splitlines() if line.strip()]

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return phrase(*self._lines, lists=_TERMS, in_words="'@")

    def found_in(self, plain: str) -> bool:
        return self._regex.search(plain) is not None

    def matches(self, plain: str) -> Iterator[re.Match[str]]:
        return self._regex.finditer(plain)

    def blank(self, plain: str) -> str:
        """The text with each match hidden, and its marks left in place."""
        return self._regex.sub(lambda match: re.sub(r"[^ #,?]", "_", match.group()), plain)


def quoted(plain: str) -> str:
    """Part of the plain form, fit to show to a curator."""
    return "“" + " ".join(re.sub(r"[#@?,_]", "", plain).split()[:12]).replace(" 's", "'s") + "”"
