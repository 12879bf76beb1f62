"""Lesson 10: its explorer and exercises against scikit-learn, and its claims over many samples."""

from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer, StandardScaler

import regression_utils as ru
from regression_course.exercises.lessons.lesson_10_regularization import (
    ridge,
    soft_threshold,
    spline_columns,
)
from regression_course.explorers.controls import list_positions
from tests.support.summaries import parse_numbers

TEST_X, TEST_Y = ru.make_sine(1000, seed=100)


def build_powers(x):
    return np.vander(2 * x - 1, 16, increasing=True)[:, 1:]


def fit_reference_ridge(x, y, penalty):
    return make_pipeline(StandardScaler(), Ridge(len(y) * penalty, solver="svd")).fit(
        build_powers(x), y
    )


def compute_mse(model, X, y):
    return np.mean((model.predict(X) - y) ** 2)


def test_the_explorer_matches_scikit_learn():
    explorer, generator = ru.explore.penalty(), np.random.default_rng(0)
    penalties = list_positions(explorer.controls["penalty"])
    settings = [(penalties[end], sample) for end in (0, -1) for sample in (1, 10)]
    settings += zip(generator.choice(penalties, 10), generator.integers(1, 11, 10), strict=True)
    for penalty, sample in settings:
        explorer.controls["penalty"].value, explorer.controls["sample"].value = penalty, sample
        x, y = ru.make_sine(20, seed=sample + 1)
        model = fit_reference_ridge(x, y, penalty)
        size, *errors = parse_numbers(explorer.summary)[1:4]
        assert size == pytest.approx(np.abs(model[-1].coef_).max(), rel=1e-3)
        expected = (
            compute_mse(model, build_powers(x), y),
            compute_mse(model, build_powers(TEST_X), TEST_Y),
        )
        assert errors == pytest.approx(expected, abs=0.00051)
        grid, curve = explorer.figure.axes[0].lines[2].get_data()
        assert curve == pytest.approx(model.predict(build_powers(grid)), abs=1e-6)


def test_training_error_increases_while_test_error_has_an_interior_minimum():
    explorer = ru.explore.penalty()
    for sample in list_positions(explorer.controls["sample"]):
        explorer.controls["sample"].value = sample
        test_errors, training_errors = (
            line.get_ydata() for line in explorer.figure.axes[2].lines[:2]
        )
        assert (np.diff(training_errors) > 0).all()
        assert test_errors.min() < 0.8 * min(test_errors[0], test_errors[-1])


def test_the_penalty_trades_variance_for_bias_and_beats_least_squares(lesson):
    def predict(seed, penalty):
        x, y = ru.make_sine(20, seed=seed)
        sample = lesson.override(x=x, y=y, penalty=penalty)
        return y.mean() + sample.new_Z @ sample.slopes

    curves = np.array(
        [[predict(seed, penalty) for seed in range(30)] for penalty in (0, 0.003, 30)]
    )
    variance = curves.var(axis=1).mean(axis=1)
    bias = ((curves.mean(axis=1) - np.sin(2 * np.pi * lesson.new_x)) ** 2).mean(axis=1)
    assert variance[0] > 10 * variance[1] > 10 * variance[2]
    assert bias[2] > 10 * bias[1]
    unpenalized, penalized, _ = ((curves - lesson.new_y) ** 2).mean(axis=2)
    assert np.mean(penalized < unpenalized) > 0.9


def test_ridge_alpha_is_n_times_the_penalty_and_the_intercept_is_unpenalized():
    X, y = ru.make_multiple(40, correlation=0.5)
    library = Ridge(alpha=40 * 0.7).fit(X + 3, y)
    assert ridge(X + 3, y, 0.7) == pytest.approx([library.intercept_, *library.coef_])
    assert ridge(X + 3, y + 100, 0.7) - ridge(X + 3, y, 0.7) == pytest.approx([100, 0, 0])
    assert abs(ridge(X / [1000, 1], y, 0.7)[1] / 1000) < 1e-3 * abs(ridge(X, y, 0.7)[1])


