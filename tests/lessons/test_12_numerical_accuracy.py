"""Lesson 12: its explorer against fractions, and its claims on many data sets.

Counts of digits differ between machines, so each test leaves a margin.
"""

import re
import statistics
from fractions import Fraction

import numpy as np
import pytest
from statsmodels.datasets import longley

import regression_utils as ru
from regression_course.exercises.lessons.lesson_12_numerical_accuracy import (
    correct_digits,
    fit_by_qr,
    running_variance,
)
from regression_course.explorers.accuracy import METHODS, SHIFTS

convert_to_fractions = np.vectorize(Fraction)


def make_readings(seed=0):
    return ru.make_polynomial((20, 7, -0.8, 0.026), n=40, x_range=(0, 20), seed=seed)


def fit_exactly(X, y):
    X, y = convert_to_fractions(X), convert_to_fractions(y)
    system = np.column_stack([X.T @ X, X.T @ y])
    for k in range(len(system)):
        scaled = system[k] / system[k, k]
        system = system - np.outer(system[:, k], scaled)
        system[k] = scaled
    return system[:, -1].astype(float)


def build_problem(x, y, degree):
    exact = fit_exactly(np.vander(convert_to_fractions(x), degree + 1, increasing=True), y)
    return np.vander(x, degree + 1, increasing=True), y, exact


def count_correct_digits(X, y, exact, shuffle_count=20):
    """Return each method's minimum count of correct digits over shuffles of the rows."""
    rng, counts = np.random.default_rng(0), {}
    orders = [rng.permutation(len(y)) for _ in range(shuffle_count)]
    for name, method in METHODS.items():
        try:
            counts[name] = min(correct_digits(method(X[r], y[r]), exact).min() for r in orders)
        except np.linalg.LinAlgError:
            counts[name] = 0
    return counts


def compute_log_condition_number(X):
    return np.log10(np.linalg.cond(X / np.linalg.norm(X, axis=0)))


def test_the_explorer_equals_counts_against_fractions():
    explorer, rng, (t, y) = ru.explore.lost_digits(), np.random.default_rng(0), make_readings()
    settings = [(s, d, c) for s in (SHIFTS[0], SHIFTS[-1]) for d in (1, 3) for c in (False, True)]
    settings += [(int(rng.choice(SHIFTS)), int(rng.integers(1, 4)), False) for _ in range(10)]
    for shift, degree, centred in settings:
        for control, value in zip(
            explorer.controls.values(), (shift, degree, centred), strict=True
        ):
            control.value = value
        x = t + shift
        counts = count_correct_digits(
            *build_problem(x - centred * x.mean(), y, degree), shuffle_count=5
        )
        data_axes, digit_axes = explorer.figure.axes
        plotted = {line.get_label(): line.get_ydata() for line in digit_axes.lines}
        for name, count in counts.items():
            displayed = plotted[name][SHIFTS.index(shift)]
            assert displayed == pytest.approx(count, abs=0.5)
            band = re.search(rf"{name} (under 3|3 to 10|over 10)", explorer.summary)[1]
            assert band == ["under 3", "3 to 10", "over 10"][np.digitize(displayed, [3, 10])]
        best = np.polyval(np.polyfit(t, y, degree), t)
        np.testing.assert_allclose(data_axes.lines[-1].get_ydata(), best, rtol=1e-6)


@pytest.mark.parametrize("seed", range(8))
def test_the_digit_counts_are_far_from_the_band_limits(seed):
    t, y = make_readings(seed)
    for x in t, t + 1, t - t.mean():
        assert min(count_correct_digits(*build_problem(x, y, 3)).values()) > 11
    counts = count_correct_digits(*build_problem(2000 + t, y, 3))
    assert 6 < counts.pop("QR") < 9
    assert max(counts.values()) < 2


@pytest.mark.parametrize("seed", range(4))
def test_qr_loses_half_as_many_digits_for_each_tenfold_shift(seed):
    t, y = make_readings(seed)
    near, far = (count_correct_digits(*build_problem(t + shift, y, 1)) for shift in (1e2, 1e7))
    for name, loss in ("QR", 1), ("Cholesky", 2), ("inverse", 2):
        assert (near[name] - far[name]) / 5 == pytest.approx(loss, abs=0.3)


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_the_condition_number_predicts_the_digit_counts(degree):
    t, y = make_readings()
    X, y, exact = build_problem(2000 + t, y, degree)
    counts = count_correct_digits(X, y, exact)
    assert counts["QR"] == pytest.approx(16 - compute_log_condition_number(X), abs=1.5)
    assert counts["Cholesky"] == pytest.approx(
        max(16 - 2 * compute_log_condition_number(X), 0), abs=1.5
    )


def test_fitted_values_stay_accurate_when_coefficients_lose_half_their_digits():
    t, y = make_readings()
    X, y, exact = build_problem(100 + t, y, 3)
    assert count_correct_digits(X, y, exact)["inverse"] < 8
    assert np.abs(X @ METHODS["inverse"](X, y) - X @ exact).max() < 0.05


