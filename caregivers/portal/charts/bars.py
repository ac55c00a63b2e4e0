"""Bars that lie flat under their labels: for rankings and shares, where labels are long."""

from collections.abc import Sequence
from dataclasses import dataclass

from caregivers.portal.charts.chart import Chart, ChartTable, Tone, percent


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    # Shown in place of the bare value, such as "4 of 5".
    figure: str = ""
    tone: Tone = "brand"
    note: str = ""

    @property
    def shown(self) -> str:
        return self.figure or f"{self.value:,g}"


@dataclass(frozen=True)
class BarChart(Chart):
    # Each with its width.
    bars: Sequence[tuple[Bar, str]] = ()
    template = "caregivers/charts/bars.html"


def bars(
    title: str,
    finding: str,
    *,
    headings: tuple[str, str],
    rows: Sequence[Bar],
    whole: float | None = None,
    table: ChartTable | None = None,
    note: str = "",
) -> Chart:
    """`whole` is the value that fills the width: the largest, unless given."""
    if not rows:
        return Chart(title, finding, note=note)
    whole = max(whole or 0, *(bar.value for bar in rows))
    table = table or ChartTable(headings, [(bar.label, bar.shown) for bar in rows])
    return BarChart(title, finding, table, note, [(bar, percent(bar.value, whole)) for bar in rows])
