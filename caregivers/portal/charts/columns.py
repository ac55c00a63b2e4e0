"""Upright columns, stacked where there are several series: for days, hours and sessions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from math import ceil

from caregivers.portal.charts.chart import Chart, ChartTable, Tone, percent

_FILLED = 0.76
_MOST_GRID_STEPS = 4
# A narrow chart shows every other one.
_MOST_LABELS = 8


@dataclass(frozen=True)
class Series:
    name: str
    values: Sequence[float]
    tone: Tone = "brand"


@dataclass(frozen=True)
class ColumnPart:
    x: str
    y: str
    width: str
    height: str
    tone: Tone
    tip: str


@dataclass(frozen=True)
class Tick:
    at: str
    label: str


@dataclass(frozen=True)
class ColumnChart(Chart):
    blocks: Sequence[ColumnPart] = ()
    grid: Sequence[Tick] = ()
    labels: Sequence[Tick] = ()
    legend: Sequence[Series] = ()
    template = "caregivers/charts/columns.html"


def columns(
    title: str,
    finding: str,
    *,
    heading: str,
    labels: Sequence[str],
    series: Sequence[Series],
    unit: str = "",
    table: ChartTable | None = None,
    note: str = "",
) -> Chart:
    """Each series has a value, zero or more, for each label. `heading` says what the labels are, such as "Day"."""
    stacks = list(zip(labels, *(one.values for one in series), strict=True))
    if not stacks or not series:
        return Chart(title, finding, note=note)
    tallest = max(sum(values) for _, *values in stacks)
    step = _grid_step(tallest)
    top, slots = step * max(1, ceil(tallest / step)), len(stacks)
    blocks = []
    for slot, (label, *values) in enumerate(stacks):
        x, width, reached = percent(slot + (1 - _FILLED) / 2, slots), percent(_FILLED, slots), 0
        for one, value in zip(series, values, strict=True):
            reached += value
            if value:
                tip = f"{label}, {one.name}: {value:,g}{unit}"
                blocks.append(ColumnPart(x, percent(top - reached, top), width, percent(value, top), one.tone, tip))
    rows = [[label, *(f"{value:,g}{unit}" for value in values)] for label, *values in stacks]
    return ColumnChart(
        title,
        finding,
        table or ChartTable([heading, *(one.name for one in series)], rows),
        note,
        blocks=blocks,
        grid=[Tick(percent(top - level, top), f"{level:,}{unit}") for level in range(0, top + 1, step)],
        labels=[Tick(percent(slot + 0.5, slots), labels[slot]) for slot in range(0, slots, ceil(slots / _MOST_LABELS))],
        legend=series if len(series) > 1 else (),
    )


def _grid_step(tallest: float) -> int:
    steps = (int(round_number * 10**power) for power in count() for round_number in (1, 2, 2.5, 5))
    return next(step for step in steps if step * _MOST_GRID_STEPS >= tallest)
