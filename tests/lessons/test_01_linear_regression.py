"""Lesson 01: its explorer and its claims."""

import re

import numpy as np
import pytest

import regression_utils as ru
from regression_course.exercises.lessons.lesson_01_linear_regression import cost, fit_line
from regression_course.explorers.controls import list_positions

x, y = ru.load_restaurants().to_numpy().T
TRUE_LINE = np.polyfit(x, y, 1)
NOISE_SCALE = np.std(y - np.polyval(TRUE_LINE, x), ddof=2)


def simulate_profits(sizes, rng):
    return np.polyval(TRUE_LINE, sizes) + NOISE_SCALE * rng.normal(size=len(sizes))


@pytest.fixture
def explorer():
    return ru.explore.line_squares()


def get_plotted_cities(explorer):
    return explorer.figure.axes[0].lines[1].get_xydata().T


def test_the_squares_are_square_and_their_areas_sum_to_the_cost(explorer):
    sizes, profits = get_plotted_cities(explorer)
    minimum_cost = np.polyfit(sizes, profits, 1, full=True)[1][0] / 10
    data_axes, cost_axes = explorer.figure.axes
    slopes, intercepts = map(list_positions, explorer.controls.values())
    rng = np.random.default_rng(0)
    lines = [(slopes[i], intercepts[j]) for i in (0, -1) for j in (0, -1)]
    lines += [(rng.choice(slopes), rng.choice(intercepts)) for _ in range(10)]
    explorer.frame()
    for line in lines:
        explorer.controls["slope"].value, explorer.controls["intercept"].value = line
        residuals = profits - np.polyval(line, sizes)
        area = residuals @ residuals
        displayed = [float(each) for each in re.findall(r"\d+\.\d+", explorer.summary)[2:]]
        assert displayed[0] == pytest.approx(area, abs=0.051)
        assert displayed[1:] == pytest.approx([area / 10, minimum_cost], abs=0.0051)
        assert cost_axes.lines[1].get_xydata()[0] == pytest.approx([line[0], area / 10])
        assert area / 10 < cost_axes.get_ylim()[1]
        for square, residual in zip(data_axes.collections[0].get_paths(), residuals, strict=True):
            width, height = np.ptp(data_axes.transData.transform(square.vertices), axis=0)
            assert width == pytest.approx(height)  # in pixels
            assert np.ptp(square.vertices[:, 1]) == pytest.approx(abs(residual))
            assert all(data_axes.viewLim.contains(*corner) for corner in square.vertices)


def test_the_minimum_is_reachable_but_not_with_the_slope_alone(explorer):
    slope, intercept = explorer.controls.values()
    for value in list_positions(slope):
        slope.value = value
        assert "within 1%" not in explorer.summary
    slope.value, intercept.value = 1.25, -4.5
    assert "within 1%" in explorer.summary


def test_a_lower_intercept_needs_a_steeper_slope(explorer):
    sizes, profits = get_plotted_cities(explorer)
    for intercept in 2, 0, -7:
        explorer.controls["intercept"].value = intercept
        slopes, costs = explorer.figure.axes[1].lines[0].get_data()
        best_slope = sizes @ (profits - intercept) / (sizes @ sizes)  # falls as the intercept rises
        assert slopes[costs.argmin()] == pytest.approx(best_slope, abs=0.011)


@pytest.mark.parametrize("seed", range(5))
def test_the_formula_is_the_least_squares_line(seed):
    rng = np.random.default_rng(seed)
    profits = simulate_profits(x, rng)
    beta = fit_line(x, profits)
    assert beta == pytest.approx(np.polyfit(x, profits, 1)[::-1])
    assert beta[1] == pytest.approx(np.corrcoef(x, profits)[0, 1] * profits.std() / x.std())
    for other in beta + rng.normal(scale=0.1, size=(50, 2)):
        shifted = other - [np.mean(other[0] + other[1] * x - profits), 0]
        assert cost(beta, x, profits) < cost(shifted, x, profits) < cost(other, x, profits)


def test_an_outliers_influence_on_the_slope_depends_on_its_population(lesson, capsys):
    residual = lesson.override().outlier_residual
    slopes = re.findall(r"outlier at population .*: slope (.*)", capsys.readouterr().out)
    left, centre, right = map(float, slopes)
    expected = [
        np.polyfit([*x, size], [*y, np.polyval(TRUE_LINE, size) + residual], 1)[0]
        for size in (5.5, x.mean(), 22)
    ]
    assert residual == pytest.approx(22, abs=0.5)
    assert [left, centre, right] == pytest.approx(expected, abs=0.0051)
    assert centre == round(TRUE_LINE[0], 2)
    assert right - centre > 4 * (centre - left) > 0


def test_the_test_errors_have_the_same_order_in_most_samples(lesson):
    rng, compute_rmse = np.random.default_rng(0), lesson.compute_rmse
    results = []
    for _ in range(400):
        sample = lesson.override(x=x, y=simulate_profits(x, rng), test=lesson.test)
        test_y = simulate_profits(lesson.x_test, rng)
        errors = {
            name: compute_rmse(test_y, predict(lesson.x_test))
            for name, predict in sample.models.items()
        }
        training_error = compute_rmse(sample.y, sample.model.predict(x))
        results.append(
            [
                training_error,
                errors["least squares"],
                errors["nearest neighbour"],
                errors["baseline"],
            ]
        )
    training, line, neighbour, baseline = np.transpose(results)
    assert np.mean((line < neighbour) & (neighbour < baseline)) > 0.9
    assert line.mean() > training.mean()
    assert 0.2 < np.mean(line < training) < 0.5  # sampling error often reverses the order


def test_scikit_learn_finds_the_same_line(lesson):
    model = lesson.sklearn_model
    assert [*model.coef_, model.intercept_] == pytest.approx(TRUE_LINE)


def test_the_rmse_overstates_the_median_absolute_residual(lesson):
    expected = np.abs(lesson.y_test - np.polyval(TRUE_LINE, lesson.x_test))
    rmse = np.linalg.norm(expected) / np.sqrt(len(expected))
    assert lesson.absolute_residuals == pytest.approx(expected)
    assert lesson.test_rmse == pytest.approx(rmse)
    assert (np.sum(expected < 2.15), np.sum(expected > rmse)) == (20, 11)
    assert expected.max() > 2 * rmse


def test_city_f_ranks_first_but_city_e_often_earns_more(lesson):
    _, sizes, site_costs = (column.to_numpy() for _, column in lesson.candidates.items())
    assert x.min() < sizes.min() < sizes.max() < x.max()
    assert "".join(lesson.ranking["city"]) == "".join(lesson.outlier_ranking["city"]) == "FEGHCBDA"

    rng, inputs = np.random.default_rng(0), {"x": x, "candidates": lesson.candidates}
    rankings = [lesson.override(y=simulate_profits(x, rng), **inputs).ranking for _ in range(200)]
    assert np.mean([ranking["city"].iloc[0] == "F" for ranking in rankings]) > 0.95
    e, f = np.transpose([simulate_profits(sizes, rng) - site_costs for _ in range(500)])[4:6]
    assert 0.25 < np.mean(e > f) < 0.45
