"""The numbers of the degree and learning-rate explorers, and their memory use."""

import gc
import re

import nbformat
import numpy as np
import pandas as pd
import pytest
from numpy.polynomial import Polynomial

import regression_utils as ru
from regression_course.explorers.controls import list_positions
from regression_course.lessons import execute_notebook
from tests.support.summaries import parse_numbers

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("sample", [1, 4, 10])
def test_degree_on_the_cubic(sample):
    explorer = ru.explore.degree()
    explorer.controls["sample"].value = sample
    (x, y), (test_x, test_y) = ru.make_cubic(seed=sample), ru.make_cubic(1000, seed=100)
    for degree in list_positions(explorer.controls["degree"]):
        explorer.controls["degree"].value, curve = degree, Polynomial.fit(x, y, degree)
        expected = [degree, np.mean((curve(x) - y) ** 2), np.mean((curve(test_x) - test_y) ** 2)]
        assert parse_numbers(explorer.summary)[:3] == pytest.approx(expected, rel=1e-3)
        plotted_x, plotted_y = explorer.figure.axes[0].lines[1].get_data()
        np.testing.assert_allclose(plotted_y, curve(plotted_x), atol=1e-6)


def test_degree_counts_its_samples_from_the_seed():
    explorer = ru.explore.degree(seed=0)
    explorer.controls["sample"].value = 8
    assert np.array_equal(explorer.figure.axes[0].lines[2].get_data(), ru.make_cubic(seed=7))
    with pytest.raises(ValueError, match="seed must be an integer"):
        ru.explore.degree(seed=-1)
    with pytest.raises(ValueError, match="seed=3 selects a synthetic sample"):
        ru.explore.degree(*ru.make_cubic(), seed=3)


def test_degree_on_user_data():
    x, y = ru.make_cubic(5000, x_range=(1990, 2020))
    y = np.sin(x / 3) + np.cos(y)
    explorer, errors = ru.explore.degree(x, y), ru.degree_errors(x, y, 17)
    for degree in 1, 6, 17:
        explorer.controls["degree"].value = degree
        expected = [
            np.mean((Polynomial.fit(x, y, degree)(x) - y) ** 2),
            errors.validation[degree - 1],
        ]
        assert parse_numbers(explorer.summary)[1:3] == pytest.approx(expected, rel=1e-3)


def test_learning_rate_matches_a_reference_loop():
    x, y = ru.load_restaurants().T.to_numpy()
    explorer, summaries = ru.explore.learning_rate(), ""
    explorer.controls["steps"].value = 200
    for rate in list_positions(explorer.controls["learning_rate"]):
        explorer.controls["learning_rate"].value, beta = rate, np.zeros(2)
        for _ in range(200):
            errors = beta[0] + beta[1] * x - y
            beta -= rate * np.array([errors.mean(), (errors * x).mean()])
        cost, reported = (
            np.mean((beta[0] + beta[1] * x - y) ** 2) / 2,
            parse_numbers(explorer.summary),
        )
        assert ("diverges" in explorer.summary) == (rate > 0.0243239)
        if rate < 0.0243239:
            assert reported[2:5] == pytest.approx([*beta, cost], rel=1e-3)
        else:
            assert reported[3] == pytest.approx(min(cost, 1e100), rel=1e-3)
        summaries += explorer.summary
    assert re.search("slowly.*oscillates.*diverges", summaries)


@pytest.mark.parametrize("name", ["degree", "learning_rate"])
@pytest.mark.parametrize(
    ("x", "y"),
    [
        (np.arange(2000, 2025), np.arange(25) ** 2),
        (np.arange(5) * 1e-6, [1, 3, 2, 5, 4]),
        (np.arange(30), np.arange(30) * 2),
        (np.arange(30), np.zeros(30)),
        ([1, 2, 3], [-1e9, 5e9, 2e9]),
        (pd.Series(np.exp(np.arange(40) / 4), name="$a_$ in $"), np.cos(np.arange(40))),
    ],
)
def test_degenerate_user_data(name, x, y):
    explorer = getattr(ru.explore, name)(x, y)
    for control in explorer.controls.values():
        for value in list_positions(control)[::-5]:
            control.value = value
            assert explorer.frame()
            assert not re.search(r"\b(nan|inf)\b", explorer.summary)


def test_updates_do_not_leak_objects():
    explorer, counts = ru.explore.learning_rate(), []
    for _ in range(3):
        for value in list_positions(explorer.controls["learning_rate"]):
            explorer.controls["learning_rate"].value = value
            explorer.frame()
        gc.collect()
        counts.append(len(gc.get_objects()))
    assert counts[2] - counts[1] < 20


@pytest.mark.filterwarnings("default")
def test_running_a_cell_again_frees_its_explorer():
    class_names = "Figure", "IntSlider", "Layout"
    count = f"print(sum(type(each).__name__ in {class_names} for each in gc.get_objects()))"
    reruns = ["ru.explore.degree()"] * 3
    sources = ["import gc, regression_utils as ru", *reruns, count, *reruns, count]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    execute_notebook(notebook, fork=True)
    assert notebook.cells[4].outputs[0].text == notebook.cells[8].outputs[0].text
