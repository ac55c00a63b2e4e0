"""Markdown and plain text. The words are kept exactly as written, so that a quote can be found in the file."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from caregivers.assistant.library.documents.reading import (
    MOST_CHARACTERS,
    MOST_PAGES,
    TOO_LONG,
    Block,
    ParsedDocument,
    UnreadableDocument,
    assemble,
    table_rows,
)
from companion.core.text.plain import text_from_bytes

_MARKDOWN = MarkdownIt("commonmark").enable("table").disable("inline")
_FRONT_MATTER = re.compile(r"\A\s{0,20}---[ \t]*\n(\w[\w -]{0,40}:.{0,4000}?)\n(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
_PROPERTY = re.compile(r"^(title|date|updated|reviewed|source):.*", re.IGNORECASE | re.MULTILINE)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
# Text pasted from a web page has these where Markdown needs a plain space.
_NO_BREAK_AFTER_MARK = re.compile(r"^(#{1,6}|[-*+]|\d{1,3}\.)\xa0", re.MULTILINE)
_UNDERLINE = re.compile(r"[=\-_*~]{3,}")
_ITEM = re.compile(r"[-*•]\s")


def text_of(content: bytes) -> str:
    text = text_from_bytes(content)
    if text is None:
        raise UnreadableDocument("it is corrupt, or is not text. Save it again as PDF, Word or UTF-8 text")
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").replace("\x00", "").rstrip("\x1a")
    return _TERMINAL_COLOUR.sub("", text)


def read_markdown(content: bytes) -> ParsedDocument:
    text, blocks = _within_limit(content), []
    if front := _FRONT_MATTER.match(text):
        blocks.append(Block("\n".join(line[0] for line in _PROPERTY.finditer(front[1]))))
        text = text[front.end() :]
    return assemble([*blocks, *_markdown_blocks(text)])


def read_text(content: bytes) -> ParsedDocument:
    text = _within_limit(content)
    if re.search(r"^#{1,3} \w", text, re.MULTILINE):
        return read_markdown(content)
    pages = text.split("\f")
    if len(pages) > MOST_PAGES:
        raise UnreadableDocument(TOO_LONG)
    paged, blocks = len(pages) > 1, list[Block]()
    for number, page in enumerate(pages, 1):
        for paragraph in re.split(r"\n[^\S\n]*\n", page):
            blocks += _text_blocks(paragraph.strip(), number if paged else None, first=not blocks)
    return assemble(blocks, pages=len(pages) if paged else None)


def _within_limit(content: bytes) -> str:
    text = text_of(content)
    if len(text) > MOST_CHARACTERS or text.count("\n") > MOST_PAGES * 200:
        raise UnreadableDocument(TOO_LONG)
    return _NO_BREAK_AFTER_MARK.sub(r"\1 ", text)


def _markdown_blocks(text: str) -> Iterator[Block]:
    lines, tokens = text.split("\n"), _MARKDOWN.parse(text)
    rows: list[list[str]] = []
    for index, token in enumerate(tokens):
        if token.type == "tr_open":
            rows.append([])
        elif token.type in ("th_open", "td_open"):
            rows[-1].append(tokens[index + 1].content)
        elif token.type == "table_close":
            yield from table_rows(rows, headed=True)
            rows = []
        elif token.level or not token.map or token.type in ("hr", "table_open") or token.content.startswith("<!--"):
            continue
        elif token.type == "heading_open":
            heading = tokens[index + 1].content
            # A rule straight under a paragraph makes a heading of it, which its writer seldom means.
            meant = token.markup != "-" or ("\n" not in heading and _is_headline(heading))
            yield Block(heading.strip("*_"), int(token.tag[1])) if meant else Block(heading)
        else:
            first = token.map[0]
            attached = first > 0 and bool(lines[first - 1].strip())
            yield Block("\n".join(lines[first : token.map[1]]), attached=attached)


def _text_blocks(paragraph: str, page: int | None, *, first: bool) -> list[Block]:
    if not paragraph or _UNDERLINE.fullmatch(paragraph):
        return []
    top, *rest = paragraph.split("\n")
    underlined = bool(rest and _UNDERLINE.fullmatch(rest[0].strip()))
    stands_apart = not rest or top.isupper() or (first and len(top) < 50 and rest[0][:1].isupper())
    if underlined or (stands_apart and _is_headline(top.strip())):
        return [Block(top, 1 if first else 2, page), Block("\n".join(rest[underlined:]), 0, page)]
    return [Block(paragraph, 0, page)]


def _is_headline(line: str) -> bool:
    return 0 < len(line) <= 70 and line[-1] not in ".,;:!" and ": " not in line and not _ITEM.match(line)
