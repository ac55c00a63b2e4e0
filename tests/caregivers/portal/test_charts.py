import pytest
from django.template.loader import render_to_string
from hypothesis import given
from hypothesis import strategies as st

from caregivers.portal.charts import Bar, Series, bars, columns


def number(percent):
    return float(percent.removesuffix("%"))


def test_series_stack_to_scale_and_make_a_table():
    series = [Series("Tea", [3, 0]), Series("Coffee", [1, 2], "amber")]
    chart = columns("Cups", "Tea won.", heading="Day", labels=["Mon", "Tue"], series=series)
    assert [(number(block.y), number(block.height)) for block in chart.blocks] == [(25, 75), (0, 25), (50, 50)]
    assert chart.table.rows == [["Mon", "3", "1"], ["Tue", "0", "2"]]


@given(st.lists(st.floats(0, 1e7), min_size=1, max_size=100))
def test_columns_stay_inside_the_plot_with_few_labels(values):
    chart = columns("", "", heading="", labels=["x"] * len(values), series=[Series("", values)])
    assert 2 <= len(chart.grid) <= 5
    assert len(chart.labels) <= 8
    for block in chart.blocks:
        assert number(block.y) >= 0
        assert number(block.y) + number(block.height) == pytest.approx(100, abs=0.02)
        assert number(block.x) + number(block.width) <= 100


def test_labels_stay_text_and_nothing_is_styled_inline():
    chart = bars("Turns", "Even.", headings=("Who", "Turns"), rows=[Bar("<i>Dot</i>", 1), Bar("Stan", 0)], whole=4)
    drawn = render_to_string("caregivers/charts/chart.html", {"chart": chart})
    assert 'width="25.00%"' in drawn
    assert "<i>" not in drawn
    assert "style" not in drawn


def test_with_no_rows_only_the_finding_is_shown():
    drawn = render_to_string(
        "caregivers/charts/chart.html", {"chart": bars("T", "None yet.", headings=("", ""), rows=[])}
    )
    assert "None yet." in drawn
    assert "<svg" not in drawn
