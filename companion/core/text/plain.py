"""Reading text the same way everywhere."""

import re
import unicodedata
from functools import lru_cache

import charset_normalizer
import sentencex
import Stemmer

_APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ`´′", "'"))
# Few keyboards have these letters, and they have no accent to strip.
_STROKED = str.maketrans("łøđ", "lod")
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")


def text_from_bytes(content: bytes) -> str | None:
    """None unless it is UTF-8, UTF-16 or UTF-32 with its mark, or Windows-1252.

    With no sample to score, the first of those that decodes the whole is taken. Scores misjudge short text: they
    read "37°C" in UTF-8 as Windows-1252, and "£5" in Windows-1252 as no text at all.
    """
    encodings = ["utf_8", "utf_16", "utf_32", "cp1252"]
    match = charset_normalizer.from_bytes(
        content, cp_isolation=encodings, steps=1, chunk_size=0, preemptive_behaviour=False
    ).best()
    return None if match is None else str(match)


def fold(text: str) -> str:
    """Lower case with plain apostrophes and single spaces, and no accents or invisible marks."""
    if text.isascii():
        return " ".join(text.replace("`", "'").lower().split())
    decomposed = unicodedata.normalize("NFKD", text.translate(_APOSTROPHES)).casefold()
    visible = "".join(letter for letter in decomposed if unicodedata.category(letter) not in ("Mn", "Cf"))
    return " ".join(visible.split())


def fold_name(name: str) -> str:
    """A name as it is typed on an English keyboard, so that "Stanislaw" finds Stanisław."""
    return fold(name).translate(_STROKED)


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """A folded word cut so that "gardens" and "gardening" are one."""
    # A stemmer cannot be shared between threads.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


def sentences(text: str) -> list[str]:
    """The sentences in order. A trailing emoji stays with the sentence before it."""
    found: list[str] = []
    for piece in map(str.strip, sentencex.segment("en", text)):
        if _WORD.search(piece):
            found.append(piece)
        elif piece and found:
            found[-1] += f" {piece}"
    return found


def storable(text: str) -> str:
    """Without the NULs and lone surrogates that JSON can carry but a database cannot."""
    return text.replace("\x00", " ").encode(errors="replace").decode()
