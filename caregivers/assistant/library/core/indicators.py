"""The phrase patterns in queries.toml, and the form of a question that they are matched against."""

import re
from functools import cache
from itertools import pairwise

from caregivers.assistant.library.core.terms import STOP, plain_words
from companion.core.text.language import read_toml
from companion.core.text.lexicon import lexicon
from companion.core.text.utterance import phrase

PHRASES = read_toml("data/en/queries.toml", beside=__file__)
_TOKEN = re.compile(r"[^\W_]+(?:['’][^\W_]+)?|[.!?\n]|[,;:]")
_NAMES = PHRASES["names"]
_NAME = "somename"


@cache
def _compiled(name: str) -> tuple[re.Pattern[str], ...]:
    return tuple(phrase(pattern, lists=PHRASES["lists"]) for pattern in PHRASES.get(name) or [f"<{name}>"])


def matches(name: str, text: str) -> list[re.Match[str]]:
    """`name` is a set of patterns or a list of words."""
    return [found for pattern in _compiled(name) for found in pattern.finditer(text)]


def indicators(name: str, text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(found[0].strip(" ,.").replace(_NAME, "(name)") for found in matches(name, text)))


def simplified(question: str) -> str:
    tokens: list[str] = []
    titled = False
    for typed, following in pairwise([*_TOKEN.findall(question), ""]):
        word = "".join(plain_words(typed))
        if not word:
            tokens += [] if titled else ["," if typed in ",;:" else "."]
        elif titled or word in _NAMES["titles"] or _is_name(typed, word, tokens[-1] if tokens else ".", following):
            titled = word in _NAMES["titles"]
            tokens += [] if tokens[-1:] == [_NAME] else [_NAME]
        else:
            tokens.append(word)
    return " ".join([*tokens, "."]).replace(" . .", " .")


def _is_name(typed: str, word: str, before: str, after: str) -> bool:
    bare = re.split("['’]", typed.lower())[0]
    if word in STOP or len(bare) < 3 or before in _NAMES["not_after"] or after.lower() in _NAMES["not_before"]:
        return False
    known = bare in lexicon().names or (before in _NAMES["after"] and typed.istitle())
    capital = typed[0].isupper() and not typed.isupper() and before != "."
    ordinary = bare in lexicon().words
    rare = not ordinary and not bare.endswith("ing")
    named = (known or rare) if capital else (known and rare)
    return named and word not in _NAMES["never"] and not matches("clinical", word)
