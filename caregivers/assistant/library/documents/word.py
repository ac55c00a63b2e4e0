"""Word's .docx. Tracked changes are read as if accepted."""

import re
import zipfile
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import docx
from docx.oxml.ns import qn

from caregivers.assistant.library.documents.reading import (
    MOST_PAGES,
    MOST_UNPACKED_BYTES,
    SCANNED,
    TOO_LONG,
    UNPACKS_HUGELY,
    Block,
    ParsedDocument,
    UnreadableDocument,
    assemble,
    table_rows,
)

_MOST_PARTS = 10_000
_MOST_MARKUP_BYTES = 40 * 1024 * 1024
_HEADING = re.compile(r"heading ([1-9])")
_UNSEEN = {qn("w:del"), qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"}
_PARAGRAPH, _TABLE, _RUN = qn("w:p"), qn("w:tbl"), qn("w:r")
_BOLD_LEVEL = 11


def read_word(content: bytes) -> ParsedDocument:
    try:
        _check_archive(content)
        document = docx.Document(BytesIO(content))
        styles = {style.style_id: (style.name or "").lower() for style in document.styles}
        blocks = list(_paged(document.element.body, styles))
        title = document.core_properties.title
    except UnreadableDocument:
        raise
    except Exception as error:
        raise UnreadableDocument(
            "it is corrupt, or is not a Word document. Open it in Word and save it again"
        ) from error
    pages = max((block.page or 1 for block in blocks), default=1)
    if pages > MOST_PAGES:
        raise UnreadableDocument(TOO_LONG)
    reading = assemble(blocks, title=title, pages=pages)
    if not reading.sections and document.element.body.xpath(".//w:drawing|.//w:pict"):
        raise UnreadableDocument(SCANNED)
    return reading


def _check_archive(content: bytes) -> None:
    with zipfile.ZipFile(BytesIO(content)) as archive:
        parts = archive.infolist()
        markup = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
        unpacked = sum(part.file_size for part in parts)
        if len(parts) > _MOST_PARTS or unpacked > MOST_UNPACKED_BYTES or markup > _MOST_MARKUP_BYTES:
            raise UnreadableDocument(UNPACKS_HUGELY)
        # Reading in pieces stops at the declared size, so a part that understates it fails here, cheaply.
        for part in parts:
            with archive.open(part) as stream:
                while stream.read(1024 * 1024):
                    pass


def _paged(body: Any, styles: dict[str, str]) -> Iterator[Block]:
    """Word notes where its pages fell when it saves. Other programs leave only the breaks that were typed."""
    rendered = bool(body.xpath(".//w:lastRenderedPageBreak"))
    page = 1
    for element in _within(body, (_PARAGRAPH, _TABLE)):
        before = after = 0
        started = False
        for node in element.iter(qn("w:t"), qn("w:lastRenderedPageBreak" if rendered else "w:br")):
            if node.tag == qn("w:t"):
                started = True
            elif rendered or node.get(qn("w:type")) == "page":
                before, after = before + (not started), after + started
        page += before
        found = _table(element) if element.tag == _TABLE else [_paragraph(element, styles)]
        yield from (Block(block.text, block.level, page) for block in found)
        page += after


def _within(element: Any, tags: tuple[str, ...]) -> Iterator[Any]:
    """The outermost elements with these tags, through links, content controls and tracked insertions."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _within(child, tags)


def _runs(element: Any) -> list[Any]:
    return [run for run in _within(element, (_RUN,)) if run.rPr is None or not _is_on(run.rPr.vanish)]


def _is_on(setting: Any) -> bool:
    return setting is not None and setting.val


def _text(element: Any) -> str:
    runs = _runs(element)
    boxed = [_text(box) for run in runs for box in _within(run, (_PARAGRAPH,))]
    return " ".join(["".join(run.text for run in runs), *boxed]).strip()


def _is_bold(element: Any) -> bool:
    return all(run.rPr is not None and _is_on(run.rPr.b) for run in _runs(element) if run.text.strip())


def _paragraph(element: Any, styles: dict[str, str]) -> Block:
    text, style = _text(element), styles.get(element.style, "")
    if not text or style.startswith("toc "):
        return Block("")
    if style == "title":
        return Block(text, 1)
    if heading := _HEADING.fullmatch(style):
        return Block(text, int(heading[1]) + 1)
    if style.startswith("list") or (element.pPr is not None and element.pPr.numPr is not None):
        return Block(f"- {text}")
    is_heading = len(text) <= 80 and text[-1] not in ".!:" and ": " not in text and _is_bold(element)
    return Block(text, _BOLD_LEVEL if is_heading else 0)


def _table(element: Any) -> list[Block]:
    rows = list(_within(element, (qn("w:tr"),)))
    cells = [
        [" ".join(map(_text, _within(cell, (_PARAGRAPH,)))).strip() for cell in _within(row, (qn("w:tc"),))]
        for row in rows
    ]
    # Two plain columns are more often labels and values than a table with a heading row.
    headed = bool(rows) and (len(cells[0]) > 2 or (len(cells[0]) == 2 and _is_bold(rows[0])))
    return table_rows(cells, headed=headed)
