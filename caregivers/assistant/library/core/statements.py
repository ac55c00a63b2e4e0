"""The smallest things worth quoting: a whole sentence, or a list with the line that introduces it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import sentencex

# A bullet at the start of a line, or a dash in a list that was flattened into one line.
_BULLET = r"^[ \t]{0,12}(?:[-*+•▪◦●]|\d{1,2}[.)])[ \t]+|(?<=\s)•[ \t]+"
_DASH = r"(?<=\s)-[ \t]+"
_GAP = r"\n[ \t]{0,12}\r?\n|(?<=\S)[ \t]{3,20}(?=[A-Z])|(?<=\|)\r?\n"
_BREAK = re.compile(rf"(?P<bullet>{_BULLET})|(?P<dash>{_DASH})|{_GAP}", re.MULTILINE)
_LETTER = re.compile(r"[^\W_]")
_TOKEN = re.compile(r"\S{1,200}")
_DASHES_APART = 400
_INTRODUCES = (":", "include")
LONGEST_PIECE = 120


@dataclass(frozen=True)
class Piece:
    """A sentence or a list's item, as offsets into its text."""

    start: int
    end: int
    is_item: bool = False


@dataclass(frozen=True)
class Statement:
    pieces: tuple[Piece, ...]
    opens_paragraph: bool = False

    @property
    def start(self) -> int:
        return self.pieces[0].start

    @property
    def end(self) -> int:
        return self.pieces[-1].end

    @property
    def is_list(self) -> bool:
        return self.pieces[-1].is_item


def statements(text: str) -> list[Statement]:
    groups: list[list[Piece]] = []
    for piece in _pieces(text):
        if piece.is_item and groups:
            groups[-1].append(piece)
        else:
            groups.append([piece])
    ends = [0, *(group[-1].end for group in groups)]
    return [
        Statement(tuple(group), text.count("\n", end, group[0].start) > 1)
        for end, group in zip(ends, groups, strict=False)
    ]


def _pieces(text: str) -> Iterator[Piece]:
    start, kind = 0, None
    breaks = _breaks(text)
    for found in [*breaks, None]:
        end = found.start() if found else len(text)
        spans = list(_sentence_spans(text, start, end))
        continues = found and found.lastgroup == "dash" and not text[start:end].rstrip().endswith(_INTRODUCES)
        runs_on = kind == "dash" and not continues and len(spans) > 1
        if kind and spans and not runs_on and len(text[start:end].split()) <= LONGEST_PIECE:
            yield Piece(spans[0][0], spans[-1][1], True)
        else:
            # Nothing marks the end of a flattened list, so its last item is taken to be one sentence.
            yield from (Piece(*span, bool(kind) and not place) for place, span in enumerate(spans))
        if found:
            start, kind = found.end(), found.lastgroup


def _breaks(text: str) -> list[re.Match[str]]:
    """A dash inside a line is a bullet only if it is one of a run that starts like a list."""
    found = list(_BREAK.finditer(text))
    kept: list[re.Match[str]] = []
    for place, this in enumerate(found):
        if this.lastgroup == "dash":
            follows = bool(kept) and kept[-1].lastgroup == "dash" and _close(text, kept[-1], this)
            after = found[place + 1] if place + 1 < len(found) else None
            leads = after is not None and after.lastgroup == "dash" and _close(text, this, after)
            third = place + 2 < len(found) and found[place + 2].lastgroup == "dash"
            introduced = text[max(0, this.start() - 2) : this.start()] in (": ", ". ", "  ")
            if not (follows or (leads and (introduced or third))):
                continue
        kept.append(this)
    return kept


def _close(text: str, first: re.Match[str], second: re.Match[str]) -> bool:
    return second.start() - first.end() < _DASHES_APART and "\n" not in text[first.end() : second.start()]


def _sentence_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    # Lines that were wrapped to fit a page are still one sentence.
    flat = text[start:end].replace("\n", " ").replace("\r", " ")
    place = 0
    for sentence in map(str.strip, sentencex.segment("en", flat)):
        at = flat.find(sentence, place)
        if at < 0 or not _LETTER.search(sentence):
            continue
        place = at + len(sentence)
        tokens = list(_TOKEN.finditer(flat, at, place))
        for first in range(0, len(tokens), LONGEST_PIECE):
            run = tokens[first : first + LONGEST_PIECE]
            yield start + run[0].start(), start + run[-1].end()
