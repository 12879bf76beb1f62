"""Coefficients against certified values and against rational arithmetic."""

import json
from fractions import Fraction

import numpy as np
import pytest
import scipy.linalg

import regression_utils as ru
from regression_utils.fitting import solver
from regression_utils.fitting.rank import DegreeError

NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST += [f"Wampler{k}" for k in range(1, 6)]


def solve_exactly(columns, y):
    """Gauss-Jordan elimination on the normal equation, in fractions."""
    columns = np.array([[Fraction(v) for v in column] for column in [*columns, y]])
    system = columns[:-1] @ columns.T
    for k in range(len(system)):
        pivot = system[k] / system[k, k]
        system = system - np.outer(system[:, k], pivot)
        system[k] = pivot
    return system[:, -1].astype(float)


def fit_polynomial_exactly(x, y, degree):
    return solve_exactly([[Fraction(v) ** k for v in x] for k in range(degree + 1)], y)


@pytest.mark.parametrize("name", NIST)
def test_nist(name, reference):
    certified = json.loads((reference / "nist/certified.json").read_text())[name]
    data = np.loadtxt(reference / f"nist/{name}.csv", delimiter=",", skiprows=1)
    X, y = data[:, 1:], data[:, 0]
    beta, stderr = (np.array(certified[key], float) for key in ("coefficients", "standard_errors"))
    if X.shape[1] == 1 and len(beta) > 2:
        model = ru.PolynomialRegression(len(beta) - 1).fit(X, y)
    else:
        model = ru.LinearRegression(certified["intercept"]).fit(X, y)
    np.testing.assert_allclose(model.beta_[-len(beta) :], beta, rtol=1e-13)
    known = stderr != 0
    np.testing.assert_allclose(model.stderr_[-len(beta) :][known], stderr[known], rtol=1e-12)


@pytest.mark.parametrize("seed", range(60))
def test_linear_fits_have_13_digits(seed):
    rng = np.random.default_rng(seed)
    n, p, intercept = rng.integers(8, 60), rng.integers(1, 6), seed % 5 != 0
    X = rng.normal(size=(n, 1)) + rng.normal(size=(n, p)) * 10.0 ** rng.integers(-5, 1)
    X = (X + 10.0 ** rng.integers(0, 9 if intercept else 3, p)) * 10.0 ** rng.integers(-12, 12, p)
    beta = rng.normal(size=p) / X.std(axis=0) * rng.integers(0, 2, p)
    y = X @ beta + rng.normal(size=n) * rng.choice([0, 1e-9, 1, 1e9])
    expected = solve_exactly([[1] * n] * intercept + list(X.T), y)
    fitted = ru.LinearRegression(intercept).fit(X, y).beta_
    np.testing.assert_allclose(fitted[1 - intercept :], expected, rtol=1e-13)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    ("start", "span", "degree"), [(1990, 35, 8), (1.7e9, 3600, 3), (-1, 2, 10), (0, 1e-6, 5)]
)
def test_polynomial_fits_have_13_digits(start, span, degree, seed):
    rng = np.random.default_rng(seed)
    t = rng.uniform(size=30)
    x, y = start + span * t, 1 + t**2 + rng.normal(size=30) * [0, 1e-8, 1, 1e8][seed % 4]
    fitted = ru.PolynomialRegression(degree).fit(x, y).beta_
    np.testing.assert_allclose(fitted, fit_polynomial_exactly(x, y, degree), rtol=1e-13)


def test_the_largest_small_fit_has_13_digits():
    x = np.random.default_rng(0).uniform(1e6, 1e6 + 1, 10_000)
    expected = fit_polynomial_exactly(x, 0.1 * x, 1)  # the intercept is nothing but rounding
    for model in ru.LinearRegression(), ru.PolynomialRegression(1):
        np.testing.assert_allclose(model.fit(x, 0.1 * x).beta_, expected, rtol=1e-13)


def draw_columns(kind, rng, n, p):
    """Repeated and sorted values make rounding errors systematic, so they do not average out."""
    return {
        "uniform": rng.uniform(0, 10, (n, p)),
        "discrete": rng.integers(0, 12, (n, p)) / 10,
        "skewed": np.sort(rng.lognormal(size=(n, p)), axis=0),
        "offset": 100 + rng.normal(size=(n, p)),
    }[kind]


