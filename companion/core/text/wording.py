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
from companion.core.text.plain import fold, sentences

_WORDS = read_toml("replies/words.toml")
_TERMS: dict[str, str] = read_toml("replies/terms.toml")
_CONTRACTIONS: dict[str, str] = _WORDS["contractions"]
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
    if word in _CONTRACTIONS:
        return _CONTRACTIONS[word]
    for ending, full in _WORDS["endings"].items():
        if word.endswith(ending):
            return f"{word.removesuffix(ending)} {full}"
    return word


def stems(plain: str) -> frozenset[str]:
    """The words that carry meaning, cut so that "gardens" and "gardening" are one."""
    found = (token.lstrip("@") for token in plain.split())
    return frozenset(_stem(word) for word in found if word[:1].isalnum() and word not in FUNCTION_WORDS)


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    for endings in (("ies", "s"), ("ing", "ed", "er"), ("e", "y")):
        word = next((word[: -len(end)] for end in endings if word.endswith(end) and len(word) > len(end) + 2), word)
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


class Patterns:
    """Regular expressions over the plain form, one a line, matching whole words.

    `<term>` stands for an entry in terms.toml, `~` for up to four words of a clause, and `~~` for up to ten of a
    sentence. Gaps are bounded, so matching time grows with the length of the text and no faster.
    """

    def __init__(self, lines: str) -> None:
        self.lines = [line.strip() for line in lines.splitlines() if line.strip()]

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(f" (?:{'|'.join(map(_expand, self.lines)) or '(?!)'})(?= )")

    def found_in(self, plain: str) -> bool:
        return self._regex.search(plain) is not None

    def matches(self, plain: str) -> Iterator[re.Match[str]]:
        return self._regex.finditer(plain)

    def blank(self, plain: str) -> str:
        """The text with each match hidden, and its marks left in place."""
        return self._regex.sub(lambda match: re.sub(r"[^ #,?]", "_", match.group()), plain)


def _expand(line: str) -> str:
    while "<" in line.replace("(?<", ""):
        line = re.sub(r"<(\w+)>", lambda term: f"({''.join(_TERMS[term[1]].splitlines())})", line)
    line = line.replace("~~ ", "(?:[^ #]+ ){0,10}?").replace("~ ", "(?:[^ #,]+ ){0,4}?")
    return re.sub(r"\((?!\?)", "(?:", line)


def quoted(plain: str) -> str:
    """Part of the plain form, fit to show to a curator."""
    return "“" + " ".join(re.sub(r"[#@?,_]", "", plain).split()[:12]).replace(" 's", "'s") + "”"
