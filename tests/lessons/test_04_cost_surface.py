"""The explorers, the figure and the claims of lesson 04."""

import re

import numpy as np
import pytest

import regression_utils as ru
from regression_course.exercises.lessons.lesson_04_cost_surface import (
    cost_grid,
    stable_rate,
    standardize,
)
from regression_course.explorers.controls import list_positions

CITIES = ru.load_restaurants()
x, y = CITIES["population"].to_numpy(), CITIES["profit"].to_numpy()
EXACT_BETA = np.polyfit(x, y, 1)[::-1]
parametrize_seed = pytest.mark.parametrize("seed", range(8))


def compute_cost(beta):
    return np.mean((beta[0] + beta[1] * x - y) ** 2) / 2


def build_design_matrix(X):
    return np.column_stack([np.ones(len(X)), X])


def run_reference_descent(X, y, rate, steps):
    X = build_design_matrix(X)
    beta = np.zeros(X.shape[1])
    for _ in range(steps):
        beta = beta - rate * X.T @ (X @ beta - y) / len(y)
    return beta


def iterate_settings(explorer):
    """Set the controls to each pair of extremes, then to random indices."""
    first, second = explorer.controls.values()
    rng = np.random.default_rng(0)
    for i, j in [(0, 0), (0, -1), (-1, 0), (-1, -1), *rng.integers(1000, size=(10, 2))]:
        for control, index in (first, i), (second, j):
            control.value = list_positions(control)[index % len(list_positions(control))]
        yield first.value, second.value


def get_animated_points(axes):
    return [line.get_xydata() for line in axes.lines if line.get_animated()]


def parse_number(explorer, label):
    return float(re.search(rf"{label} (-?\d+\.\d+)", explorer.summary)[1])


def test_the_cost_map_draws_a_consistent_point_line_and_contour():
    explorer = ru.explore.cost_map()
    for slope, intercept in iterate_settings(explorer):
        (line, _), (contour, point) = map(get_animated_points, explorer.figure.axes)
        expected = compute_cost([intercept, slope])
        mean_residual = np.mean(y - intercept - slope * x)
        assert parse_number(explorer, "cost") == pytest.approx(expected, abs=0.0051)
        assert parse_number(explorer, "residual is") == pytest.approx(mean_residual, abs=0.0051)
        assert ("too high" in explorer.summary) == (mean_residual < -0.005)
        assert point[0] == pytest.approx([intercept, slope])
        assert line[:, 1] == pytest.approx(intercept + slope * line[:, 0])
        assert [compute_cost(beta) for beta in contour] == pytest.approx([expected] * len(contour))


def test_the_steps_match_the_reference_descent():
    explorer = ru.explore.descent_steps()
    for step, scaled in iterate_settings(explorer):
        column, rate = ((x - x.mean()) / x.std(), 0.8) if scaled else (x, 0.01)
        point = run_reference_descent(column, y, rate, step)
        beta = np.polyfit(x, build_design_matrix(column) @ point, 1)[::-1]
        displayed = [parse_number(explorer, word) for word in ("intercept", "slope", "cost")]
        assert displayed == pytest.approx([*beta, compute_cost(beta)], abs=0.00051)
        assert get_animated_points(explorer.figure.axes[1])[-1][0] == pytest.approx(point)
        assert rate / stable_rate(column) == pytest.approx(0.4, abs=0.02)


@pytest.mark.parametrize(("scaled", "first"), [(False, 3000), (True, 3)])
def test_the_first_position_within_one_per_cent(scaled, first):
    explorer = ru.explore.descent_steps()
    explorer.controls["scaled"].value = scaled
    for step in list_positions(explorer.controls["step"]):
        explorer.controls["step"].value = step
        assert ("within 1%" in explorer.summary) == (step >= first)


def test_the_figure_draws_the_path_at_the_height_of_its_cost():
    grid, path = (np.linspace(-8, 2, 21), np.linspace(0, 2, 11)), ru.descent_path(x, y, 0.01, 20)
    assert ru.cost_surface(x, y, *grid) == pytest.approx(cost_grid(x, y, *grid))
    surface_axes, contour_axes = ru.figures.surface_and_contours(
        x, y, *grid, np.array([5, 20, 1e6]), path
    ).axes
    assert surface_axes.lines[0].get_data_3d()[2] == pytest.approx(
        [compute_cost(beta) for beta in path]
    )
    assert contour_axes.lines[-1].get_xydata()[0] == pytest.approx(EXACT_BETA)
    labels = [text for text in contour_axes.texts if text.get_text().startswith("J")]
    assert [compute_cost(label.get_position()) for label in labels] == pytest.approx([20])


def test_the_slope_compensates_for_the_intercept():
    assert min(np.arange(25) / 10, key=lambda slope: ru.cost([0, slope], x, y)) == 0.8
    assert ru.cost([0, 0.8], x, y) < 6 < 10 < ru.cost([-4, 0.8], x, y)


def make_sample(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(rng.uniform(1, 5), rng.uniform(0.5, 3), size=(40, 1 + seed % 3))
    return X, 2 + X.sum(axis=1) + rng.normal(size=40)


@parametrize_seed
def test_descent_converges_just_below_the_limit_and_diverges_just_above(seed):
    X, y = make_sample(seed)
    below, above = (
        run_reference_descent(X, y, fraction * stable_rate(X), 500) for fraction in (0.99, 1.01)
    )
    assert ru.cost(below, X, y) < np.mean(y**2) / 2 < ru.cost(above, X, y)
    assert stable_rate(X) == pytest.approx(ru.GradientDescent().fit(X, y).max_stable_rate_)


@parametrize_seed
def test_each_eigencomponent_shrinks_by_its_own_factor(seed):
    X, y = make_sample(seed)
    exact_beta, rate = np.linalg.lstsq(build_design_matrix(X), y)[0], 0.9 * stable_rate(X)
    values, vectors = np.linalg.eigh(build_design_matrix(X).T @ build_design_matrix(X) / len(X))
    components = (run_reference_descent(X, y, rate, 15) - exact_beta) @ vectors
    assert components == pytest.approx((1 - rate * values) ** 15 * (-exact_beta @ vectors))
    cost_increases = [ru.cost(exact_beta + v, X, y) - ru.cost(exact_beta, X, y) for v in vectors.T]
    assert cost_increases == pytest.approx(values / 2)


@parametrize_seed
def test_one_step_fits_one_standardized_predictor_but_not_it_and_its_square(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.choice(x, 50)
    profits = sizes + rng.normal(size=50)
    gamma = run_reference_descent(standardize(sizes), profits, 1, 1)
    slope = gamma[1] / sizes.std()
    assert [slope, gamma[0] - slope * sizes.mean()] == pytest.approx(np.polyfit(sizes, profits, 1))
    columns = np.column_stack([sizes, sizes**2])
    raw, scaled = (
        np.linalg.cond(build_design_matrix(X)) ** 2 for X in (columns, standardize(columns))
    )
    assert 30 < scaled < raw / 1000


def test_the_eigenvalues_are_the_extreme_measured_curvatures(lesson):
    assert lesson.lambda_max == pytest.approx(lesson.curvatures.max(), rel=1e-4)
    assert lesson.lambda_min == pytest.approx(lesson.curvatures.min(), rel=1e-2)
    assert lesson.limit == pytest.approx(0.0243239, abs=5e-8)
