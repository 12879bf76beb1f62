"""The claims of lesson 06, and the numbers of its explorer."""

import re

import numpy as np
import pytest
from numpy.polynomial.legendre import legvander
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.preprocessing import StandardScaler

import regression_utils as ru
from regression_course.exercises.lessons.lesson_06_overfitting import (
    cross_validate,
    scale_like_training,
    split,
)
from regression_course.explorers.overfitting import DEGREES, SIZES

GRID = np.linspace(0, 1, 101)
TRUE_CURVE = np.sin(2 * np.pi * GRID)
NOISE_VARIANCE = 0.3**2
rng = np.random.default_rng(6)
SETTINGS = [(d, n) for d in (DEGREES[0], DEGREES[-1]) for n in (SIZES[0], SIZES[-1])]
SETTINGS += [(int(rng.choice(DEGREES)), int(rng.choice(SIZES))) for _ in range(5)]


def build_basis(x, degree):
    return legvander(2 * x - 1, degree)


def compute_smoother_matrix(x, degree, new_x):
    """The matrix that turns y into the least-squares predictions at `new_x`."""
    return build_basis(new_x, degree) @ np.linalg.pinv(build_basis(x, degree))


def compute_mse(degree, x, y, new_x, new_y):
    return np.mean((compute_smoother_matrix(x, degree, new_x) @ y - new_y) ** 2)


def compute_bias_and_variance(degree, n):
    """Bias² and variance with no simulation: the predictions are linear in y."""
    x = np.linspace(0, 1, n)
    weights = compute_smoother_matrix(x, degree, GRID)
    bias = weights @ np.sin(2 * np.pi * x) - TRUE_CURVE
    return np.mean(bias**2), NOISE_VARIANCE * np.mean(np.sum(weights**2, axis=1))


@pytest.fixture(scope="module")
def explorer():
    return ru.explore.bias_variance()


def read_summary_numbers(explorer, degree, n):
    """Bias², variance, irreducible error, their sum, and the measured error."""
    explorer.controls["degree"].value, explorer.controls["n"].value = degree, n
    return [float(number) for number in re.findall(r"\d+\.\d+", explorer.summary)]


@pytest.mark.parametrize(("degree", "n"), SETTINGS)
def test_the_explorer_equals_direct_fits(explorer, degree, n):
    ys = np.array([ru.make_sine(n, seed=seed)[1] for seed in range(200)])
    test_ys = np.array([ru.make_sine(101, seed=1000 + seed)[1] for seed in range(200)])
    model = LinearRegression(fit_intercept=False).fit(
        build_basis(np.linspace(0, 1, n), degree), ys.T
    )
    curves = model.predict(build_basis(GRID, degree)).T
    parts = [
        np.mean((curves.mean(axis=0) - TRUE_CURVE) ** 2),
        curves.var(axis=0).mean(),
        NOISE_VARIANCE,
    ]
    expected = [*parts, sum(parts), np.mean((curves - test_ys) ** 2)]
    assert read_summary_numbers(explorer, degree, n) == pytest.approx(expected, abs=0.00051)
    assert ("Bias² outweighs" in explorer.summary) == (parts[0] > parts[1])
    (average_line,) = [
        line for line in explorer.figure.axes[0].lines if line.get_label() == "average fit"
    ]
    assert average_line.get_ydata() == pytest.approx(curves.mean(axis=0), abs=1e-8)


@pytest.mark.parametrize("n", SIZES)
def test_squared_bias_variance_and_noise_sum_to_the_error(explorer, n):
    for degree in DEGREES:
        squared_bias, variance, noise, _, measured = read_summary_numbers(explorer, degree, n)
        assert squared_bias + variance + noise == pytest.approx(measured, abs=0.003)
        assert sum(compute_bias_and_variance(degree, n)) + NOISE_VARIANCE == pytest.approx(
            measured, rel=0.08
        )
        assert measured < explorer.figure.axes[1].get_ylim()[1]


def test_more_points_reduce_the_variance_and_raise_the_best_degree(explorer):
    few, many = (
        np.array([compute_bias_and_variance(degree, n) for degree in DEGREES]) for n in (20, 200)
    )
    assert (many[:, 1] < few[:, 1] / 8).all()
    assert many[:, 0] == pytest.approx(few[:, 0], abs=0.01)
    assert (np.diff(few[:, 1]) > 0).all()
    assert few[-1, 0] < 1e-9  # degree 14's bias² in the lesson's table is simulation error
    assert few[[0, 2], 0] == pytest.approx(few[[1, 3], 0])  # an even degree removes no bias
    for n, parts, best in (20, few, 3), (200, many, 5):
        assert DEGREES[parts.sum(axis=1).argmin()] == best
        read_summary_numbers(explorer, 1, n)
        assert f"degree {best} does best" in explorer.summary


def test_the_exercises_agree_with_scikit_learn():
    x, y = ru.make_sine(n=32)
    fold = np.random.default_rng(0).permutation(32) % 5
    predictions = cross_val_predict(
        LinearRegression(), build_basis(x, 4), y, cv=PredefinedSplit(fold)
    )
    assert cross_validate(x, y, 4, fold) == pytest.approx(np.mean((predictions - y) ** 2))
    scaler = StandardScaler().fit(x[:, None])
    for actual, values in zip(scale_like_training(x, y), (x, y), strict=True):
        assert actual == pytest.approx(scaler.transform(values[:, None]).ravel())