@pytest.mark.parametrize("true_slope", [-2, -0.1, 0.2, 3])
def test_on_one_standardized_column_ridge_divides_and_the_lasso_subtracts(true_slope):
    x, y = ru.make_multiple(50, noise=0.2, beta=(1, true_slope))
    z = (x - x.mean()) / x.std()
    ols_slope = LinearRegression().fit(z, y).coef_
    assert ridge(z, y, 0.5)[1:] == pytest.approx(ols_slope / 1.5)
    assert Lasso(alpha=0.5).fit(z, y).coef_ == pytest.approx(soft_threshold(ols_slope, 0.5))


def test_the_lasso_improves_on_55_columns_but_not_on_the_original_ten(lesson):
    selections = set()
    for seed in range(4):
        X, test_X, y, test_y = train_test_split(
            lesson.patients, lesson.progression, test_size=0.5, random_state=seed
        )
        sample = lesson.override(train_X=X, train_y=y, candidates=[1, 2, 4, 8, 16])
        errors = {
            name: compute_mse(model, test_X, test_y) for name, model in sample.final_models.items()
        }
        lasso_error = errors["lasso, 55 columns"]
        assert lasso_error < 0.9 * errors["least squares, 55 columns"]
        assert lasso_error == pytest.approx(errors["least squares, 10 columns"], rel=0.1)
        selections.add(tuple(sample.search.best_estimator_[-1].coef_ != 0))
    assert len(selections) > 2  # the selected columns depend on the sample


def test_ridge_shrinks_the_norm_of_the_slopes_but_not_every_slope(lesson):
    ridge_path, _ = map(np.array, lesson.paths.values())
    assert (np.diff(np.linalg.norm(ridge_path, axis=1)) < 0).all()
    assert (np.diff(np.abs(ridge_path), axis=0) > 0).any()
    s1_path = ridge_path[:, lesson.patients.columns.get_loc("s1")]
    assert s1_path[0] < 0 < s1_path[-1]


def test_with_a_penalty_the_predictions_depend_on_the_reference_level():
    codes = np.arange(30) % 3
    dummies, y = np.eye(3)[codes], 2.0 * codes
    first, last = (Ridge(10).fit(X, y).predict(X) for X in (dummies[:, 1:], dummies[:, :-1]))
    assert np.abs(first - last).max() > 0.3


def test_ridge_takes_the_smallest_slopes_for_a_one_hot_encoding(lesson):
    """Adding a constant to both slopes changes no prediction; the norm is least at a sum of 0."""
    first, second = lesson.encoded_ridge[-1].coef_[2:]
    assert first == pytest.approx(-second) and abs(first) > 0.1


def test_splines_equal_scikit_learns_and_beat_a_polynomial_on_a_sharp_peak():
    x, knots = np.linspace(-5, 5, 120), np.array([-2, -1, -0.5, 0, 0.5, 1, 2])
    peak, all_knots = 1 / (1 + 4 * x**2), np.reshape([-5, *knots, 5], (-1, 1))
    for seed in range(20):
        y = peak + np.random.default_rng(seed).normal(0, 0.04, 120)
        polynomial = np.polynomial.Polynomial.fit(x, y, 10)(x)
        for degree in 1, 3:
            columns = spline_columns(x, knots, degree)
            basis = SplineTransformer(degree=degree, knots=all_knots).fit_transform(x[:, None])
            curve = ru.LinearRegression().fit(columns, y).predict(columns)
            assert curve == pytest.approx(basis @ np.linalg.lstsq(basis, y)[0], abs=1e-8)
            assert np.abs(curve - peak).max() < 0.6 * np.abs(polynomial - peak).max()


@pytest.mark.parametrize("first_seed", [0, 100, 200])
def test_error_peaks_at_as_many_columns_as_rows_unless_there_is_a_penalty(lesson, first_seed):
    def make_multiple(*arguments, seed, **options):
        return ru.make_multiple(*arguments, seed=first_seed + seed, **options)

    reseeded = SimpleNamespace(make_multiple=make_multiple)
    sample = lesson.override(ru=reseeded, Ridge=Ridge, column_counts=[1, 10, 40, 400])
    (one, ten, forty, all_columns), penalized = sample.median_errors.T
    assert all_columns < ten < one < forty / 5
    assert (np.diff(penalized) < 0).all()

    # The minimum-norm solution is the limit of ridge as the penalty tends to 0.
    X, y = sample.fit_X, sample.fit_y
    limit = X.T @ np.linalg.solve(X @ X.T + 40e-9 * np.eye(40), y)
    assert sample.minimum_norm == pytest.approx(limit, abs=1e-8)
