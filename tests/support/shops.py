"""A synthetic table that meets every assumption of least squares."""

import numpy as np
import pandas as pd


def make_shops(seed=0, row_count=80):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {"size": rng.uniform(1, 9, row_count), "zone": rng.choice(list("abc"), row_count)}
    )
    table["days"] = rng.permutation(row_count) * 9
    table["opened"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(table["days"], "D")
    table["noise"] = rng.normal(size=row_count)
    return table.assign(sales=5 + 2 * table["size"] + (table["zone"] == "b") + table["noise"])