def test_only_lstsq_is_sensitive_to_column_scaling():
    t, y = make_readings()
    X, y, exact = build_problem(100 + t, y, 2)
    units = np.array([1, 2.0**30, 2.0**60])
    before, after = (
        count_correct_digits(X, y, exact),
        count_correct_digits(X * units, y, exact / units),
    )
    assert after.pop("SVD") < 1 < 10 < before.pop("SVD")
    assert after == pytest.approx(before, abs=1)


def test_scaling_restores_the_rank():
    t, y = make_readings()
    X, y, exact = build_problem(2000 + t, y, 3)
    lengths = np.linalg.norm(X, axis=0)
    assert np.linalg.lstsq(X, y)[2] == 3
    assert count_correct_digits(X / lengths, y, exact * lengths)["SVD"] > 6.5
    assert correct_digits(fit_by_qr(X, y), exact).min() > 6.5


def test_longley_separates_the_methods_and_is_sensitive_to_its_data():
    data = longley.load_pandas()
    X, y = np.column_stack([np.ones(16), data.exog]), data.endog.to_numpy()
    exact = fit_exactly(X, y)
    counts = count_correct_digits(X, y, exact)
    assert max(counts["inverse"], counts["Cholesky"]) + 2 < min(counts["QR"], counts["SVD"])
    assert correct_digits(ru.LinearRegression().fit(data.exog, y).beta_, exact).min() > 15
    for seed in range(5):
        perturbations = (
            np.random.default_rng(seed).uniform(-0.05, 0.05, (200, 16, 1)) * np.eye(7)[1]
        )
        slopes = [fit_by_qr(X + perturbation, y)[1] for perturbation in perturbations]
        assert np.ptp(slopes) > 0.4 * exact[1]


@pytest.mark.parametrize("seed", range(5))
def test_welford_avoids_the_cancellation_of_the_one_pass_formula(seed):
    x = 1e9 + np.random.default_rng(seed).normal(size=30)
    exact = [statistics.pvariance(x[:count].tolist()) for count in range(1, 31)]
    np.testing.assert_allclose(running_variance(x), exact, atol=1e-5)
    assert abs(np.mean(x**2) - np.mean(x) ** 2 - exact[-1]) > 0.3


def test_refinement_recovers_the_digits_that_cholesky_loses(lesson):
    for seed in range(5):
        rows = np.random.default_rng(seed).permutation(16)
        sample = lesson.override(design=lesson.design[rows], employed=lesson.employed[rows])
        assert correct_digits(sample.initial, lesson.longley_exact).min() < 11
        assert correct_digits(sample.refined, lesson.longley_exact).min() > 15


def test_the_chebyshev_basis_stays_well_conditioned_where_centred_powers_do_not(lesson):
    powers_condition, chebyshev_condition = lesson.kappas
    assert chebyshev_condition < 5 < 10_000 < powers_condition


def test_only_predictions_in_the_fitted_basis_are_accurate(lesson):
    numpy_fit, ru_fit, from_powers = lesson.predictions.values()
    np.testing.assert_allclose(ru_fit, numpy_fit, rtol=1e-10)
    assert np.abs(from_powers - numpy_fit).max() > 1e4


def test_the_svd_is_accurate_on_calendar_years_without_the_cut_off(lesson):
    X, y, exact = lesson.calendar
    assert correct_digits(lesson.untruncated_fit, exact).min() > 6
    assert lesson.count_digits(lambda X, y: np.linalg.lstsq(X, y, rcond=1e-30)[0], X, y, exact) > 6


def test_qr_loses_twice_as_many_digits_when_the_residuals_are_large(lesson):
    X = np.vander(np.arange(2000.0, 2040.0), 3, increasing=True)
    residuals = np.tile([1.0, -3.0, 3.0, -1.0], 10)  # a third difference: orthogonal to X
    exact, log_kappa = np.array([2.0**22, 2.0**11, 1.0]), compute_log_condition_number(X)
    for scale, exponent in (0, 1), (2.0**22, 2):
        digits = lesson.count_digits(lesson.solve_by_qr, X, X @ exact + scale * residuals, exact)
        assert digits == pytest.approx(16 - exponent * log_kappa, abs=1.5)


def test_refinement_needs_extra_precision_in_the_dot_products(lesson):
    beta = lesson.initial
    for _ in range(3):
        residuals = (lesson.y_exact - lesson.X_exact @ convert_to_fractions(beta)).astype(float)
        beta = beta + lesson.cho_solve(lesson.factor, lesson.design.T @ residuals)
    assert correct_digits(beta, lesson.longley_exact).min() < 14


def test_the_standard_error_of_the_price_coefficient_equals_the_certified_value(lesson):
    assert lesson.standard_error == pytest.approx(84.9149257747669)  # NIST's Longley data set
    assert lesson.standard_error > np.ptp(lesson.price_slopes)
