"""What the reader sees: number formats, text layout, and curves that leave their axes."""

import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import regression_utils as ru
from regression_course.explorers.visibility import describe_out_of_view
from regression_course.figures.formatting import format_number
from regression_course.figures.sampling import select_plot_rows
from tests.support.figure_text import BAD_NUMBER, assert_text_is_readable, list_texts

pytestmark = pytest.mark.filterwarnings("error")

YEARS, SINE = np.arange(1951, 2011), np.sin(np.arange(60) / 9)


@pytest.mark.parametrize("name", ["degree", "learning_rate", "your_data"])
@pytest.mark.parametrize(
    ("x", "y"), [(YEARS, 3e7 * SINE), (1.7e9 + 1e4 * np.arange(60), 2e-9 * SINE)]
)
def test_user_data_of_any_magnitude_is_readable(name, x, y):
    table = pd.DataFrame({"a name that is far too long for the axis": x, "y": y})
    arguments = [table] if name == "your_data" else [table[column] for column in table]
    explorer = getattr(ru.explore, name)(*arguments)
    explorer.frame()
    assert_text_is_readable(explorer.figure)
    assert not BAD_NUMBER.search(explorer.summary)
    if x is YEARS:
        labels = " ".join(text.get_text() for text in list_texts(explorer.figure.axes[0]))
        assert re.search(r"\b19\d\d\b", labels)
        assert not re.search(r"\b1,9\d\d\b", labels)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (3e-05, "0.00003"),
        (1.628e4, "16,280"),
        (9999.7, "10,000"),
        (np.int64(1234567), "1,234,567"),
        (np.float32(-0.25), "-0.25"),
        (-0.0, "0"),
        (9.99999e-7, "0.000001"),
        (3e-7, "3 × 10⁻⁷"),
        (-1e12, "-1 × 10¹²"),
        (1e100, "10¹⁰⁰"),
    ],
)
def test_format_number(value, expected):
    assert format_number(value) == expected


@pytest.mark.parametrize(
    ("format_string", "y", "unbounded", "expected"),
    [
        ("-", [1, 10], [], ""),
        ("-", [2, np.nan], [], ""),
        ("-", [2, 20], [], " Partly outside the axes: it."),
        ("-", [2, np.inf], [], " Partly outside the axes: it."),
        ("-", [0.1, 20], [], " Partly outside the axes: it."),
        ("-", [0.1, 20], ["it"], ""),
        ("o", [0.1, 20], [], " Outside the axes: it."),
        ("-", [20, 30], ["it"], " Outside the axes: it."),
    ],
)
def test_describe_out_of_view(format_string, y, unbounded, expected):
    axes = Figure().add_subplot(yscale="log", xlim=(0, 1), ylim=(1, 10))
    (line,) = axes.plot([0, 1], y, format_string)
    assert describe_out_of_view({"it": line}, unbounded) == expected


def test_select_plot_rows_is_repeatable_and_keeps_required_rows():
    rows = select_plot_rows(100_000, 50, required=[0, 99_999])
    assert rows.tolist() == sorted({*select_plot_rows(100_000, 50), 0, 99_999})
    assert len(rows) == 52
