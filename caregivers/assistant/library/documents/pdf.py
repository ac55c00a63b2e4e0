"""PDF: the lines of each page, with the size of their type."""

import logging
import math
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import pypdf
from pypdf.errors import DependencyError, FileNotDecryptedError, LimitReachedError

from caregivers.assistant.library.documents.layout import PrintedLine, blocks_of, without_running_lines
from caregivers.assistant.library.documents.reading import (
    ENCRYPTED,
    MOST_PAGES,
    MOST_UNPACKED_BYTES,
    SCANNED,
    TOO_LONG,
    UNPACKS_HUGELY,
    ParsedDocument,
    Progress,
    UnreadableDocument,
    assemble,
)

_MOST_STREAM_BYTES = 8 * 1024 * 1024
# A scanner's stamp or a page number is not text.
_FEWEST_LETTERS = 30
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_LIMITS: dict[str, Any] = {
    f"{kind}_maximum_output_length": _MOST_STREAM_BYTES for kind in ("zlib", "lzw", "run_length", "array_based_stream")
}

# It warns of every flaw that it mends.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def read_pdf(content: bytes, progress: Progress) -> ParsedDocument:
    with pypdf.apply_configuration(**_LIMITS):
        with _as_refusal():
            reader = pypdf.PdfReader(BytesIO(content))
            total = len(reader.pages)
            title = str(reader.metadata.title or "") if reader.metadata else ""
        if total > MOST_PAGES:
            raise UnreadableDocument(TOO_LONG)
        pages, pictured, unpacked = [], set(), 0
        for number in range(1, total + 1):
            with _as_refusal():
                page = reader.pages[number - 1]
                stream = page.get_contents()
                unpacked += 0 if stream is None else len(stream.get_data())
                pages.append(_lines(page, number))
                if "/XObject" in page.get("/Resources", {}):
                    pictured.add(number)
            if unpacked > MOST_UNPACKED_BYTES:
                raise UnreadableDocument(UNPACKS_HUGELY)
            progress(number, total)
    pages = without_running_lines(pages)
    letters = [sum(letter.isalpha() for line in lines for letter in line.text) for lines in pages]
    scanned = sorted(number for number in pictured if letters[number - 1] < _FEWEST_LETTERS)
    if not any(letters) or (scanned and max(letters) < _FEWEST_LETTERS):
        raise UnreadableDocument(SCANNED)
    reading = assemble(blocks_of([line for lines in pages for line in lines]), title=title, pages=total)
    if scanned:
        listed = ", ".join(map(str, scanned[:10])) + "…" * (len(scanned) > 10)
        reading.notice = f"Pages with pictures and no text were not read: {listed}."
    return reading


@contextmanager
def _as_refusal() -> Iterator[None]:
    try:
        yield
    except (FileNotDecryptedError, DependencyError) as error:
        raise UnreadableDocument(ENCRYPTED) from error
    except LimitReachedError as error:
        raise UnreadableDocument(UNPACKS_HUGELY) from error
    except Exception as error:
        raise UnreadableDocument("it is corrupt, or is not a PDF. Save or download it again") from error


def _lines(page: pypdf.PageObject, number: int) -> list[PrintedLine]:
    pieces: list[list[tuple[str, float, bool, float]]] = [[]]

    def visit(text: str, user: Any, placed: Any, font: Any, size: float) -> None:
        size *= math.hypot(*placed[2:4]) * math.hypot(*user[2:4])
        left = placed[4] * user[0] + placed[5] * user[2] + user[4]
        bold = "bold" in str((font or {}).get("/BaseFont", "")).lower()
        for index, part in enumerate(text.translate(_LIGATURES).split("\n")):
            if index:
                pieces.append([])
            pieces[-1].append((part, size, bold, left))

    page.extract_text(visitor_text=visit)
    lines = []
    for line in pieces:
        if inked := [piece for piece in line if piece[0].strip()]:
            text = " ".join("".join(piece[0] for piece in line).split())
            size = max(inked, key=lambda piece: len(piece[0]))[1]
            lines.append(PrintedLine(text, round(size, 1), all(piece[2] for piece in inked), number, inked[0][3]))
    return lines
