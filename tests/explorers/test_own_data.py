"""The explorer for a learner's own table, and its upload button."""

import gc
import re
import weakref
from datetime import UTC, datetime
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import regression_utils as ru
from regression_course.explorers.controls import list_positions
from regression_course.synthetic import van

pytestmark = pytest.mark.filterwarnings("error")
SMALL_CSV = b"a,b,c\n1,2,7\n2,4,3\n3,5,8\n4,9,1\n"


def upload_file(explorer, content, name="mine.csv"):
    modified_time = datetime(2024, 1, 1, tzinfo=UTC)
    file = {"name": name, "type": "", "size": len(content), "last_modified": modified_time}
    explorer.upload.value = (file | {"content": memoryview(content)},)


def parse_fitted_line(explorer):
    """Return the intercept, the slope and R² from the summary."""
    match = re.search(
        r"= (\S+) ([-+]) (\S+) × .*R² = (\d\.\d\d)", explorer.summary.replace(",", "")
    )
    return float(match[1]), float(match[2] + match[3]), float(match[4])


def test_the_explorer_agrees_with_numpy_for_every_pair_of_columns():
    explorer, log = ru.explore.your_data(), van.make_van_log()
    names = list_positions(explorer.controls["y"])
    assert names == ["temperature", "hours", "cones", "takings"]
    assert explorer.table.loc[43, "note"] == "includes a wedding booking"
    for x, y in permutations(names, 2):
        explorer.controls["x"].value, explorer.controls["y"].value = x, y
        xs, ys = log[[x, y]].dropna().to_numpy().T
        line = np.polyfit(xs, ys, 1)
        intercept, slope, r_squared = parse_fitted_line(explorer)
        assert_allclose([slope, intercept], line, rtol=1e-3)
        assert r_squared == pytest.approx(np.corrcoef(xs, ys)[0, 1] ** 2, abs=0.0051)
        assert f"{len(xs)} of 90 rows" in explorer.summary
        assert "row 93 (a total)" in explorer.summary

        points, line_points = (each.get_xydata() for each in explorer.figure.axes[0].lines)
        low, span = np.array([xs.min(), ys.min()]), np.array([np.ptp(xs), np.ptp(ys)])
        assert_allclose(low + points * span, np.c_[xs, ys])
        ends, heights = (low + line_points * span).T
        assert_allclose(heights, np.polyval(line, ends))


def test_an_upload_replaces_the_table_and_a_corrected_copy_keeps_the_choice():
    explorer = ru.explore.your_data()
    sample = explorer.frame()
    upload_file(explorer, SMALL_CSV)
    assert list(explorer.controls) == ["x", "y"]
    assert (explorer.x, explorer.y, list_positions(explorer.controls["y"])) == (
        "a",
        "c",
        ["a", "b", "c"],
    )
    assert explorer.frame() != sample
    explorer.controls["y"].value = "b"
    upload_file(explorer, SMALL_CSV.replace(b"4,9", b"4,7"))
    assert parse_fitted_line(explorer)[:2] == (0.5, 1.6)
    assert "mine.csv: Read 4 rows" in explorer.summary


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"PK\x03\x04 and no more", "not a readable xlsx"),
        (b"a;b\n1;12.500\n2;4.250\n3;1.125", "decimal="),
        (b"name,age\nAa,1\nBb,2\nCc,3", "two columns of numbers"),
    ],
)
def test_an_invalid_upload_is_explained_and_keeps_the_table(content, message):
    explorer = ru.explore.your_data()
    upload_file(explorer, SMALL_CSV)
    table, frame = explorer.table, explorer.frame()
    for y in "bc":  # also on a repeated upload
        upload_file(explorer, content, "bad.csv")
        assert explorer.summary.startswith("Could not use bad.csv.")
        assert message in explorer.summary
        assert explorer.table is table
        explorer.controls["y"].value = y
        assert "mine.csv" in explorer.summary
    assert explorer.frame() == frame


def test_options_apply_to_paths_and_uploads_but_not_to_the_sample(tmp_path):
    ambiguous = b"a;b\n1;1.500\n2;2.500\n3;3.500"
    (path := tmp_path / "ambiguous.csv").write_bytes(ambiguous)
    assert parse_fitted_line(ru.explore.your_data(path, decimal=","))[1] == 1000
    explorer = ru.explore.your_data(decimal=".")
    assert explorer.y == "takings"
    upload_file(explorer, ambiguous)
    assert parse_fitted_line(explorer)[1] == 1