def test_folds_select_a_more_stable_degree_than_one_split():
    def select_by_one_split(x, y, seed):
        parts = split(x, y, np.random.default_rng(seed).permutation(30), 0.2)
        return np.argmin([compute_mse(degree, *parts) for degree in range(1, 13)])

    is_more_stable = []
    for x, y in (ru.make_sine(seed=seed) for seed in range(10)):
        split_choices = [select_by_one_split(x, y, seed) for seed in range(8)]
        fold_choices = [ru.degree_errors(x, y, 12, seed=seed).best for seed in range(8)]
        is_more_stable.append(np.std(fold_choices) < np.std(split_choices))
    assert np.mean(is_more_stable) >= 0.8


def test_cross_validation_selects_a_good_degree_and_underestimates_its_error():
    is_near_best, optimism = [], []
    for seed in range(80):
        x, y = ru.make_sine(seed=seed)
        errors = ru.degree_errors(x, y, 12)
        test_errors = [
            compute_mse(degree, x, y, GRID, TRUE_CURVE) + NOISE_VARIANCE
            for degree in errors.degrees
        ]
        is_near_best.append(test_errors[errors.best - 1] < 1.2 * min(test_errors))
        optimism.append(test_errors[errors.best - 1] - errors.validation.min())
    assert np.mean(is_near_best) > 0.8
    assert np.mean(optimism) > 0


def test_more_rows_reduce_the_generalization_gap_but_not_the_bias(lesson):
    training_error, test_error = lesson.compute_mean_errors(9, 15)
    assert training_error < NOISE_VARIANCE / 2 and test_error > 1.5 * NOISE_VARIANCE
    assert lesson.compute_mean_errors(9, 400) == pytest.approx(
        (NOISE_VARIANCE, NOISE_VARIANCE), rel=0.05
    )
    assert min(lesson.compute_mean_errors(1, 400)) > 3 * NOISE_VARIANCE


def test_selecting_a_predictor_before_the_split_leaks_the_response(lesson):
    inputs = {"splits": lesson.splits, "compute_mse": lesson.compute_mse}
    scores = []
    for seed in range(20):
        sample = lesson.override(generator=np.random.default_rng(seed), **inputs)
        errors = np.mean([sample.leaky_errors, sample.correct_errors], axis=1)
        scores.append(errors / np.mean(sample.baseline_errors))
    with_leakage, without_leakage = np.transpose(scores)
    assert np.mean(with_leakage < 0.85) > 0.9
    assert np.mean(without_leakage > 1) > 0.8


def test_the_pipelines_equal_the_explicit_loops_in_every_fold(lesson):
    assert -lesson.fold_scores == pytest.approx(lesson.fold_errors)
    assert -lesson.pipeline_scores == pytest.approx(lesson.correct_errors)


def test_the_end_points_dominate_the_validation_error_of_the_highest_degree(lesson):
    x, y, squared_residuals = lesson.x, lesson.y, np.empty(30)
    for train, fold in lesson.splits:
        predictions = compute_smoother_matrix(x[train], 12, x[fold]) @ y[train]
        squared_residuals[fold] = (y[fold] - predictions) ** 2
    assert squared_residuals.mean() == pytest.approx(lesson.errors.validation[-1])
    assert squared_residuals[[0, -1]].sum() > 0.5 * squared_residuals.sum()


def test_the_seasons_account_for_most_of_the_residual_variance(lesson):
    year, ppm = lesson.year[lesson.past], lesson.ppm[lesson.past]
    residuals = ppm - np.polynomial.Polynomial.fit(year, ppm, 2)(year)
    month = (year % 1 * 12).astype(int)
    monthly_means = np.bincount(month, residuals) / np.bincount(month)
    assert np.var(residuals - monthly_means[month]) < 0.2 * np.var(residuals)


def test_scaling_leaves_least_squares_predictions_unchanged():
    x, y = ru.make_sine()
    scaled, new = scale_like_training(x, GRID)
    assert np.polyval(np.polyfit(scaled, y, 5), new) == pytest.approx(
        compute_smoother_matrix(x, 5, GRID) @ y
    )


@pytest.mark.parametrize("cutoff_year", [1984, 1987, 1990])
def test_only_a_split_by_time_rejects_a_high_degree(lesson, cutoff_year):
    year, ppm, compute_rmse = lesson.year, lesson.ppm, lesson.compute_rmse
    past, early = year < cutoff_year, year < cutoff_year - 10
    for seed in range(3):
        shuffled = ru.degree_errors(year[past], ppm[past], 9, seed=seed).validation[1:] ** 0.5
        assert shuffled.max() < 1.05 * shuffled.min()
    selected = min(range(1, 10), key=lambda degree: compute_rmse(degree, early, past & ~early))
    assert selected <= 4
    assert compute_rmse(9, past, ~past) > 10 * compute_rmse(selected, past, ~past)
