"""Reading text the same way everywhere."""

import re
import unicodedata

import sentencex

_APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ`´′", "'"))
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")


def fold(text: str) -> str:
    """Lower case with plain apostrophes and single spaces, and no accents or invisible marks."""
    if text.isascii():
        return " ".join(text.replace("`", "'").lower().split())
    decomposed = unicodedata.normalize("NFKD", text.translate(_APOSTROPHES)).casefold()
    visible = "".join(letter for letter in decomposed if unicodedata.category(letter) not in ("Mn", "Cf"))
    return " ".join(visible.split())


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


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
