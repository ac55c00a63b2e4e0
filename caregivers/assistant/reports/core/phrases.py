"""The words that reports listen for, and the steps that they can take."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from companion.core.text.language import read_toml
from companion.core.text.plain import fold
from companion.core.text.utterance import phrase

WORDS, KINDS, STEPS, PROMPTS = (
    read_toml(f"data/{name}.toml", beside=__file__) for name in ("words", "kinds", "steps", "prompts")
)


def listed(phrases: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, phrases.split(","))))


@cache
def pattern(phrases: tuple[str, ...]) -> re.Pattern[str]:
    """The longest first. An apostrophe ends a word here, so that "son" is found in "her son's visit"."""
    return phrase(*sorted(phrases, key=len, reverse=True), in_words="")


def holds(text: str, phrases: str | Iterable[str]) -> bool:
    return bool(pattern(listed(phrases) if isinstance(phrases, str) else tuple(phrases)).search(fold(text)))


@dataclass(frozen=True)
class Topic:
    label: str
    asks: tuple[str, ...]
    # In a note or a message.
    signs: tuple[str, ...]
    categories: tuple[str, ...]
    retrievals: tuple[str, ...]


TOPICS = {
    key: Topic(row["label"], *(listed(row.get(part, "")) for part in ("asks", "signs", "categories", "retrievals")))
    for key, row in read_toml("data/topics.toml", beside=__file__).items()
}
# The topic of a step that looks for the request's own words.
SUBJECT = "subject"
