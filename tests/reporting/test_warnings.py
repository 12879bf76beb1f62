import numpy as np
import pytest
import statsmodels.api as sm

import regression_utils as ru
from tests.support.shops import make_shops

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("warning", "add_violation"),
    [
        ("Curvature", lambda t: t.assign(sales=t["sales"] + 0.3 * t["size"] ** 2)),
        ("Unequal spread", lambda t: t.assign(sales=t["noise"] * t["size"] ** 2)),
        ("Influential rows: row 17", lambda t: t.assign(sales=t["sales"] + 9 * (t.index == 17))),
        ("Influential rows: row 17", lambda t: t.assign(size=t["size"] + 90 * (t.index == 17))),
        ("Collinearity", lambda t: t.assign(size=t["days"] + 9 * t["size"])),
        ("Too few rows", lambda t: t[:12]),
        ("Runs in time", lambda t: t.assign(sales=t["sales"] + 2 * np.sin(t["days"] / 20))),
    ],
)
def test_each_violation_triggers_its_warning(warning, add_violation):
    reports = [
        ru.report(add_violation(make_shops(seed)), "sales", ["size", "opened"])
        for seed in range(10)
    ]
    assert sum(warning in " ".join(report.warnings) for report in reports) >= 9


def test_false_positive_rate_is_low():
    reports = [ru.report(make_shops(seed), "sales", ["size", "zone"]) for seed in range(150)]
    assert sum(bool(report.warnings) for report in reports) <= 12


def test_no_logarithm_is_advised_for_zeros_or_for_a_logarithm():
    shops = make_shops()
    table = shops.assign(sales=np.exp(shops["size"] ** 2 / 20 + shops["noise"] / 20))
    assert "logarithm of sales" in " ".join(ru.report(table, "sales", "size").warnings)
    with_zero = table.assign(sales=table["sales"] - table["sales"].min())
    for report in (
        ru.report(with_zero, "sales", "size"),
        ru.report(table, "sales", "size", log="sales"),
    ):
        assert "Curvature" in " ".join(report.warnings)
        assert "logarithm of sales" not in " ".join(report.warnings)


def test_no_logarithm_is_advised_for_a_rating():
    survey = sm.datasets.anes96.load_pandas().data
    warnings = " ".join(ru.report(survey, "vote", ["selfLR", "age"]).warnings)
    assert "curve with selfLR" in warnings
    assert "logarithm" not in warnings