@pytest.mark.parametrize("name", [r"$\nonsense{$", "price in $ (US$)", "<b>cost</b>", "価格", 2024])
def test_names_stay_text(name):
    explorer = ru.explore.your_data(pd.DataFrame({name: [1, 2, 3], "y": [2, 4, 7]}))
    assert explorer.frame()
    assert f"× {name}," in explorer.summary
    (label,) = [each for each in explorer.figure.axes[0].texts if each.get_text() == str(name)]
    assert not label.get_parse_math()


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([5, 5, 5], [1, 2, 3], "x is the same in all"),
        ([1, 2, 3], [5, 5, 5], "y is the same in all"),
        ([1, None, 3], [None, 2, None], "Only 0 of 3 rows"),
        (pd.array([1, 2, 3, None, 5]), [2, 4, 6, 8, np.inf], "3 of 5 rows"),
    ],
)
def test_degenerate_columns_get_an_accurate_summary(x, y, message):
    explorer = ru.explore.your_data(pd.DataFrame({"x": x, "y": y}))
    assert message in explorer.summary
    assert explorer.frame()


def test_a_long_table_is_fitted_in_full_and_subsampled_with_its_largest_residual():
    x, y = ru.make_linear(n=50_000, noise=0.1)
    y[5000] = y.mean()
    explorer = ru.explore.your_data(pd.DataFrame({"x": x, "y": y}))
    assert_allclose(parse_fitted_line(explorer)[1::-1], np.polyfit(x, y, 1), rtol=1e-3)
    points = explorer.figure.axes[0].lines[0].get_xydata()
    assert len(points) < 1100
    outlier = [(values[5000] - values.min()) / np.ptp(values) for values in (x, y)]
    assert np.isclose(points, outlier, rtol=0, atol=1e-12).all(axis=1).any()


def test_the_button_does_not_keep_the_explorer_alive():
    explorer = ru.explore.your_data()
    button, explorer = explorer.upload, weakref.ref(explorer)
    gc.collect()
    assert explorer() is None
    assert button.comm is None


def test_an_invalid_cell_in_an_unused_column_blocks_nothing():
    explorer = ru.explore.your_data()
    upload_file(explorer, b"a,bad,b\n1,3,2\n2,lots,4\n3,5,5\n4,6,9\n")
    assert parse_fitted_line(explorer)[:2] == (-0.5, 2.2)
    assert "'lots'" in explorer.summary  # the reason that the menus lack that column
    assert ru.report(explorer.table, y="b", x="a").coefficients.loc[
        "a", "estimate"
    ] == pytest.approx(2.2)


@pytest.mark.parametrize("dtype", [None, "date32[pyarrow]", "datetime64[s, UTC]"])
def test_a_date_can_be_the_predictor(dtype):
    explorer = ru.explore.your_data()
    upload_file(explorer, b"day,sales\n2024-03-02,13\n2024-02-28,7\n,5\n2024-03-09,27\n")
    if dtype:
        days = pd.Series(explorer.table["day"].dt.strftime("%Y-%m-%d"))
        explorer = ru.explore.your_data(explorer.table.assign(day=days.astype(dtype)))
    assert "sales = 7 + 2 × days since 2024-02-28" in explorer.summary
    assert list_positions(explorer.controls["y"]) == ["sales"]
    labels = [each.get_text() for each in explorer.figure.axes[0].texts]
    assert labels[:3] == ["2024-02-28", "day", "2024-03-09"]


def test_options_belong_to_one_file(tmp_path):
    titled = b"2023,2024\na,b\n1,10\n2,20\n3,30\n"
    (path := tmp_path / "titled.csv").write_bytes(titled)
    uploaded = ru.explore.your_data(header=2)
    upload_file(uploaded, titled, "titled.csv")
    for explorer in uploaded, ru.explore.your_data(path, header=2):
        upload_file(explorer, SMALL_CSV)
        assert explorer.table.shape == (4, 3)
        upload_file(explorer, titled + b"4,40\n", "titled.csv")
        assert explorer.table.to_dict("list") == {"a": [1, 2, 3, 4], "b": [10, 20, 30, 40]}


@pytest.mark.parametrize("options", [{"sheet": "Sales"}, {"sep": ";"}, {"text": ["code"]}])
def test_options_left_in_the_cell_do_not_block_another_file(options):
    explorer = ru.explore.your_data(**options)
    upload_file(explorer, SMALL_CSV)
    assert explorer.table.shape == (4, 3)
