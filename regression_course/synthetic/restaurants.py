"""Write the restaurant files in `data/`: `python -m regression_course.synthetic.restaurants`."""

import numpy as np
import pandas as pd

from regression_utils.datasets.bundled import DATA
from regression_utils.fitting.input_validation import Array

from .lookalikes import match_summary

# Every least-squares result depends on the data only through n and these five numbers. They are
# those of the restaurant exercise in Andrew Ng's machine learning course.
MEAN_X, MEAN_Y = 8.1598, 5.839135051546392
SXX, SYY, SXY = 1437.69585786, 2914.8470516572247, 1715.219528539

SEED = 13


def _draw_populations(n: int, generator: np.random.Generator) -> Array:
    """Draw many small cities and a few large ones, from 5 to 22."""
    quantiles = (generator.permutation(n) + generator.uniform(size=n)) / n
    return 5 + 17 * (0.28 * quantiles**1.5 + 0.72 * quantiles**9)


def make_tables() -> dict[str, pd.DataFrame]:
    generator = np.random.default_rng(SEED)
    sizes, scatter = _draw_populations(97, generator), generator.normal(size=97)
    x, y = match_summary(sizes, scatter, (MEAN_X, MEAN_Y), SXX, SYY, SXY)
    restaurants = pd.DataFrame({"population": x, "profit": y, "note": ""})
    restaurants.loc[97] = [5.5, 24.7, "includes a one-off sale of land"]

    slope, noise = SXY / SXX, np.sqrt((SYY - SXY**2 / SXX) / 95)
    x = _draw_populations(40, generator)
    y = MEAN_Y + slope * (x - MEAN_X) + noise * generator.normal(size=40)
    test_cities = pd.DataFrame({"population": x, "profit": y}).round(4)

    candidates = pd.DataFrame(
        {
            "city": list("ABCDEFGH"),
            "population": [5.4, 7.0, 8.8, 10.5, 12.6, 15.2, 18.0, 21.0],
            "site_cost": [3.1, 2.2, 3.5, 7.4, 5.0, 6.3, 12.9, 17.5],
        }
    )
    return {
        "restaurants.csv": restaurants.round(10),
        "test_cities.csv": test_cities,
        "candidate_cities.csv": candidates,
    }


if __name__ == "__main__":
    for name, table in make_tables().items():
        table.to_csv(DATA / name, index=False, lineterminator="\n")
