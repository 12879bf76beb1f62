"""Ordinary input gets the right answer, and bad input a clear error."""

import datetime
import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from numpy.testing import assert_allclose

import regression_utils as ru

MODELS = [ru.LinearRegression, ru.PolynomialRegression, ru.GradientDescent]
MULTIPLE_PREDICTOR_MODELS = [ru.LinearRegression, ru.GradientDescent]
x, y = [1, 2, 4, 7, 11], [2, 1, 5, 6, 13]
frame = pd.DataFrame({"a": [1e6, 5e6, 2e6, 8e6, 3e6], "b": [0.03, 0.01, 0.05, 0.04, 0.02]})
target = pd.Series([6, 8, 9, 14, 7])


@pytest.mark.parametrize("dtype", [int, np.int32, np.float32, float])
def test_calendar_years(dtype):
    years = np.arange(2015, 2025).astype(dtype)
    model = ru.PolynomialRegression(3).fit(years, (years - 2020) ** 3)
    assert list(model.beta_) == [-(2020**3), 3 * 2020**2, -3 * 2020, 1]
    assert_allclose(model.predict([2020, 2030]), [0, 1000], atol=1e-11)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("x", "y", "beta"),
    [
        (1_700_000_000 + 60 * np.arange(5), range(20, 25), [20 - 1.7e9 / 60, 1 / 60]),
        (np.arange(1, 6) * 1e15, [9, 8, 7, 6, 5], [10, -1e-15]),
        ([1000, 1500, 2000, 2500], [150, 200, 250, 300], [50, 0.1]),
    ],
)
def test_extreme_scales(model, x, y, beta):
    fitted = model().fit(x, y)
    assert_allclose(fitted.beta_, beta, rtol=1e-9)
    assert_allclose(fitted.predict(x), y, rtol=1e-12)


@pytest.mark.parametrize("model", MULTIPLE_PREDICTOR_MODELS)
def test_columns_are_matched_by_name(model):
    fitted = model().fit(frame, target)
    assert_allclose(fitted.beta_, [2, 1e-6, 100], rtol=1e-8)
    assert_allclose(fitted.predict(frame[["b", "a"]].assign(city="text")), target)
    assert_allclose(fitted.predict(frame[["b", "a"]].iloc[1]), [8])
    assert_allclose(fitted.predict([5e6, 0.01]), [8])
    with pytest.raises(ValueError, match=r"lacks \['b'\]"):
        fitted.predict(frame[["a"]])
    with pytest.raises(ValueError, match="1 column.*2 predictor"):
        fitted.predict([1, 2, 3])


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("select", [lambda table: table[["x"]], lambda table: table["x"]])
def test_one_row_of_a_table_gets_one_prediction(model, select):
    table = pd.DataFrame({"other": y, "x": x, "city": list("vwxyz")})
    fitted = model().fit(select(table), 1 + 2 * table["x"])
    assert_allclose(fitted.predict(table.iloc[2]), [9])
    assert fitted.predict(table[["other", "x"]].iloc[2]).shape == (1,)
    # A column stays a column, even if one of its row labels is the predictor's name.
    assert_allclose(fitted.predict(table.set_index("city")["x"]), 1 + 2 * np.array(x))


@pytest.mark.parametrize("row_count", [3, 100_000])
@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize("response", [y, [4] * 5])  # the second gives a slope of zero
@pytest.mark.parametrize("model", [ru.LinearRegression(), *map(ru.PolynomialRegression, [0, 2])])
def test_predict_names_a_missing_row(model, response, value, row_count):
    X = np.ones(row_count)
    X[2] = value
    with pytest.raises(ValueError, match=r"missing.*row 2 "):
        model.fit(x, response).predict(X)


def test_predict_validates_a_frame_however_pandas_stores_it():
    fitted = ru.LinearRegression().fit(frame, target)
    for table in frame, pd.DataFrame(frame.to_numpy(), columns=frame.columns):
        assert_allclose(fitted.predict(table), target)
        with pytest.raises(ValueError, match="'b' of X has missing.*row 2"):
            fitted.predict(table.replace(0.05, np.nan))
    with pytest.raises(ValueError, match="categorical"):
        ru.LinearRegression().fit(x, y).predict(pd.DataFrame({"x": pd.Categorical([1.0, 2.0])}))


def test_a_series_is_a_column_if_the_predictor_has_an_integer_name():
    fitted = ru.LinearRegression().fit(pd.DataFrame(x), 2 * np.array(x))
    assert_allclose(fitted.predict(pd.Series([1, 2, 3])), [2, 4, 6])


