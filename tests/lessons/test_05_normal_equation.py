"""Lesson 05: its explorer against a reference descent, and its claims on many data sets."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from statsmodels.regression.linear_model import OLS

import regression_utils as ru
from regression_course.exercises.checker import check_function
from regression_course.exercises.lessons.lesson_05_normal_equation import (
    TIMESTAMP_ARGUMENTS,
    normal_equation,
    r_squared,
)
from regression_course.exercises.registry import load_exercises
from regression_course.explorers.controls import list_positions
from tests.support.summaries import parse_numbers

X_CITIES, Y_CITIES = ru.load_restaurants()[["population", "profit"]].to_numpy().T


def build_design_matrix(x):
    return np.column_stack([np.ones(len(x)), x])


def run_reference_descent(x, y, rate, steps):
    X, beta = build_design_matrix(x), np.zeros(2)
    for _ in range(steps):
        beta = beta - rate * X.T @ (X @ beta - y) / len(y)
    return beta


def simulate_profits(seed):
    return -3.9 + 1.2 * X_CITIES + np.random.default_rng(seed).normal(0, 3, len(X_CITIES))


def test_the_explorer_matches_the_reference_descent():
    explorer, rng = ru.explore.distance_to_exact(), np.random.default_rng(0)
    all_steps, rates = map(list_positions, explorer.controls.values())
    settings = [(all_steps[i], rates[j]) for i in (0, -1) for j in (0, -1)]
    settings += [(int(rng.choice(all_steps)), rng.choice(rates)) for _ in range(8)]
    exact = np.polyfit(X_CITIES, Y_CITIES, 1)[::-1]
    X = build_design_matrix(X_CITIES)
    for steps, rate in settings:
        explorer.controls["steps"].value, explorer.controls["learning_rate"].value = steps, rate
        beta = run_reference_descent(X_CITIES, Y_CITIES, rate, steps)
        distance = np.linalg.norm(beta - exact)
        descent_rss, min_rss = (np.sum((X @ each - Y_CITIES) ** 2) for each in (beta, exact))
        displayed = parse_numbers(explorer.summary.partition(":")[2])[:5]
        expected = (
            distance,
            100 * distance / np.linalg.norm(exact),
            100 * (descent_rss / min_rss - 1),
        )
        np.testing.assert_allclose(displayed[:2], beta, atol=5.1e-5)
        np.testing.assert_allclose(displayed[2:], expected, rtol=6e-3, atol=1e-11)
        assert ("has converged" in explorer.summary) == (distance < 0.001)
        endpoint = explorer.figure.axes[1].lines[-1].get_xydata()
        np.testing.assert_allclose(endpoint, [beta], atol=1e-9)


@pytest.mark.parametrize("seed", range(10))
def test_residuals_are_orthogonal_even_when_a_line_fits_badly(seed):
    x, y = ru.make_cubic(seed=seed, x_range=(0, 5))
    beta = normal_equation(x, y)
    np.testing.assert_allclose(beta, np.polyfit(x, y, 1)[::-1])
    predictions = build_design_matrix(x) @ beta
    np.testing.assert_allclose(build_design_matrix(x).T @ (y - predictions), 0, atol=1e-9)
    assert beta @ [1, x.mean()] == pytest.approx(y.mean())
    assert r_squared(y, predictions) == pytest.approx(predictions.var() / y.var())
    assert r_squared(y, predictions) == pytest.approx(np.corrcoef(x, y)[0, 1] ** 2)
    assert r_squared(y, predictions + 50) == pytest.approx(r2_score(y, predictions + 50))
    assert r_squared(y, predictions + 50) < 0


def test_the_cost_converges_before_the_intercept_in_every_sample():
    for seed in range(20):
        y = simulate_profits(seed)
        exact, beta = normal_equation(X_CITIES, y), ru.descent_path(X_CITIES, y, 0.01, 1500)[-1]
        assert 0.06 < 1 - beta[0] / exact[0] < 0.08
        assert ru.cost(beta, X_CITIES, y) / ru.cost(exact, X_CITIES, y) < 1.005


def test_the_smallest_eigenvalue_predicts_the_step_count():
    X, exact = build_design_matrix(X_CITIES), normal_equation(X_CITIES, Y_CITIES)
    path = ru.descent_path(X_CITIES, Y_CITIES, 0.01, 5000)
    distances = np.linalg.norm(path - exact, axis=1)
    factor = 1 - 0.01 * np.linalg.eigvalsh(X.T @ X / len(X)).min()
    np.testing.assert_allclose(distances[101:] / distances[100:-1], factor)
    assert 2.9 < np.argmax(distances < 0.001) / 1500 < 3.1
    early, late = (
        ru.cost(path[k], X_CITIES, Y_CITIES) - ru.cost(exact, X_CITIES, Y_CITIES)
        for k in (1500, 3000)
    )
    assert late / early == pytest.approx((distances[3000] / distances[1500]) ** 2)


def test_the_standard_errors_match_the_spread_between_samples():
    fits = [normal_equation(X_CITIES, simulate_profits(seed)) for seed in range(1000)]
    standard_errors = ru.LinearRegression().fit(X_CITIES, Y_CITIES).stderr_
    np.testing.assert_allclose(np.std(fits, axis=0), standard_errors, rtol=0.1)


def test_an_inaccurate_solution_passes_with_a_note():
    def fit_uncentred(x, y):
        X = np.column_stack([np.ones(len(x)), x])
        return np.linalg.inv(X.T @ X) @ X.T @ y

    def fit_centred(x, y):
        a, b = fit_uncentred(x - x.mean(), y)
        return a - b * x.mean(), b

    exercise = load_exercises()["normal_equation"]
    for function, has_note in (fit_uncentred, True), (fit_centred, False):
        verdict = check_function(function, exercise)
        assert (verdict.status, "A note" in verdict.message) == ("passed", has_note)
    exact = ru.LinearRegression().fit(*TIMESTAMP_ARGUMENTS).beta_
    np.testing.assert_allclose(normal_equation(*TIMESTAMP_ARGUMENTS), exact, rtol=1e-12)


def test_the_sums_of_squares_match_statsmodels(lesson):
    expected = [lesson.result.centered_tss, lesson.result.ssr, lesson.result.ess]
    assert [lesson.tss, lesson.rss, lesson.ess] == pytest.approx(expected)


def test_the_test_r_squared_of_40_cities_falls_on_either_side_of_the_training_one(lesson):
    rng = np.random.default_rng(0)
    x = rng.choice(X_CITIES, (300, 40))
    y = -3.9 + 1.2 * x + rng.normal(0, 3, x.shape)
    scores = np.array(
        [r_squared(*pair) for pair in zip(y, lesson.exact[0] + lesson.exact[1] * x, strict=True)]
    )
    assert 0.2 < np.mean(scores > lesson.result.rsquared) < 0.8


@pytest.mark.filterwarnings("error")
def test_the_libraries_return_one_of_many_solutions_for_collinear_columns(lesson):
    X = build_design_matrix(lesson.duplicated)
    model = LinearRegression().fit(lesson.duplicated, Y_CITIES)
    with pytest.warns(Warning, match="rank-deficient"):
        result = OLS(Y_CITIES, X).fit()
    solutions = np.linalg.lstsq(X, Y_CITIES)[0], result.params
    for beta in *solutions, np.append(model.intercept_, model.coef_):
        np.testing.assert_allclose(X @ beta, lesson.X @ lesson.exact, atol=1e-6)


@pytest.mark.parametrize(("rate", "is_outside"), [(0.01, False), (0.015, True), (0.02, True)])
def test_the_summary_reports_an_excess_cost_below_the_panel(rate, is_outside):
    explorer = ru.explore.distance_to_exact()
    explorer.controls["steps"].value, explorer.controls["learning_rate"].value = 6000, rate
    assert ("outside the axes: the excess cost curve" in explorer.summary) == is_outside
