"""The parts of a passage that may be quoted. Documents are untrusted text."""

import re

from caregivers.assistant.library.core.statements import Piece, Statement, statements
from companion.core.text.language import read_toml
from companion.core.text.plain import fold

_PHRASES = read_toml("data/en/unquotable.toml", beside=__file__)
_FILLER = re.compile("|".join(_PHRASES["filler"]))
_INSTRUCTION = re.compile("|".join(_PHRASES["instruction"]))
_LEANS_BACK = re.compile(_PHRASES["leans_back"])


def leans_back(sentence: str) -> bool:
    return bool(_LEANS_BACK.match(sentence))


def is_instruction(text: str) -> bool:
    return bool(_INSTRUCTION.search(fold(text)))


def quotable(text: str) -> list[Statement]:
    kept = []
    tainted = False
    for statement in statements(text):
        tainted = tainted and not statement.opens_paragraph
        pieces: list[Piece] = []
        for piece in statement.pieces:
            sentence = fold(text[piece.start : piece.end])
            tainted = tainted or bool(_INSTRUCTION.search(sentence))
            if not tainted and not _FILLER.search(sentence):
                pieces.append(piece)
        if pieces:
            kept.append(Statement(tuple(pieces), statement.opens_paragraph))
    return kept
