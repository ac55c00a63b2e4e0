"""What every chart has. Places are percentages, so that a chart stretches while its text keeps its size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Tone = Literal["brand", "calm", "neutral", "amber", "blue", "plum", "faint", "red"]


@dataclass(frozen=True)
class ChartTable:
    headings: Sequence[str]
    # The first cell of a row is its heading.
    rows: Sequence[Sequence[object]]


@dataclass(frozen=True)
class Chart:
    """With no drawing, only the title and the finding are shown."""

    title: str
    finding: str
    table: ChartTable | None = None
    note: str = ""
    template = ""


def percent(part: float, whole: float) -> str:
    """As SVG wants it, whatever the locale."""
    return f"{100 * part / whole if whole else 0:.2f}%"
