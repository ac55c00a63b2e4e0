"""The English words that Clara knows, and how likely a resident is to mean each."""

import gzip
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from math import log

from companion.core.text.language import DATA, read_toml

_LETTERS = re.compile(r"[a-z]+")
# Capped, or "flor" would become "for". A word that may call for help wins a close contest.
_COMMONEST, _URGENT = 4.5, 5.5


@dataclass(frozen=True)
class Lexicon:
    words: frozenset[str]
    names: frozenset[str]
    # Fixed rewritings: lost apostrophes, shorthand and American spellings.
    meant: dict[str, str]
    # The words that a slip may be repaired to. Higher is likelier.
    weights: dict[str, float]


@cache
def lexicon() -> Lexicon:
    habits = read_toml("spelling/habits.toml")
    words = frozenset(listed("words")) | frozenset(habits["words"].split())
    meant = dict(line.split() for line in listed("american")) | habits["meant"]
    counts = Counter(listed("common"))
    counts.update(word for word in _phrase_words() if word in words)
    weights = {word: min(log(count), _COMMONEST) for word, count in counts.items() if len(word) > 1 or word in "ai"}
    weights |= dict.fromkeys(habits["urgent"].split(), _URGENT)
    return Lexicon(words, frozenset(listed("names")), meant, weights)


def listed(name: str) -> list[str]:
    return gzip.decompress((DATA / "spelling" / f"{name}.txt.gz").read_bytes()).decode().splitlines()


def _phrase_words() -> list[str]:
    """Every word of Clara's own phrases and replies, so that slips lean toward what residents say."""
    files = (path for path in DATA.rglob("*") if path.suffix in (".txt", ".toml"))
    wanted = (path for path in files if path.parent.name != "spelling" and path.stem != "other_languages")
    return [word for path in wanted for word in _LETTERS.findall(path.read_text(encoding="utf-8").lower())]
