"""HTML, without its menus, scripts and hidden text. Nothing is fetched."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree, html

from caregivers.assistant.library.documents.plain import text_of
from caregivers.assistant.library.documents.reading import (
    TOO_LONG,
    Block,
    ParsedDocument,
    UnreadableDocument,
    assemble,
    table_rows,
)

_MOST_TAGS = 500_000
_UNREAD = (
    "//script|//style|//nav|//template|//noscript|//svg|//button|//select|//iframe|//del|//head"
    "|//body/footer|//*[@hidden or @aria-hidden='true' or @role='navigation' or @role='contentinfo']"
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_INLINE = html.defs.font_style_tags | html.defs.phrase_tags | {"a", "span", "font", "sub", "sup", "mark", "time", "q"}
_DATE_NAMES = ("dcterms.modified", "article:modified_time", "date", "dc.date", "article:published_time")


def read_webpage(content: bytes) -> ParsedDocument:
    text = text_of(content)
    if text.count("<") > _MOST_TAGS:
        raise UnreadableDocument(TOO_LONG)
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        page = html.document_fromstring(text.encode(errors="replace"), parser)
    except etree.ParserError:
        return ParsedDocument()
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise UnreadableDocument("it is corrupt: its tags are nested too deeply, or a part is too long, to read it all")
    title = page.findtext("head/title") or ""
    meta = {(tag.get("name") or tag.get("property", "")).lower(): tag.get("content", "") for tag in page.iter("meta")}
    date = next((meta[name].split("T")[0] for name in _DATE_NAMES if meta.get(name)), "")
    hidden = [tag for tag in page.xpath("//body//*[@style]") if _HIDDEN.search(tag.get("style"))]
    for tag in [*page.xpath(_UNREAD), *hidden]:
        if tag.getparent() is not None:
            tag.drop_tree()
    main = page.find(".//main")
    return assemble(_blocks(page if main is None else main), title=title, date=date)


def _blocks(element: Any) -> Iterator[Block]:
    if element.tag in _HEADINGS:
        yield Block(_words(element), _HEADINGS[element.tag])
    elif element.tag == "table" and not element.xpath(".//table|.//h1|.//h2|.//h3|.//ul|.//ol"):
        rows = [row.xpath("th|td") for row in element.iter("tr")]
        headed = bool(rows) and all(cell.tag == "th" for cell in rows[0])
        yield from map(Block, map(_words, element.iter("caption")))
        yield from table_rows([[_words(cell) for cell in row] for row in rows], headed=headed)
    elif element.tag == "li":
        first, *rest = [block for block in _children(element) if block.text] or [Block("")]
        yield from [Block(f"- {first.text}") if first.text and not first.level else first, *rest]
    else:
        yield from _children(element)


def _children(element: Any) -> Iterator[Block]:
    run = [_spaced(element.text)]
    for child in element:
        if child.tag == "br":
            run.append("\n")
        elif child.tag in _INLINE and not child.xpath(".//p|.//div|.//li|.//h1|.//h2|.//h3|.//br"):
            run.append(_spaced(child.text_content()))
        else:
            yield _paragraph(run)
            yield from _blocks(child)
            run = []
        run.append(_spaced(child.tail))
    yield _paragraph(run)


def _paragraph(run: list[str]) -> Block:
    return Block("\n".join(" ".join(line.split()) for line in "".join(run).split("\n")).strip())


def _spaced(text: str | None) -> str:
    return (text or "").replace("\n", " ")


def _words(element: Any) -> str:
    return " ".join(" ".join(block.text for block in _children(element)).split())
