"""Reports on synthetic data, one for each kind of model, with names that strain a layout."""

import numpy as np
import pandas as pd

import regression_utils as ru

RESPONSE = "Total amount that the customer spent in the shop in the last twelve months"
SIZE = "FLOOR_AREA_OF_THE_WHOLE_SHOP_INCLUDING_STORAGE_AND_OFFICES_IN_SQUARE_METRES"
ZONE = "Planning zone that the city council assigned to the street of the shop"
LEVELS = [
    "Residential streets with some small shops and a weekly open-air market",
    "WAREHOUSES_AND_WORKSHOPS_BETWEEN_THE_MOTORWAY_AND_THE_MAIN_RAILWAY_LINE",
    "centre",
]


def make_table(row_count=150):
    rng = np.random.default_rng(0)
    size, zone = rng.uniform(1, 9, row_count), rng.integers(0, 3, row_count)
    table = pd.DataFrame({SIZE: size, ZONE: np.array(LEVELS)[zone]})
    table[RESPONSE] = 1e7 * (9 + 2 * size + zone * size / 2 + rng.normal(size=row_count))
    table["sold"] = np.where(rng.logistic(size=row_count) < size - 5, "yes", "no")
    table["visits"] = rng.poisson(np.exp(size / 4) * rng.gamma(2, 0.5, row_count))
    table["date"] = pd.date_range("2024-01-01", periods=row_count)
    table["district"] = [f"{LEVELS[index % 2]} {index % 15}" for index in range(row_count)]
    table["walk"], table["other walk"] = rng.normal(size=(2, row_count)).cumsum(axis=1)
    table["demand"] = size + np.convolve(rng.normal(size=row_count + 2), np.ones(3), "valid")
    for index in range(11):
        table[f"measurement {index}"] = rng.normal(size=row_count) * 10.0 ** (2 * index - 8)
    return table


OPTIONS = {
    "interaction": {"y": RESPONSE, "x": [SIZE, ZONE], "interactions": [(SIZE, ZONE)]},
    "log": {"y": RESPONSE, "x": [SIZE], "log": [RESPONSE, SIZE], "degree": 2},
    "logistic": {"y": "sold", "x": [SIZE, ZONE]},
    "count": {"y": "visits", "x": [SIZE, "sold"], "groups": "district"},
    "series": {"y": "demand", "x": [SIZE, "date"]},
    "differenced": {"y": "walk", "x": ["other walk"]},
    "wide": {"y": RESPONSE, "x": [SIZE, "district", *(f"measurement {i}" for i in range(11))]},
}


def make_report(kind):
    """Return a report with three new cases, the first of which is an extrapolation."""
    table = make_table()
    cases = table[:3].assign(name=LEVELS)
    cases.loc[0, [SIZE, "other walk"]] = 12, 99
    return ru.report(table, predict=cases, **OPTIONS[kind])