@pytest.mark.parametrize("kind", ["uniform", "discrete", "skewed", "offset"])
@pytest.mark.parametrize("is_polynomial", [False, True])
def test_the_error_bound_skips_exact_arithmetic_only_where_that_is_safe(kind, is_polynomial):
    rng = np.random.default_rng(0)
    for _ in range(60):
        n, size = rng.choice([40, 300, 2000]), rng.integers(1, 8)
        X = draw_columns(kind, rng, n, 1 if is_polynomial else size)
        y = rng.choice([0, 1, 1000]) + np.sin(X) @ rng.integers(0, 2, X.shape[1]) + X[:, 0]
        y += rng.normal(size=n) * rng.choice([1e-5, 0.01, 1, 100])
        model = ru.PolynomialRegression(size) if is_polynomial else ru.LinearRegression()
        if rng.random() < 0.3:  # residuals that dwarf the fitted values
            y += 1e4 * (y - model.fit(X, y).predict(X))
        beta, stderr = model.fit(X, y).beta_, model.stderr_
        with pytest.MonkeyPatch.context() as patch:  # exact arithmetic, which is tested above
            patch.setattr(solver, "TOLERANCE", 0)
            np.testing.assert_allclose(beta, model.fit(X, y).beta_, rtol=1e-13)
        np.testing.assert_allclose(stderr, model.stderr_, rtol=1e-12)


@pytest.mark.parametrize("n", [100, 1000, 3000])
def test_well_conditioned_fits_need_no_exact_arithmetic(n, monkeypatch):
    monkeypatch.delattr(solver, "_refine_exactly")
    for seed in range(20):
        X, y = ru.make_multiple(n, seed=seed, beta=[0, 1, 0, 0, 5, -2])
        expected = np.linalg.lstsq(np.c_[np.ones(n), X], y)[0]
        np.testing.assert_allclose(ru.LinearRegression().fit(X, y).beta_, expected, atol=1e-12)
        x, y = ru.make_linear(n, seed=seed)
        expected = np.polynomial.Polynomial.fit(x, y, 5).convert().coef
        np.testing.assert_allclose(ru.PolynomialRegression(5).fit(x, y).beta_, expected, atol=1e-10)


def test_a_perfect_fit_has_exact_coefficients_and_no_standard_error():
    for model in ru.LinearRegression(), ru.PolynomialRegression():
        model.fit([1, 2, 4, 7], [5, 7, 11, 17])
        assert (list(model.beta_), list(model.stderr_)) == ([3, 2], [0, 0])


@pytest.mark.parametrize("offset", [0, 100, 1.7e9])
@pytest.mark.parametrize("intercept", [True, False])
def test_predictions_on_many_rows_keep_their_digits(offset, intercept):
    x = offset + np.arange(100_000.0)
    y = 7 + 3 * (x - offset) if intercept else 3 * x
    model = ru.LinearRegression(intercept).fit(x[:100], y[:100])
    np.testing.assert_allclose(model.predict(x), y, rtol=1e-13)


def test_zero_coefficients_are_exactly_zero():
    x = np.arange(-3.0, 8)
    assert list(ru.PolynomialRegression(5).fit(x, x**2).beta_) == [0, 0, 1, 0, 0, 0]
    assert list(ru.LinearRegression().fit(x, 0 * x).beta_) == [0, 0]
    assert list(ru.LinearRegression().fit(x, 0 * x + 0.1).beta_) == [0.1, 0]


@pytest.mark.parametrize("noise", [0, 1, 1000])
@pytest.mark.parametrize("independent_scale", [1000, 1, 0.03, 1e-3, 1e-6])
def test_large_fits_are_within_a_digit_of_qr(independent_scale, noise):
    errors, qr_errors = [], []
    for seed in range(7):
        rng = np.random.default_rng(seed)
        X = 50 + rng.normal(size=(30_000, 1)) + independent_scale * rng.normal(size=(30_000, 3))
        y = 3 + X @ [1, -2, 0.5] + noise * rng.normal(size=len(X))
        with pytest.MonkeyPatch.context() as patch:  # refinement, which is tested above
            patch.setattr("regression_utils.fitting.solver.SMALL_FIT_SIZE", np.inf)
            exact = ru.LinearRegression().fit(X, y).coef_
        Q, R = np.linalg.qr((X - X.mean(axis=0)) / X.std(axis=0))
        qr_slopes = scipy.linalg.solve_triangular(R, Q.T @ (y - y.mean())) / X.std(axis=0)
        qr_errors.append(abs(qr_slopes / exact - 1).max())
        errors.append(abs(ru.LinearRegression().fit(X, y).coef_ / exact - 1).max())
    assert np.median(errors) <= 10 * max(np.median(qr_errors), 2.3e-16)


@pytest.mark.parametrize("seed", range(30))
def test_training_error_never_rises_with_the_degree(seed):
    rng = np.random.default_rng(seed)
    n = rng.choice([26, 40, 200, 1500])
    x = [rng.uniform(2000, 2025, n), rng.lognormal(size=n), rng.normal(size=n)][seed % 3]
    y, errors = np.sin(x) + rng.normal(size=n), []
    for degree in range(26):
        try:
            errors.append(np.mean((ru.PolynomialRegression(degree).fit(x, y).predict(x) - y) ** 2))
        except DegreeError as error:
            assert error.highest == degree - 1 > 7
            break
    assert np.diff(errors).max() <= 1e-12 * y.var()
