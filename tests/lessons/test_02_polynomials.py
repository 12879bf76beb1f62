"""The claims of lesson 02, on many samples of its cubic."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import regression_utils as ru
from regression_course.exercises.checker import check_function
from regression_course.exercises.lessons.lesson_02_polynomial_regression import (
    fit_polynomial,
    vandermonde,
)
from regression_course.exercises.registry import load_exercises
from regression_course.lessons import find_notebooks, read_notebook
from tests.lessons.cells import execute_cell
from tests.support.summaries import parse_numbers

SAMPLES = [ru.make_cubic(seed=seed) for seed in range(60)]
TEST_SAMPLE = ru.make_cubic(n=1000, seed=100)
TRUE_BETA = np.array([1, 1, -3, 1])


def compute_mse(lesson, degree, training_sample, scored_sample):
    x, y = scored_sample
    return np.mean((lesson.PolynomialModel(degree).fit(*training_sample).predict(x) - y) ** 2)


def fit_by_inverse(x, y, degree):
    V = vandermonde(x, degree)
    return np.linalg.inv(V.T @ V) @ V.T @ y


def compute_true_mse(x, y):
    return np.mean((y - np.polyval(TRUE_BETA[::-1], x)) ** 2)


def test_the_lesson_uses_the_first_seed_with_typical_noise(lesson):
    x, y = next(each for each in SAMPLES[1:] if abs(compute_true_mse(*each) / 16 - 1) < 0.1)
    assert np.array_equal([lesson.x, lesson.y], [x, y])
    assert 0.25 < stats.chi2.cdf(len(y) * compute_true_mse(x, y) / 16, len(y)) < 0.75


def test_the_explorer_starts_with_the_lessons_sample(lesson):
    cells = read_notebook(*find_notebooks(["02"])).cells
    (source,) = [cell.source for cell in cells if cell.source.startswith("ru.explore.")]
    explorer, sample = execute_cell(source, {"ru": ru}), (lesson.x, lesson.y)
    explorer.controls["degree"].value = 3
    assert np.array_equal(explorer.figure.axes[0].lines[2].get_data(), sample)
    expected = [compute_mse(lesson, 3, sample, each) for each in (sample, TEST_SAMPLE)]
    assert parse_numbers(explorer.summary)[1:3] == pytest.approx(expected, rel=1e-3)
    assert "No degree predicts better" in explorer.summary


def test_the_training_error_is_optimistic(lesson):
    training, test = np.transpose(
        [[compute_mse(lesson, 3, each, rows) for rows in (each, TEST_SAMPLE)] for each in SAMPLES]
    )
    assert np.all(training < [compute_true_mse(*each) for each in SAMPLES])
    assert training.mean() == pytest.approx(16 * (21 - 4) / 21, rel=0.1)
    assert test.mean() > compute_true_mse(*TEST_SAMPLE) > training.mean()


@pytest.mark.parametrize("degree", range(6))
def test_the_formula_and_the_exercise_agree_with_statsmodels(lesson, degree):
    V = np.vander(lesson.x, degree + 1, increasing=True)
    expected = sm.OLS(lesson.y, V).fit().params
    assert lesson.override(V=V).beta == pytest.approx(expected)
    assert fit_polynomial(lesson.x, lesson.y, degree) == pytest.approx(expected)


def test_a_line_leaves_curved_residuals_and_a_cubic_does_not(lesson):
    def measure_curvature(x, residuals):
        is_central = np.abs(x) < 1.6
        return residuals[is_central].mean() - residuals[~is_central].mean()

    for x, y in SAMPLES:
        sample = lesson.override(x=x, y=y)
        assert measure_curvature(x, y - sample.line) > 8
        assert abs(measure_curvature(x, y - sample.V @ sample.beta)) < 3


def test_coefficients_converge_as_the_sample_grows():
    def compute_coefficient_error(n):
        fits = [fit_polynomial(*ru.make_cubic(n=n, seed=seed), 3) for seed in range(40)]
        return np.mean((fits - TRUE_BETA) ** 2) ** 0.5

    assert (
        compute_coefficient_error(21)
        > 2 * compute_coefficient_error(210)
        > 4 * compute_coefficient_error(2100)
    )


def test_training_error_never_rises_with_the_degree():
    for x, y in SAMPLES[:20]:
        models = [ru.PolynomialRegression(degree).fit(x, y) for degree in range(1, 21)]
        errors = [np.mean((model.predict(x) - y) ** 2) for model in models]
        assert np.diff(errors).max() < 1e-9
        assert errors[-1] < 1e-9


def test_degree_three_usually_predicts_best_and_close_to_the_noise(lesson):
    degrees = [1, 2, 3, 4, 10, 15, 20]
    errors = np.array(
        [[compute_mse(lesson, d, sample, TEST_SAMPLE) for d in degrees] for sample in SAMPLES]
    )
    assert np.mean(errors.argmin(axis=1) == degrees.index(3)) > 0.7
    assert 16 < errors[:, degrees.index(3)].mean() < 21
    assert errors[:, -1].min() > 100


def test_at_degree_twenty_the_inverse_fails_where_lstsq_does_not(lesson):
    for x, y in SAMPLES[:10]:
        sample = lesson.override(x=x, y=y)
        assert np.abs(sample.V20 @ sample.beta_lstsq - y).max() < 0.05
        assert np.abs(sample.V20 @ fit_polynomial(x, y, 20) - y).max() < 0.05
        assert np.abs(sample.V20 @ sample.beta_inverse - y).max() > 0.05


def test_vandermonde_does_not_overflow_on_large_integers():
    assert vandermonde(np.array([150_000]), 4)[0, -1] == pytest.approx(150_000**4)


def test_only_a_fit_that_loses_digits_gets_advice():
    def fit_by_qr(x, y, degree):
        Q, R = np.linalg.qr(vandermonde(x, degree))
        return np.linalg.solve(R, Q.T @ y)

    exercise = load_exercises()["fit_polynomial"]
    assert "lost digits" in check_function(fit_by_inverse, exercise).message
    assert check_function(fit_by_qr, exercise).status == "passed"
    assert "lost digits" not in check_function(fit_by_qr, exercise).message