@pytest.mark.parametrize("model", MULTIPLE_PREDICTOR_MODELS)
@pytest.mark.parametrize("fit_frame", [pd.DataFrame, pl.DataFrame])
def test_polars_columns_are_matched_by_name(model, fit_frame):
    fitted = model().fit(fit_frame(frame.to_dict("list")), target)
    reordered = {"city": list("pqrst"), "b": list(frame["b"]), "a": list(frame["a"])}
    for new_frame in pl.DataFrame, pd.DataFrame:
        assert_allclose(fitted.predict(new_frame(reordered)), target)
        with pytest.raises(ValueError, match=r"lacks \['b'\]"):
            fitted.predict(new_frame({"a": [1], "c": [2]}))


def test_integers_do_not_overflow():
    integers = np.arange(1, 101)
    fits = [
        ru.PolynomialRegression(10).fit(v, np.sqrt(integers)).beta_
        for v in (integers, integers * 1.0)
    ]
    assert list(fits[0]) == list(fits[1])


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "container",
    [
        tuple,
        pd.Series,
        pd.DataFrame,
        pl.Series,
        pl.DataFrame,
        lambda v: np.array(v)[:, None],
        lambda v: pd.Series(v, dtype="Int64"),
        lambda v: pd.DataFrame({"x": v}, dtype="Float64"),
        lambda v: np.array(v, dtype=np.uint8),
        lambda v: [Decimal(k) for k in v],
        np.ma.array,
    ],
)
def test_containers(model, container):
    fitted = model().fit(container(x), container(y))
    assert_allclose(fitted.beta_, np.polyfit(x, y, 1)[::-1])
    assert_allclose(fitted.predict(3), [np.polyval(np.polyfit(x, y, 1), 3)])
    assert fitted.score(container(x), container(y)) == pytest.approx(np.corrcoef(x, y)[0, 1] ** 2)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("dtype", [bool, "boolean"])
def test_booleans(model, dtype):
    flags = pd.Series([True, False, True, False], dtype=dtype)
    assert_allclose(model().fit(flags, [5, 1, 7, 3]).beta_, [2, 4])


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([1, np.nan, 3, np.inf, 5], y, r"missing.*rows 1, 3 \(counting"),
        (x, [1, 2, None, 4, 5], "y has missing.*row 2"),
        (np.ma.array(x, mask=[0, 0, 0, 1, 0]), y, "masked.*row 3"),
        (pd.Series([True, None], ["p", "q"], "boolean"), [1, 2], "missing.*row q"),
        (pd.DataFrame({"k": [1, None]}, dtype="Int64"), [1, 2], "'k'.*missing.*row 1"),
        (x, y[1:], "5 rows but y has 4"),
        ([], [], "needs rows"),
        (frame[:0], [], "needs rows"),
        (list("12345"), y, "text.*to_numeric"),
        (pd.Series(x, dtype="category"), y, "get_dummies"),
        (pd.date_range("2024", periods=5), y, "dates"),
        (pd.Series(pd.date_range("2024", periods=5, tz="UTC")), y, "dates"),
        ([datetime.date(2024, 1, day) for day in x], y, "dates"),
        (np.array(x) + 1j, y, "complex"),
        (scipy.sparse.csr_array(np.c_[x]), y, r"sparse.*X\.toarray"),
        (pl.DataFrame({"k": [1, None]}), [1, 2], "'k'.*missing.*row 1"),
        (pl.DataFrame({"k": ["p", "q"]}, {"k": pl.Categorical}), [1, 2], "'k'.*get_dummies"),
        (np.array([[1, 2], [np.nan, 3], [2, 5]])[:, 0], [1, 2, 3], "missing.*row 1"),
        ({"a": x}, y, "dict"),
        ([[1], [2, 3]], [1, 2], "differ in length"),
        ([0.1] * 5, y, "constant"),
        ([0.3, 0.1 + 0.2] * 2, y[1:], "constant|clustered"),
        ([1], [2], "1 row; fitting 2 coefficients|cannot support degree 1"),
        (x, np.ones((5, 2)), "one column"),
        (np.array(x) * 1e200, y, "units"),
        (x, np.array(y) * 1e-200, "units"),
        (pd.Series(x), pd.Series(y)[::-1], "different order"),
    ],
)
def test_invalid_data(model, X, y, message):
    fitted = model().fit([0, 1, 2], [1, 3, 5])
    with pytest.raises(ValueError, match=message):
        fitted.fit(X, y)
    assert_allclose(fitted.predict(10), [21])  # the earlier fit is intact


