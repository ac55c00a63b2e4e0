"""Reading what a person meant to type."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from rapidfuzz.distance import OSA

from companion.core.text.lexicon import lexicon
from companion.core.text.plain import fold

LONGEST_WORD = 24
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_STRETCH = re.compile(r"([a-z])\1{2,}")
_DOUBLE = re.compile(r"([a-z])\1+")
_KEY_PLACES = {
    key: (row, column + row / 2)
    for row, keys in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for column, key in enumerate(keys)
}
_SOUNDS = (("ph", "f"), ("ck", "k"), ("ght", "t"), ("wh", "w"), ("kn", "n"), ("ce", "se"), ("ci", "si"), ("c", "k"))
_VOWELS = re.compile(r"(?<=.)[aeiouy]")
# What each kind of slip costs, against the logarithm of how often a word is used.
_LIKELY, _ORDINARY, _UNLIKELY, _DOUBLE_SLIP = 0.0, 1.5, 5.0, 6.0


def normalise(text: str) -> str:
    """Folded text with apostrophes restored, British spellings and slips repaired. Real words are left alone."""
    return _WORD.sub(lambda found: _repair(found[0]), fold(text))


def is_readable(text: str) -> bool:
    """False for a message that is empty, only emoji, garbled or not in English."""
    typed = _WORD.findall(fold(text))
    lettered = [word for word in typed if not word[0].isdigit()]
    if not lettered:
        return bool(typed)
    # Slips count for less, as many a foreign word is one letter from an English one.
    credit = sum(_credit(word) * min(len(word), 6) for word in lettered)
    return credit >= 0.6 * sum(min(len(word), 6) for word in lettered)


def _credit(word: str) -> float:
    known = lexicon()
    stem = word.partition("'")[0]
    if word in known.meant or stem in known.weights or word.endswith("n't"):
        return 1.0
    if stem in known.words and len(stem) > 3:
        return 1.0
    if stem in known.words or stem in known.names:
        return 0.6
    repaired = _repair(word)
    if repaired == word:
        return 0.0
    return 0.7 if " " in repaired or _cost(_DOUBLE.sub(r"\1", word), _DOUBLE.sub(r"\1", repaired)) <= _ORDINARY else 0.3


@lru_cache(maxsize=16384)
def _repair(word: str) -> str:
    known = lexicon()
    if word in known.meant:
        return known.meant[word]
    if word in known.words or word in known.names or not (word.isascii() and word.isalpha()):
        return word
    if _STRETCH.search(word):
        spellings = (_STRETCH.sub(r"\1", word), _STRETCH.sub(r"\1\1", word))
        shortened = max(spellings, key=lambda spelling: known.weights.get(spelling, -1.0))
        return _repair(shortened) if len(shortened) > 1 else word
    if not 3 <= len(word) <= LONGEST_WORD:
        return word
    scored = [(known.weights[meant] - _cost(word, meant), meant) for meant in _near(word)] + _splits(word)
    score, best = max(scored, default=(0.0, word))
    return known.meant.get(best, best) if score > -2.0 else word


def _near(word: str) -> set[str]:
    by_letters, by_sound = _index()
    close = {meant for key in _shortenings(word) for meant in by_letters.get(key, ())}
    found = {meant for meant in close if OSA.distance(word, meant) <= (2 if len(word) > 6 else 1)}
    if len(word) > 4:
        reach = 3 if len(word) > 6 else 2
        found |= {meant for meant in by_sound.get(_sound(word), ()) if OSA.distance(word, meant) <= reach}
    return found


def _splits(word: str) -> list[tuple[float, str]]:
    """Readings as two everyday words with the space missed."""
    known = lexicon()
    found = []
    for cut in range(1, len(word) - 1):
        halves = (word[:cut], word[cut:])
        weight = min(4.0 if "'" in known.meant.get(half, "") else known.weights.get(half, 0.0) for half in halves)
        if weight >= 2.5 and len(word) > 4:
            found.append((weight - _UNLIKELY, " ".join(known.meant.get(half, half) for half in halves)))
    return found


def _cost(typed: str, meant: str) -> float:
    if typed == meant:
        return _LIKELY
    if OSA.distance(typed, meant) > 1:
        return _UNLIKELY - 1 if _sound(typed) == _sound(meant) else _DOUBLE_SLIP
    if sorted(typed) == sorted(meant) or _DOUBLE.sub(r"\1", typed) == _DOUBLE.sub(r"\1", meant):
        return _LIKELY
    at = next((at for at, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b), min(len(typed), len(meant)))
    if len(typed) < len(meant):
        return _ORDINARY if at else _ORDINARY + 1.5
    if len(typed) > len(meant):
        beside = typed[max(at - 1, 0) : at] + typed[at + 1 : at + 2]
        return _ORDINARY if any(_adjacent(typed[at], key) for key in beside) else _UNLIKELY - 1
    if _adjacent(typed[at], meant[at]) or _sound(typed) == _sound(meant):
        return _ORDINARY
    return _UNLIKELY


def _adjacent(one: str, other: str) -> bool:
    (row, column), (other_row, other_column) = _KEY_PLACES[one], _KEY_PLACES[other]
    return abs(row - other_row) <= 1 and abs(column - other_column) <= 1


def _shortenings(word: str) -> set[str]:
    return {word} | {word[:at] + word[at + 1 :] for at in range(len(word))}


def _sound(word: str) -> str:
    for spelling, sound in _SOUNDS:
        word = word.replace(spelling, sound)
    return _DOUBLE.sub(r"\1", _VOWELS.sub("", word.replace("z", "s")))


@cache
def _index() -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Words by what is left when a letter is dropped, and by sound, so that no repair searches the dictionary."""
    by_letters, by_sound = defaultdict(list), defaultdict(list)
    for word in lexicon().weights:
        by_sound[_sound(word)].append(word)
        for key in _shortenings(word):
            by_letters[key].append(word)
    return by_letters, by_sound
