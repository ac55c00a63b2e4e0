"""Tidying cells, and the words that rosters use."""

import re
import unicodedata

from companion.core.text.language import read_toml
from companion.core.text.plain import fold_name

WORDS = read_toml("words.toml", beside=__file__)

_INVISIBLE = re.compile(
    r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]"
)
_PLAIN_PUNCTUATION = str.maketrans("’‘ʼ‐‑–—", "'''----")
_SPREADSHEET_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NULL!", "\\N"}


def tidy(cell: str) -> str:
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).translate(_PLAIN_PUNCTUATION)
    cell = " ".join(cell.split())
    # How exports stop a spreadsheet from dropping leading zeros.
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell[1:] if cell[:1] == "'" and cell[1:2].isdigit() else cell


def key(text: str) -> str:
    """The same for every spelling that differs only in case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, fold_name(text)))


_KEYS = {kind: {key(word) for word in WORDS[kind]} for kind in ("nothing", "yes", "no", "here")}


def means(cell: str, *kinds: str) -> bool:
    return any(key(cell) in _KEYS[kind] for kind in kinds)


def mentions(cell: str, kind: str) -> bool:
    spaced = " ".join(re.findall(r"[^\W_]+", cell.casefold().replace(".", "")))
    return any(f" {word} " in f" {spaced} " for word in WORDS[kind])


def is_blank(cell: str) -> bool:
    return not cell.strip("-?. ") or cell in _SPREADSHEET_ERRORS or means(cell, "nothing")


def is_blank_name(cell: str) -> bool:
    """Nan, Nat, Na and Null are people's names, but not as a database spells them."""
    return is_blank(cell) and not (
        cell.isalpha() and cell.istitle() and key(cell) in ("nan", "nat", "na", "nil", "null")
    )