@pytest.mark.parametrize("model", MULTIPLE_PREDICTOR_MODELS)
@pytest.mark.parametrize("dtype", [np.float32, float])
@pytest.mark.parametrize("n", [20, 20_000])
def test_collinear_columns_are_named(model, dtype, n):
    celsius, wind, sales = np.random.default_rng(0).uniform(0, 30, (3, n)).astype(dtype)
    weather = pd.DataFrame({"C": celsius, "wind": wind, "F": celsius * 9 / 5 + 32})
    with pytest.raises(ValueError, match="Columns 'C', 'F' are collinear"):
        model().fit(weather, sales)
    with pytest.raises(ValueError, match="Column 'one': constant"):
        model().fit(weather[["wind"]].assign(one=1), sales)
    with pytest.raises(ValueError, match="'False', 'True' are collinear"):
        model().fit(pd.get_dummies((wind > 15).astype(str)), sales)


def test_start_and_end_times_are_not_collinear():
    rng = np.random.default_rng(0)
    start, minutes = 1.7e9 + rng.integers(0, 3e7, 50), rng.integers(1, 60, 50)
    model = ru.LinearRegression().fit(np.c_[start, start + 60 * minutes], minutes)
    assert_allclose(model.beta_, [0, -1 / 60, 1 / 60])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ru.PolynomialRegression(5).fit(x, y), "5 distinct.*highest.* is 4"),
        (lambda: ru.PolynomialRegression(3).fit([1, 1, 2, 2, 3], y), "highest.* is 2"),
        (lambda: ru.degree_errors(x, y, 4), "5 folds.*highest.* is 3"),
        (lambda: ru.degree_errors(x, y, 1, folds=6), "folds must .* 2 to 5"),
        (lambda: ru.PolynomialRegression(-1).fit(x, y), "degree must be an integer"),
        (lambda: ru.PolynomialRegression(1.5).fit(x, y), "degree must be an integer"),
        (lambda: ru.PolynomialRegression(10**9).fit(x, y), "0 to 60"),
        (lambda: ru.PolynomialRegression(4).fit(np.array(x) * 1e90, y), "rescale"),
        (lambda: ru.PolynomialRegression().fit(frame, y), "one predictor"),
        (lambda: ru.PolynomialRegression(4).fit(x, y).predict(1e100), "too far"),
        (lambda: ru.PolynomialRegression(4).fit(x, y).stderr_, "freedom"),
        (lambda: ru.PolynomialRegression(4).fit(x, y).interval(1), "freedom"),
        (lambda: ru.LinearRegression().fit(x, y).interval(1, level=95), "0.95"),
        (lambda: ru.LinearRegression().fit(x, y).interval(1, "old"), '"new" or "mean"'),
        (lambda: ru.LinearRegression().predict(x), "not fitted"),
        (lambda: ru.LinearRegression().stderr_, "not fitted"),
        (lambda: ru.GradientDescent().beta_, "not fitted"),
        (lambda: ru.GradientDescent(0.1).fit(x, y), "limit is 0.0514"),
        (lambda: ru.GradientDescent(-1).fit(x, y), "above 0"),
        (lambda: ru.GradientDescent(steps=10**10).fit(x, y), "steps must"),
        (lambda: ru.GradientDescent(start=[1]).fit(x, y), "start needs 2"),
        (lambda: ru.GradientDescent(1e-9).fit(x, y), "over 1,000,000 steps"),
        (lambda: ru.descent_path(x, y, 1, 1000), r"overflowed.*learning_rate \(1.0\)"),
        (lambda: ru.cost_surface(x, y, range(10**4), range(10**4)), "limit"),
        (lambda: ru.LinearRegression().fit(x, y, sample_weight=y), "sample_weight.*WLS"),
        (lambda: ru.LinearRegression().fit(x, y).score(x, y, sample_weight=y), "sample_weight"),
        (lambda: ru.make_linear(x_range=(0, 1, 5)), r"x_range must .*\(0, 1, 5\)"),
        (lambda: ru.make_cubic(x_range=3), "x_range must"),
        (lambda: ru.make_sine(noise=-1), "noise must .* not -1"),
        (lambda: ru.cost([1, 2, 3], x, y), "beta needs 2"),
    ],
)
def test_invalid_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("model", MODELS)
def test_inputs_are_neither_changed_nor_kept(model):
    X, y = ru.make_linear(30_000)
    X.flags.writeable = y.flags.writeable = False
    fitted = model().fit(X, y)
    before = fitted.predict(5)
    X.flags.writeable = True
    X *= 2
    assert fitted.predict(5) == before


@pytest.mark.parametrize(
    ("model", "predictors", "container"),
    [(model, 1, np.asarray) for model in MODELS]
    + [(lambda: ru.PolynomialRegression(12), 1, np.asarray)]
    + [(ru.LinearRegression, 10, container) for container in (np.asarray, pd.DataFrame)],
)
def test_a_million_rows_need_little_memory(model, predictors, container):
    rng = np.random.default_rng(0)
    X, y = container(rng.uniform(size=(10**6, predictors))), rng.normal(size=10**6)
    tracemalloc.start()
    model().fit(X, y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < (predictors + 1) * y.nbytes / 10
