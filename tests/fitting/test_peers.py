"""Agreement with statsmodels, NumPy, scikit-learn and the textbook loop."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.ensemble import BaggingRegressor
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import regression_utils as ru
from regression_utils.fitting.cross_validation import split_rows


def load_dataset(name):
    if name == "large":
        return ru.make_multiple(30_000, beta=(1, 2, 3, 4), correlation=0.99)
    data = getattr(sm.datasets, name).load_pandas()
    return data.exog, data.endog


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("name", ["engel", "stackloss", "large"])
def test_statsmodels(name, intercept):
    X, y = load_dataset(name)
    model = ru.LinearRegression(intercept).fit(X, y)
    reference = sm.OLS(y, sm.add_constant(X) if intercept else X).fit()
    assert_allclose(model.beta_[1 - intercept :], reference.params, rtol=1e-10)
    assert_allclose(model.stderr_[1 - intercept :], reference.bse, rtol=1e-10)
    assert_allclose(model.predict(X), reference.fittedvalues, atol=1e-9)
    for kind in "new", "mean":
        expected = reference.get_prediction().conf_int(obs=kind == "new", alpha=0.1)
        assert_allclose(np.transpose(model.interval(X, kind, 0.9)), expected, atol=1e-9)


@pytest.mark.parametrize("degree", [0, 1, 2, 5, 12])
def test_co2_in_calendar_years(degree):
    co2 = sm.datasets.co2.load_pandas().data["co2"].dropna()
    years = (co2.index.year + co2.index.day_of_year / 366).to_numpy()
    model, reference = (
        ru.PolynomialRegression(degree).fit(years, co2),
        Polynomial.fit(years, co2, degree),
    )
    assert_allclose(model.predict(years), reference(years), rtol=1e-11)
    assert_allclose(model.beta_, reference.convert().coef, rtol=1e-7)


@pytest.mark.parametrize("name", ["engel", "stackloss", "longley", "large"])
def test_default_descent_converges(name):
    X, y = load_dataset(name)
    model = ru.GradientDescent().fit(X, y)
    assert model.converged_
    assert_allclose(model.beta_, ru.LinearRegression().fit(X, y).beta_, rtol=1e-7)
    assert model.cost_history_[0] == pytest.approx(np.mean(y**2) / 2)


def test_descent_on_correlated_columns_names_the_columns():
    X, y = ru.make_multiple(correlation=0.9999999)
    with pytest.raises(ValueError, match="'x1', 'x3' are strongly correlated"):
        ru.GradientDescent().fit(np.c_[X[:, 0], np.sin(np.arange(100)), X[:, 1]], y)


@pytest.mark.parametrize("momentum", [0, 0.9])
@pytest.mark.parametrize("steps", [0, 1, 7, 1500])
def test_paths_match_the_textbook_loop(steps, momentum):
    X, y = ru.make_multiple(correlation=0.5)
    columns, path, velocity = sm.add_constant(X), [np.array([1.0, -1, 2])], 0
    for _ in range(steps):
        velocity = momentum * velocity - 0.01 * columns.T @ (columns @ path[-1] - y) / len(y)
        path.append(path[-1] + velocity)
    assert_allclose(ru.descent_path(X, y, 0.01, steps, path[0], momentum), path, atol=1e-11)
    if not momentum:
        model = ru.GradientDescent(0.01, steps, path[0]).fit(X, y)
        assert_allclose(model.path_, path, atol=1e-11)
        assert_allclose(model.cost_history_, [np.mean((columns @ b - y) ** 2) / 2 for b in path])
        assert_allclose(ru.minibatch_path(X, y, 0.01, len(y), steps, path[0]), path, atol=1e-11)


def test_minibatches_use_each_row_once_and_follow_the_schedule():
    y = [3, 9, 4, 20]  # with x = 0, a rate of 1 / (step + 1) keeps a running mean
    path = ru.minibatch_path([0] * 4, y, lambda step: 1 / (step + 1), batch_size=1, epochs=2)
    assert_allclose(path[[4, 8], 0], [9, 9])


@pytest.mark.parametrize("rate", [0.005, 0.02, 0.0243])
@pytest.mark.parametrize("steps", [1500, 4000, 40_000, None])
def test_converged_matches_the_actual_error(rate, steps):
    x, y = ru.load_restaurants().T.to_numpy()
    model = ru.GradientDescent(rate, steps).fit(x, y)
    error = abs(model.beta_ / np.polyfit(x, y, 1)[::-1] - 1).max()
    assert error < 1e-6 if model.converged_ else error > 1e-7
    assert ("not converged" in repr(model)) != model.converged_


def test_cost_surface():
    x, y = ru.make_linear()
    intercepts, slopes = np.linspace(-3, 3, 4), np.linspace(0, 4, 3)
    expected = [[np.mean((a + b * x - y) ** 2) / 2 for a in intercepts] for b in slopes]
    assert_allclose(ru.cost_surface(x, y, intercepts, slopes), expected)
    assert_allclose(ru.cost_surface([2], [1], [0, 1], [1]), [[0.5, 2]])


@pytest.mark.parametrize("folds", [2, 5, 41])
def test_degree_errors_match_a_loop(folds):
    x, y = ru.make_cubic(41)
    errors = ru.degree_errors(x, y, 6, folds, seed=3)
    for degree, train, validation in zip(range(1, 7), errors.train, errors.validation, strict=True):
        residuals = []
        for held_out in split_rows(41, folds, seed=3):
            curve = Polynomial.fit(np.delete(x, held_out), np.delete(y, held_out), degree)
            residuals.extend(curve(x[held_out]) - y[held_out])
        assert validation == pytest.approx(np.mean(np.square(residuals)))
        assert train == pytest.approx(np.mean((Polynomial.fit(x, y, degree)(x) - y) ** 2))
    assert ru.degree_errors(*ru.make_cubic(41, noise=0), 12, folds).best == 3


@pytest.mark.parametrize(
    "model", [ru.LinearRegression, ru.PolynomialRegression, ru.GradientDescent]
)
def test_scikit_learn_tools(model):
    x, y = ru.make_linear()
    X, pipeline = x[:, None], make_pipeline(StandardScaler(), model())
    assert_allclose(cross_val_score(pipeline, X, y), cross_val_score(LinearRegression(), X, y))
    assert pipeline.fit(X, y)._repr_html_()
    fitted = model().fit(X, y)
    assert not hasattr(clone(fitted), "beta_")


def test_scikit_learn_conventions():
    X, y = load_dataset("stackloss")
    with pytest.raises(NotFittedError):
        ru.LinearRegression().predict(X)
    model = ru.LinearRegression().fit(X, y)
    expected = LinearRegression().fit(X, y).feature_names_in_
    np.testing.assert_array_equal(model.feature_names_in_, expected, strict=True)
    assert not hasattr(model.fit(X.to_numpy(), y), "feature_names_in_")
    assert BaggingRegressor(model, random_state=0).fit(X, y).score(X, y) > 0.8


def test_grid_search():
    search = GridSearchCV(ru.PolynomialRegression(), {"degree": [1, 2, 3]})
    assert search.fit(*ru.make_cubic(100)).best_params_ == {"degree": 3}


def test_a_fit_loads_no_heavy_library():
    code = "import regression_utils as ru, sys; ru.LinearRegression().fit(*ru.make_linear());"
    loaded = subprocess.check_output(
        [sys.executable, "-c", code + "print(*sys.modules)"], text=True
    )
    assert not {"sklearn", "statsmodels", "matplotlib", "pandas"} & set(loaded.split())


def test_the_package_is_short_enough_to_read():
    paths = Path(ru.__file__).parent.rglob("*.py")
    assert sum(len(path.read_text("utf-8").splitlines()) for path in paths) <= 1800
