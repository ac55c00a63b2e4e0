"""A document cut into passages. Every passage is a verbatim span of its section."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from caregivers.assistant.library.core.quotable import leans_back
from caregivers.assistant.library.core.statements import statements
from companion.core.ports import Vector

# The embedder reads 128 tokens. A list may run longer, so that it can be quoted whole.
PASSAGE_WORDS = 80
LIST_WORDS = 180
_SHORTEST = 20
# For a sentence that needs the one before it.
_LEEWAY = 30
_HEADING = re.compile(r"^#{1,6}[ \t]+(\S.*)$", re.MULTILINE)
_FIELD = re.compile(r"([A-Za-z][\w -]{0,30}):(.*)")
_FRONT_MATTER_LINES = 40


@dataclass(frozen=True)
class Section:
    heading: str
    page: int | None
    text: str


@dataclass(frozen=True)
class Document:
    name: str
    title: str
    # As the document words it, or empty.
    date: str
    sections: tuple[Section, ...]


@dataclass(frozen=True)
class Passage:
    # Any string that is unique in the library. A caller may use its own, such as a row's id.
    key: str
    document: str
    title: str
    date: str
    heading: str
    page: int | None
    text: str

    @property
    def embedded(self) -> str:
        """What is searched: the text under its title and heading."""
        return ". ".join(part for part in (self.title, self.heading, " ".join(self.text.split())) if part)


def read_markdown(name: str, text: str) -> Document:
    """Front matter is `Name: value` lines that end at a rule, with or without an opening rule or title."""
    fields, body = _front_matter(text.removeprefix("\ufeff"))
    parts = _HEADING.split(body)
    headings = ["", *(heading.strip().rstrip("#").strip() for heading in parts[1::2])]
    opening = headings[1] if body.lstrip().startswith("# ") and len(headings) > 1 else ""
    title = fields.get("title") or opening or PurePath(name).stem.replace("-", " ").replace("_", " ")
    sections = tuple(
        Section("" if heading == title else heading, None, part.strip())
        for heading, part in zip(headings, parts[::2], strict=True)
        if part.strip()
    )
    return Document(name, title, fields.get("date", ""), sections)


def split_passages(document: Document) -> list[Passage]:
    """In reading order, which `Index` relies on to find a passage's neighbours."""
    texts = [(section, text) for section in document.sections for text in _cut(section.text)]
    return [
        Passage(
            f"{document.name}#{number}",
            document.name,
            document.title,
            document.date,
            section.heading,
            section.page,
            text,
        )
        for number, (section, text) in enumerate(texts)
    ]


def to_blob(vector: Vector) -> bytes:
    return vector.astype("<f4").tobytes()


def from_blob(blob: bytes | memoryview | None) -> Vector | None:
    return np.frombuffer(blob, dtype="<f4") if blob else None


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    fields: dict[str, str] = {}
    read = 0
    for number, whole in enumerate(text[:8000].splitlines(keepends=True)[:_FRONT_MATTER_LINES]):
        read += len(whole)
        line = whole.strip()
        if line == "---" and number:
            return fields, text[read:]
        if field := _FIELD.fullmatch(line):
            fields[field[1].strip().lower()] = field[2].strip().strip("\"'")
        elif line.startswith("# ") and not fields:
            fields["title"] = line[2:].strip()
        elif line and not text.startswith("---"):
            break
    return {}, text


def _cut(text: str) -> Iterator[str]:
    start = end = size = 0
    for first, last, opens in _spans(text):
        words = len(text[first:last].split())
        full = opens or size + words > PASSAGE_WORDS + _LEEWAY * leans_back(text[first:last])
        if size and ((full and size >= _SHORTEST) or size + words > LIST_WORDS + _SHORTEST):
            yield text[start:end]
            size = 0
        if not size:
            start = first
        end, size = last, size + words
    if size:
        yield text[start:end]


def _spans(text: str) -> Iterator[tuple[int, int, bool]]:
    """Each statement with its first bullet. A list that is too long to quote is cut between items."""
    previous = 0
    for statement in statements(text):
        opens = statement.opens_paragraph
        start, size = None, 0
        for piece in statement.pieces:
            words = len(text[piece.start : piece.end].split())
            if start is not None and size + words > LIST_WORDS:
                yield start, previous, opens
                start, size, opens = None, 0, False
            if start is None:
                bullet = text[previous : piece.start].lstrip() if piece.is_item else ""
                start = piece.start - len(bullet)
            previous, size = piece.end, size + words
        if start is not None:
            yield start, previous, opens
