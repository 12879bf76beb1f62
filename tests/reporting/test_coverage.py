"""Simulate the whole default procedure. benchmarks/coverage.py has more scenarios."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.signal import lfilter

import regression_utils as ru

pytestmark = pytest.mark.filterwarnings("error")


def fit_intervals(tables):
    return np.array(
        [ru.report(each, "y", "x").coefficients.loc["x", ["low", "high"]] for each in tables]
    ).T


def simulate_table(rng, kind):
    """Return 60 rows whose true slope is 0."""
    x, y = rng.normal(size=(2, 60))
    if kind == "unequal variance":
        return pd.DataFrame({"x": x, "y": x * y})
    if kind == "autocorrelation":
        return pd.DataFrame({"x": np.arange(1960, 2020), "y": lfilter([1], [1, -0.7], y)})
    if kind == "groups":
        site = np.arange(60) % 6
        return pd.DataFrame(
            {
                "x": x + 2 * rng.normal(size=6)[site],
                "y": y + 2 * rng.normal(size=6)[site],
                "site": site,
            }
        )
    return pd.DataFrame({"x": x.cumsum(), "y": y.cumsum()})


@pytest.mark.parametrize("kind", ["unequal variance", "autocorrelation", "groups", "random walks"])
def test_coverage_is_at_least_90_percent(kind):
    rng = np.random.default_rng(0)
    low, high = fit_intervals(simulate_table(rng, kind) for _ in range(100))
    assert np.mean((low < 0) & (high > 0)) >= 0.9


def test_clean_intervals_are_at_most_5_percent_wider_than_classical_ones():
    samples = np.random.default_rng(0).normal(size=(100, 2, 20))
    low, high = fit_intervals(pd.DataFrame({"x": x, "y": y}) for x, y in samples)
    classical = [np.ptp(sm.OLS(y, sm.add_constant(x)).fit().conf_int()[1]) for x, y in samples]
    assert np.mean((high - low) / classical) <= 1.05


def test_a_real_relation_between_random_walks_is_kept():
    rng = np.random.default_rng(1)
    tables = [simulate_table(rng, "random walks").eval("y = y + 2 * x") for _ in range(20)]
    low, high = fit_intervals(tables)
    assert np.mean((low > 1) & (low < 2) & (high > 2)) >= 0.8


def test_prediction_intervals_follow_the_spread():
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 10, 4000)
    table = pd.DataFrame({"x": x, "y": x * rng.normal(1, 0.3, 4000)})
    cases = table[1000:].join(ru.report(table[:1000], "y", "x", predict=table[1000:]).ranking)
    coverage = cases.eval("low < y < high").groupby(cases["x"] > 5).mean()
    assert coverage.between(0.92, 0.98).all()
