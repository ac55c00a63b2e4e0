"""Charts drawn on the server as SVG, each with a finding and a table. See docs/charts.md."""

from caregivers.charts.bars import Bar, bars
from caregivers.charts.chart import Chart, Table, Tone
from caregivers.charts.columns import Series, columns

__all__ = ["Bar", "Chart", "Series", "Table", "Tone", "bars", "columns"]
