"""Headings, paragraphs and lists, recovered from printed lines."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from caregivers.assistant.library.documents.reading import Block

_BULLET = re.compile(r"[•●▪◦■‣\x7f\uf0a7\uf0b7]\s*|[-–*o]\s+")
_NUMBERED = re.compile(r"\d{1,2}[.)]\s")
_LABELLED = re.compile(r"[A-Z][\w ]{1,20}: ")
_PAGE_NUMBER = re.compile(r"(?:page )?\d{1,4}(?: (?:of|/) \d{1,4})?$", re.IGNORECASE)
_LARGER = 1.12
_INDENT = 8


@dataclass(frozen=True)
class PrintedLine:
    text: str
    size: float
    bold: bool
    page: int
    left: float


def without_running_lines(pages: list[list[PrintedLine]]) -> list[list[PrintedLine]]:
    """Drops page numbers, and the header or footer that most pages repeat."""

    def shape(line: PrintedLine) -> tuple[str, float]:
        return re.sub(rf"(?<![\w/])(?<!of ){line.page}\b", "#", line.text), line.size

    def is_running(line: PrintedLine) -> bool:
        # Twice is enough for a line that counts the pages, or in a document of two.
        fewest = 2 if len(pages) == 2 or "#" in shape(line)[0] else 3
        repeated = seen[shape(line)] >= max(fewest, len(pages) * 0.6) and not line.text.endswith(".")
        return repeated or bool(_PAGE_NUMBER.match(line.text) and "#" in shape(line)[0])

    seen = Counter(found for lines in pages for found in {shape(line) for line in lines[:2] + lines[-2:]})
    return [
        [line for index, line in enumerate(lines) if 2 <= index < len(lines) - 2 or not is_running(line)]
        for lines in pages
    ]


def blocks_of(lines: list[PrintedLine]) -> list[Block]:
    """A sentence that runs over the foot of a page stays whole, on the page where it began."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    usual = sizes.most_common(1)[0][0]
    larger = sorted((size for size in sizes if size > usual * _LARGER), reverse=True)
    lengths = sorted(len(line.text) for line in lines)
    full = lengths[len(lengths) * 9 // 10] * 0.75
    groups: list[tuple[int, list[PrintedLine]]] = []
    for line in lines:
        level = larger.index(line.size) + 1 if line.size in larger and len(line.text) <= 120 else 0
        if not level and line.bold and len(line.text) <= 70 and line.text[-1] not in ".,:!" and ": " not in line.text:
            level = 0 if line.text[0].islower() else len(larger) + 1
        if groups and groups[-1][0] == level and _carries_on(groups[-1][1][-1], line, 0 if level else full):
            groups[-1][1].append(line)
        else:
            groups.append((level, [line]))
    blocks: list[Block] = []
    # Some programs draw their bullets, and then only the indent after a colon shows a list.
    margin = math.inf
    for level, group in groups:
        text = _flowed(group)
        if level or group[0].left < margin + _INDENT:
            margin = group[0].left if text.endswith(":") else math.inf
        elif not text.startswith("- ") and not _NUMBERED.match(text):
            text = f"- {text}"
        blocks.append(Block(text, level, group[0].page))
    return blocks


def _carries_on(last: PrintedLine, line: PrintedLine, full: float) -> bool:
    if _BULLET.fullmatch(last.text):
        return True
    if any(pattern.match(line.text) for pattern in (_BULLET, _NUMBERED, _LABELLED)):
        return False
    if last.text[-1] in ".!?:" and (line.page != last.page or abs(line.left - last.left) > _INDENT * 2):
        return False
    return len(last.text) >= full or (line.text[0].islower() and last.text[-1] not in ".!?:")


def _flowed(lines: list[PrintedLine]) -> str:
    text = "".join(line.text + " " * (not re.search(r"\w-$", line.text[-2:])) for line in lines).strip()
    bullet = _BULLET.match(text)
    return f"- {text[bullet.end() :]}" if bullet else text
