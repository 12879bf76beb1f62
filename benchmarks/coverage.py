"""Measure how often the default report's 95% interval holds the true slope, on synthetic tables.

Run `python -m benchmarks.coverage [TABLE_COUNT]`. The choice of the model is part of what is
measured. Width is the mean ratio to the classical interval's.
"""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.signal import lfilter
from scipy.special import expit
from scipy.stats import linregress, t

import regression_utils as ru
from regression_utils.fitting.input_validation import Array

from .timing import print_header, print_row

SLOPE = 0.5


def build_table(x: Array, errors: Array, **columns: object) -> pd.DataFrame:
    return pd.DataFrame({"x": x, "y": SLOPE * x + errors, **columns})


def simulate_clean(rng: Generator, n: int, has_labels: bool = False) -> pd.DataFrame:
    table = build_table(*rng.normal(size=(2, n)))
    if has_labels:
        table = table.assign(year=1900 + np.arange(n), site=rng.choice(list("abcdefgh"), n))
    return table


def simulate_unequal_variance(rng: Generator, n: int, is_skewed: bool = True) -> pd.DataFrame:
    x = rng.lognormal(0, 0.7, n) if is_skewed else rng.uniform(-2, 2, n)
    return build_table(x, abs(x) * rng.normal(size=n))


def simulate_series(
    rng: Generator, n: int, ar: list[float], is_trend: bool = True, has_year: bool = True
) -> pd.DataFrame:
    x, errors = lfilter([1], [1, *-np.array(ar)], rng.normal(size=(2, n + 100)))[:, 100:]
    table = build_table(np.arange(n, dtype=float) if is_trend else x, errors)
    return table.assign(year=1800 + np.arange(n)).iloc[rng.permutation(n)] if has_year else table


def simulate_walks(rng: Generator, n: int, drift: float = 0, noise: float = 0) -> pd.DataFrame:
    walks = rng.normal(drift, 1, (2, n)).cumsum(axis=1)
    return build_table(*rng.normal(walks, noise))


def simulate_groups(
    rng: Generator, count: int, size: int, effect: float = 1, x_noise: float = 1
) -> pd.DataFrame:
    codes = np.arange(count).repeat(size)
    x_effects, y_effects = rng.normal(size=(2, count))[:, codes]
    x_errors, y_errors = rng.normal(size=(2, count * size))
    labels = [f"s{code}" for code in codes]
    return build_table(x_effects + x_noise * x_errors, effect * y_effects + y_errors, site=labels)


def simulate_slopes(rng: Generator, count: int) -> pd.DataFrame:
    codes = rng.choice(count, 12 * count, p=rng.dirichlet(np.full(count, 2)))
    x, errors = rng.normal(size=(2, len(codes)))
    slopes = rng.normal(0, 0.5, count)[codes]
    return build_table(x, slopes * x + errors, wing=[f"w{code}" for code in codes])


def simulate_panel(rng: Generator, count: int, n: int) -> pd.DataFrame:
    x, errors = lfilter([1], [1, -0.8], rng.normal(size=(2, count, n))).reshape(2, -1)
    return build_table(
        x, errors, firm=np.arange(count).repeat(n), year=np.tile(1950 + np.arange(n), count)
    )


def simulate_counts(rng: Generator, n: int) -> pd.DataFrame:
    x = rng.normal(size=n)
    return pd.DataFrame({"x": x, "y": rng.poisson(np.exp(1 + SLOPE * x) * rng.gamma(1, 1, n))})


def simulate_outcomes(rng: Generator, n: int) -> pd.DataFrame:
    x = rng.normal(size=n)
    return pd.DataFrame({"x": x, "y": rng.random(n) < expit(SLOPE * x)})


SCENARIOS: dict[str, Callable[[Generator], pd.DataFrame]] = {
    **{f"Clean, {n} rows": partial(simulate_clean, n=n) for n in (10, 20, 150)},
    "Clean, with a skewed x, 40 rows": lambda rng: build_table(
        rng.lognormal(0, 0.7, 40), rng.normal(size=40)
    ),
    **{
        f"Clean, {n} rows, with a year and a site": partial(simulate_clean, n=n, has_labels=True)
        for n in (20, 150)
    },
    **{
        f"Spread grows with a skewed x, {n} rows": partial(simulate_unequal_variance, n=n)
        for n in (40, 150)
    },
    "Spread grows from the middle, 40 rows": partial(
        simulate_unequal_variance, n=40, is_skewed=False
    ),
    **{
        f"AR{ar} errors on a trend, {n} rows": partial(simulate_series, n=n, ar=ar)
        for ar, n in [([0.3], 50), ([0.7], 50), ([0.7], 150), ([0.9], 150), ([0.4, 0.4], 150)]
    },
    "AR[0.7] in x and the errors, 100 rows": partial(
        simulate_series, n=100, ar=[0.7], is_trend=False
    ),
    "AR[0.7] errors on a trend, row order only": partial(
        simulate_series, n=150, ar=[0.7], has_year=False
    ),
    **{f"Random walks, {n} rows": partial(simulate_walks, n=n) for n in (30, 100)},
    "Random walks with drift, 100 rows": partial(simulate_walks, n=100, drift=0.5),
    "Random walks that only rise, 100 rows": partial(simulate_walks, n=100, drift=3),
    "Random walks with measurement noise, 100 rows": partial(simulate_walks, n=100, noise=1),
    **{
        f"{count} groups of {size}": partial(simulate_groups, count=count, size=size)
        for count, size in [(5, 30), (12, 12), (25, 6)]
    },
    "8 groups of 20, x constant in each": partial(simulate_groups, count=8, size=20, x_noise=0),
    "20 groups of 10, weak effects": partial(simulate_groups, count=20, size=10, effect=0.3),
    "15 unequal groups with random slopes": partial(simulate_slopes, count=15),
    "Panel of 15 firms in 20 years": partial(simulate_panel, count=15, n=20),
    "Panel of 3 firms in 100 years": partial(simulate_panel, count=3, n=100),
    "Overdispersed counts, 150 rows": partial(simulate_counts, n=150),
    "Binary outcomes, 150 rows": partial(simulate_outcomes, n=150),
}


def measure_coverage(table_count: int) -> None:
    print_header(f"{table_count:,} tables each", "Coverage", "Classical", "Width")
    for seed, (name, simulate) in enumerate(SCENARIOS.items()):
        rng, results = np.random.default_rng(seed), []
        for _ in range(table_count):
            table = simulate(rng)
            _, low, high, *_ = ru.report(table, "y", "x").coefficients.loc["x"]
            line = linregress(table["x"], table["y"].astype(float))
            margin = t.ppf(0.975, len(table) - 2) * line.stderr
            results.append(
                [low < SLOPE < high, abs(line.slope - SLOPE) < margin, (high - low) / margin / 2]
            )
        coverage, classical, width = np.mean(results, axis=0)
        is_linear = table["y"].dtype == float
        print_row(
            name,
            f"{coverage:.1%}",
            *([f"{classical:.1%}", f"{width:.3f}"] if is_linear else ["", ""]),
        )


if __name__ == "__main__":
    measure_coverage(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
