"""A short answer that can be said back as it stands: "two sugars", "forty years", "Toby"."""

import re

from companion.core.text.language import read_toml
from companion.core.text.lexicon import lexicon
from companion.core.text.phrasing import GRAMMAR, Clause, clauses, noun_sort
from companion.core.text.utterance import phrase
from companion.core.text.wording import word_list

_DATA = read_toml("intents/company.toml")
_LISTS = {name: frozenset(listed.split()) for name, listed in _DATA["echo"].items()}
_DESCRIBING = GRAMMAR["sensory"] | GRAMMAR["adjectives"] | _LISTS["numbers"] | _LISTS["describing"]
_GIVEN_NAMES = word_list("given_names") | _LISTS["pet_names"]
_LONG_TIME = phrase(*_DATA["long_time"])
_PLAIN = re.compile(r"[A-Za-z ,.!'’-]{2,60}")
_MOST_WORDS = 8


def echo_of(text: str) -> str:
    """Empty unless every word is known to be harmless, and each part is a whole noun phrase."""
    parts = list(clauses(text)) if _PLAIN.fullmatch(text.strip()) and "." not in text.strip(" .") else []
    echoed = [_echo(part) for part in parts if set(part.words) - _LISTS["asides"]]
    whole = ", ".join(echoed)
    return whole if all(echoed) and len(whole.split()) <= _MOST_WORDS else ""


def is_a_long_time(echo: str) -> bool:
    return bool(_LONG_TIME.fullmatch(echo))


def _echo(part: Clause) -> str:
    typed = {word.casefold(): word for word in re.findall("[A-Za-z]+", part.span)}
    said = [word for word in part.words if word not in _LISTS["asides"]]
    if said[-1] in _LISTS["joining"] or said[0] in ("and", "or", "of") or said == ["one"]:
        return ""
    echoed = []
    for before, word in zip(["", *said], said, strict=False):
        ordinary = word in _DESCRIBING or word in GRAMMAR["jobs"] or word in _LISTS["nouns"] or noun_sort(word)[0]
        named = typed.get(word, "").istitle() and word in lexicon().names
        if word in _LISTS["unkind"] or (before in ("a", "an", "the") and word in _LISTS["joining"]):
            return ""
        if word in GRAMMAR["calendar"] or (
            named and (word not in lexicon().words or word in _GIVEN_NAMES or (before and not ordinary))
        ):
            echoed.append(word.title())
        elif ordinary or word in _LISTS["joining"]:
            echoed.append(word)
        else:
            return ""
    return " ".join(echoed)
