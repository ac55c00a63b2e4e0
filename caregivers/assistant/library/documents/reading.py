"""What every reader returns, and the limits that they share."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from caregivers.assistant.library.core.passages import Section
from companion.core.text.plain import storable

MOST_BYTES = 25 * 1024 * 1024
# For all the files of one upload together.
MOST_BATCH_BYTES = 500 * 1024 * 1024
MOST_PAGES = 1000
MOST_UNPACKED_BYTES = 100 * 1024 * 1024
# A format with no pages is held to the text of as many full ones.
MOST_CHARACTERS = MOST_PAGES * 5000

TOO_LARGE = "it is over the limit of 25 MB. Split it into parts"
TOO_LONG = "it is over the limit of 1,000 pages. Split it into parts"
UNPACKS_HUGELY = "it unpacks to far more than a document needs. Save or print it as a new file"
ENCRYPTED = "it is encrypted. Save a copy without the password"
SCANNED = "it is scanned: it has pictures and no text. Run text recognition (OCR) on it, or add the original"

# Called with the pages read and the pages in all.
Progress = Callable[[int, int], None]

_DATE_LABEL = (
    r"date|dated|issued|(?:date of )?issue(?: date)?|published|effective(?: date| from)?"
    r"|(?:last )?(?:reviewed|updated|revised)"
)
_LABEL = re.compile(
    rf"[*_]{{0,2}}(?:(?P<date>{_DATE_LABEL})|(?P<source>source|publisher)|(?P<title>title)|licen[cs]e|author|version)"
    r"[*_]{0,2}:[*_]{0,2}\s+(?P<value>\S.{0,300})",
    re.IGNORECASE,
)
# What programs put in the title property when nobody has set it.
_FILE_NAME = re.compile(r"\.(?:docx?|html?|pdf|odt|rtf|txt)$|^Microsoft Word|^untitled|^Word Document$", re.IGNORECASE)
_OPENING_BLOCKS = 8


class UnreadableDocument(Exception):
    """The file cannot go in the library. The message completes "NAME was refused: …"."""


@dataclass(frozen=True)
class Block:
    """A paragraph, list or table row; or, with a level, a heading."""

    text: str
    level: int = 0
    page: int | None = None
    # Whether it follows the last with no blank line. Where the file does not say, only a list's items do.
    attached: bool | None = None


@dataclass
class ParsedDocument:
    title: str = ""
    # As the document words it.
    date: str = ""
    source: str = ""
    pages: int | None = None
    notice: str = ""
    sections: list[Section] = field(default_factory=list)


def assemble(blocks: Iterable[Block], *, title: str = "", date: str = "", pages: int | None = None) -> ParsedDocument:
    """What the page itself says wins over `title` and `date`, the file's properties, which are often stale."""
    body = [replace(block, text=storable(block.text).strip()) for block in blocks if block.text.strip()]
    if sum(len(block.text) for block in body) > MOST_CHARACTERS:
        raise UnreadableDocument(TOO_LONG)
    labelled: dict[str, str] = {}
    body[:_OPENING_BLOCKS] = filter(None, (_without_labels(block, labelled) for block in body[:_OPENING_BLOCKS]))
    if _FILE_NAME.search(title):
        title = ""
    if body and body[0].level and not any(0 < block.level <= body[0].level for block in body[1:]):
        title = body.pop(0).text
    title = labelled.get("title") or title or next((block.text for block in body[:1] if block.level), "")
    return ParsedDocument(
        title=_one_line(title),
        date=_one_line(labelled.get("date", date)),
        source=_one_line(labelled.get("source", "")),
        pages=pages,
        sections=_sections(body),
    )


def _without_labels(block: Block, labelled: dict[str, str]) -> Block | None:
    """Lines such as "Reviewed: May 2025" describe the document, and would make poor answers."""
    kept = []
    for line in block.text.split("\n"):
        match = None if block.level else _LABEL.fullmatch(line.strip())
        if match is None:
            kept.append(line)
        elif kind := next((kind for kind in ("date", "source", "title") if match[kind]), None):
            labelled.setdefault(kind, match["value"].strip("\"'"))
    return replace(block, text="\n".join(kept)) if kept else None


def _sections(blocks: list[Block]) -> list[Section]:
    above: list[Block] = []
    placed = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        # A heading with nothing under it is a statement in large type, and must not be lost.
        if block.level and following and not 0 < following.level <= block.level:
            above = [*(heading for heading in above if heading.level < block.level), block]
        else:
            headings = [heading.text for heading in above if not block.level or heading.level < block.level]
            placed.append((_one_line(" › ".join(headings[-2:])), block.page, block))
    return [
        Section(heading, page, _joined([block for _, _, block in run]))
        for (heading, page), run in groupby(placed, key=lambda row: row[:2])
    ]


def _joined(blocks: list[Block]) -> str:
    parts = [blocks[0].text]
    for last, block in pairwise(blocks):
        attached = last.text[:2] == block.text[:2] == "- " if block.attached is None else block.attached
        parts += ["\n" if attached else "\n\n", block.text]
    return "".join(parts)


def _one_line(text: str) -> str:
    return " ".join(storable(text).split())[:300]


def table_rows(rows: list[list[str]], *, headed: bool) -> list[Block]:
    """Each row as a line that stands alone, with its cells named by their columns."""
    names = rows[0] if headed and len(rows) > 1 else []
    lines = []
    for row in rows[bool(names) :]:
        if len(row) == len(names):
            lines.append("; ".join(f"{n}: {cell}" if n else cell for n, cell in zip(names, row, strict=True) if cell))
        else:
            lines.append((": " if len(row) == 2 else "; ").join(filter(None, row)))
    return [Block(line) for line in lines]
