"""Cutting the encoder's 250,000 word pieces down to those that Clara is likely to meet."""

import json
import unicodedata
from collections import Counter
from collections.abc import Collection

from tokenizers import Tokenizer

# How many of the commonest pieces of each script are kept. The empty name is for digits, punctuation and emoji.
KEPT = {
    **{"LATIN": 33_000, "CJK": 5_500, "DEVANAGARI": 3_000, "ARABIC": 3_000, "CYRILLIC": 3_000, "": 900},
    **{"BENGALI": 1_000, "GURMUKHI": 800, "GUJARATI": 800, "GREEK": 800, "TAMIL": 600},
}
SPECIAL = 4


def pruned(tokenizer: Tokenizer, used: Collection[int]) -> tuple[Tokenizer, list[int]]:
    """A smaller tokenizer, and the old number of each of its pieces. It cuts the training lines exactly as before."""
    settings = json.loads(tokenizer.to_str())
    pieces, counts, kept = settings["model"]["vocab"], Counter[str](), []
    for number, (piece, _) in enumerate(pieces[:-1]):
        script = _script(piece)
        # Messages are read in lower case, so a piece with a capital can never occur.
        usable = script in KEPT and piece == piece.lower()
        counts[script] += usable
        spells_other_words = len(piece) == 1 and script not in ("CJK", "")
        if number < SPECIAL or number in used or (usable and (counts[script] <= KEPT[script] or spells_other_words)):
            kept.append(number)
    settings["model"]["vocab"] = [(pieces[number][0], round(pieces[number][1], 5)) for number in kept]
    # With no added tokens, a message that holds "</s>" is read as those four characters.
    settings |= {"added_tokens": [], "post_processor": None, "truncation": None, "padding": None}
    return Tokenizer.from_str(json.dumps(settings)), kept


def _script(piece: str) -> str:
    return next((unicodedata.name(letter, "?").split()[0] for letter in piece if letter.isalpha()), "")
