"""Charts drawn on the server as SVG, each with a finding and a table. See docs/design.md."""

from caregivers.portal.charts.bars import Bar, bars
from caregivers.portal.charts.chart import Chart, ChartTable, Tone
from caregivers.portal.charts.columns import Series, columns

__all__ = ["Bar", "Chart", "ChartTable", "Series", "Tone", "bars", "columns"]
