"""Fits beside NumPy, SciPy, scikit-learn and statsmodels: `python -m benchmarks.fits [WORD]`."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import scipy.linalg
import statsmodels.api as sm
from numpy.polynomial import Polynomial
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

import regression_utils as ru
from regression_utils.fitting.input_validation import Array

from .timing import measure_milliseconds, print_header, print_row

type Call = Callable[[], object]
type Comparison = tuple[Call, dict[str, Call]]  # our call, and each peer's by name

MILLION = 1_000_000
SMALL_LINEAR = [(100, 1), (100, 10), (400, 6), (1000, 1), (1000, 10), (1500, 12), (1600, 12)]
SMALL_LINEAR += [(5000, 3), (10_000, 1), (20_000, 1), (20_000, 5)]
SMALL_POLYNOMIAL = [(100, 3), (100, 10), (300, 5), (1000, 10), (4000, 3), (6000, 3), (20_000, 5)]
generator = np.random.default_rng(0)


def make_data(n: int, p: int, correlation: float = 0) -> tuple[Array, Array]:
    X = generator.uniform(-1, 1, (n, p))
    if correlation:
        X = 100 + (1 - correlation) ** 0.5 * X + correlation**0.5 * generator.uniform(-1, 1, (n, 1))
    return X, 1 + X @ generator.normal(size=p) + generator.normal(size=n)


def compare_linear(
    n: int, p: int, correlation: float = 0, container: Any = np.asarray
) -> Comparison:
    X, y = make_data(n, p, correlation)
    X, design = container(X), sm.add_constant(X)  # the peers' column of ones is not timed
    return lambda: ru.LinearRegression().fit(X, y).beta_, {
        "lstsq": lambda: np.linalg.lstsq(design, y),
        "gelsy": lambda: scipy.linalg.lstsq(design, y, lapack_driver="gelsy"),
        "scikit-learn": lambda: LinearRegression().fit(X, y),
        "statsmodels": lambda: sm.OLS(y, design).fit(),
    }


def compare_polynomial(n: int, degree: int) -> Comparison:
    X, y = make_data(n, 1)
    x = X[:, 0]
    return lambda: ru.PolynomialRegression(degree).fit(x, y).beta_, {
        "polyfit": lambda: np.polyfit(x, y, degree),
        "Polynomial.fit": lambda: Polynomial.fit(x, y, degree),
        "scikit-learn": lambda: LinearRegression().fit(np.vander(x, degree + 1)[:, :-1], y),
    }


def compare_descent(n: int) -> Comparison:
    X, y = make_data(n, 1)
    design = sm.add_constant(X)

    def run_textbook_loop() -> list[Array]:
        path, costs = [np.zeros(2)], []
        for _ in range(1500):
            residuals = y - design @ path[-1]
            costs.append(residuals @ residuals / (2 * n))
            path.append(path[-1] + 0.01 * (design.T @ residuals) / n)
        return path

    model = ru.GradientDescent(0.01, 1500)
    np.testing.assert_allclose(model.fit(X, y).path_, run_textbook_loop(), atol=1e-9, rtol=0)
    return lambda: model.fit(X, y), {"textbook loop": run_textbook_loop}


def compare_cost_surface() -> Comparison:
    X, y = make_data(1000, 1)
    x, grid = X[:, 0], np.linspace(-5, 5, 200)
    return lambda: ru.cost_surface(x, y, grid, grid), {
        "broadcasting": lambda: ((grid[:, None] + grid[:, None, None] * x - y) ** 2).mean(2) / 2
    }


def compare_degree_errors() -> Comparison:
    X, y = make_data(1000, 1)
    pipeline = make_pipeline(PolynomialFeatures(), LinearRegression())
    options = {"param_name": "polynomialfeatures__degree", "param_range": range(1, 16), "cv": 5}
    return lambda: ru.degree_errors(X, y, 15), {
        "validation_curve": lambda: validation_curve(pipeline, X, y, **options)
    }


def compare_predict(
    n: int, p: int, correlation: float = 0, container: Any = np.asarray
) -> Comparison:
    X, y = make_data(n, p, correlation)
    X = container(X)
    model, peer = ru.LinearRegression().fit(X, y), LinearRegression().fit(X, y)
    return lambda: model.predict(X), {"scikit-learn": lambda: peer.predict(X)}


def compare_polynomial_predict(n: int, degree: int) -> Comparison:
    X, y = make_data(n, 1)
    x = X[:, 0]
    model, peer = ru.PolynomialRegression(degree).fit(x, y), Polynomial.fit(x, y, degree)
    return lambda: model.predict(x), {"Polynomial": lambda: peer(x)}


def compare_interval(n: int, p: int) -> Comparison:
    X, y = make_data(n, p)
    design = sm.add_constant(X)
    model, peer = ru.LinearRegression().fit(X, y), sm.OLS(y, design).fit()
    return lambda: model.interval(X), {
        "statsmodels": lambda: peer.get_prediction(design).conf_int(obs=True)
    }


CASES: dict[str, Callable[[], Comparison]] = {
    "linear, 1,000,000 x 10": partial(compare_linear, MILLION, 10),
    "linear, 1,000,000 x 10, correlated": partial(compare_linear, MILLION, 10, 0.999),
    "linear, 1,000,000 x 10, DataFrame": partial(compare_linear, MILLION, 10, 0, pd.DataFrame),
    "linear, 200,000 x 100": partial(compare_linear, 200_000, 100),
    "linear, 200,000 x 100, correlated": partial(compare_linear, 200_000, 100, 0.999),
    "linear, 1,000,000 x 1": partial(compare_linear, MILLION, 1),
    "linear, 5,000 x 300": partial(compare_linear, 5000, 300),
    "degree 3, 1,000,000 points": partial(compare_polynomial, MILLION, 3),
    "degree 12, 1,000,000 points": partial(compare_polynomial, MILLION, 12),
    "1,500 descent steps, n = 97": partial(compare_descent, 97),
    "1,500 descent steps, n = 100,000": partial(compare_descent, 100_000),
    "200 x 200 cost surface, n = 1,000": compare_cost_surface,
    "degree_errors to 15, n = 1,000": compare_degree_errors,
    "predict, 100 x 1": partial(compare_predict, 100, 1),
    "predict, 1,000,000 x 1": partial(compare_predict, MILLION, 1),
    "predict, 1,000,000 x 10": partial(compare_predict, MILLION, 10),
    "predict, 1,000,000 x 10, correlated": partial(compare_predict, MILLION, 10, 0.999),
    "predict, 1,000,000 x 10, DataFrame": partial(compare_predict, MILLION, 10, 0, pd.DataFrame),
    "predict, degree 12, 1,000,000 points": partial(compare_polynomial_predict, MILLION, 12),
    "interval, 1,000,000 x 10": partial(compare_interval, MILLION, 10),
}


def print_against_fastest_peer(keyword: str) -> None:
    print_header("Job", "Ours (ms)", "Fastest peer", "Its ms", "Ratio")
    for name, compare in CASES.items():
        if keyword in name:
            call, peers = compare()
            peer_time, peer = min((measure_milliseconds(c), n) for n, c in peers.items())
            own_time = measure_milliseconds(call)
            print_row(name, own_time, peer, peer_time, peer_time / own_time)


def measure_in_rotation(calls: list[Call]) -> float:
    """Return the mean time of `calls`, in milliseconds."""
    return measure_milliseconds(lambda: [call() for call in calls], 0.3) / len(calls)


def print_small_fits() -> None:
    """Whether a small fit is refined depends on its data, so each row averages 20 data sets."""
    print_header("Small fit", "Ours (ms)", "Ratio to NumPy", "Ratio to scikit-learn")
    families: list[tuple[str, Callable[[int, int], Comparison], str, list[tuple[int, int]]]] = [
        ("{:,} x {}", compare_linear, "lstsq", SMALL_LINEAR),
        ("{:,} points, degree {}", compare_polynomial, "Polynomial.fit", SMALL_POLYNOMIAL),
    ]
    for label, compare, numpy_name, sizes in families:
        for size in sizes:
            calls, peers = zip(*(compare(*size) for _ in range(20)), strict=True)
            own_time = measure_in_rotation(list(calls))
            names = numpy_name, "scikit-learn"
            times = [measure_in_rotation([each[name] for each in peers]) for name in names]
            print_row(label.format(*size), own_time, *(time / own_time for time in times))


if __name__ == "__main__":
    keyword = "".join(sys.argv[1:])
    if keyword != "small":
        print_against_fastest_peer(keyword)
    if keyword in ("", "small"):
        print_small_fits()
