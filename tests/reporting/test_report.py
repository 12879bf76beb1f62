import html
import re
from base64 import b64decode
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_score

import regression_utils as ru
from regression_course.reporting import report as report_module
from tests.support.shops import make_shops

pytestmark = pytest.mark.filterwarnings("error")


def test_estimates_and_intervals_match_statsmodels():
    table = make_shops()
    table.loc[[3, 7], "size"] = np.nan
    cases = make_shops(1, 5).assign(size=[2, 12, 5, 3, np.nan], zone=list("abcda"))
    cases.index += 10
    report = ru.report(
        table, "SALES", ["Size", "zone", "opened"], degree=2, predict=cases, cov_type="nonrobust"
    )
    reference_fit = smf.ols("sales ~ size + I(size**2) + zone + days", table).fit()
    term_order = [0, 3, 4, 1, 2, 5]
    assert_allclose(report.coefficients["estimate"], reference_fit.params.iloc[term_order])
    assert_allclose(report.coefficients[["low", "high"]], reference_fit.conf_int().iloc[term_order])
    assert_allclose(report.coefficients["std_error"], reference_fit.bse.iloc[term_order])
    assert_allclose(report.coefficients["p_value"], reference_fit.pvalues.iloc[term_order])
    assert_allclose(report.r_squared, reference_fit.rsquared)
    assert "78 rows were used, and 2 dropped for missing values (rows 3, 7)" in repr(report)

    assert list(report.ranking.index) == [11, 12, 10, 13, 14]
    expected = reference_fit.get_prediction(cases.iloc[[1, 2, 0]]).conf_int(obs=True)
    assert_allclose(report.ranking[["low", "high"]][:3], expected)
    expected_remarks = ["size is outside", "", "", "the data have no zone 'd'", "size is missing"]
    assert [
        remark.split(" the data's")[0] for remark in report.ranking["remark"]
    ] == expected_remarks


def test_cross_validation_matches_refitting():
    table = make_shops(row_count=30)
    errors = -cross_val_score(
        LinearRegression(), table[["size"]], table["sales"], cv=LeaveOneOut(),
        scoring="neg_mean_squared_error",
    )  # fmt: skip
    baseline_errors = [
        (table["sales"].drop(row).mean() - y) ** 2 for row, y in table["sales"].items()
    ]
    model_rmse, baseline_rmse = errors.mean() ** 0.5, np.mean(baseline_errors) ** 0.5
    expected = f"RMSE: {model_rmse:.4g}. Baseline (the mean): {baseline_rmse:.4g}"
    assert expected in ru.report(table, "sales", "size").accuracy


def test_auto_degree_selects_the_true_degree_for_most_seeds():
    for make_data, true_degree in (ru.make_linear, 1), (ru.make_cubic, 3):
        tables = [pd.DataFrame(np.transpose(make_data(n=60, seed=seed))) for seed in range(20)]
        assert (
            sum(ru.report(table, 1, 0, "auto").fit.degree == true_degree for table in tables) >= 17
        )
    noiseless = pd.DataFrame(np.transpose(ru.make_cubic(noise=0)))
    assert ru.report(noiseless, 1, 0, "auto").fit.degree == 3


@pytest.mark.parametrize("name", ["<b>cost</b>", "price in $ (US$)", "a + b", "{{ 1 }} it's 東京"])
def test_column_names_are_escaped(name):
    table = make_shops().rename(columns={"size": name, "sales": f"{name}!"}).replace({"b": name})
    report = ru.report(table, f"{name}!", [name, "zone"], predict=table[:3])
    page = report.html()
    assert "<b>cost" not in page
    assert f"per additional unit of {name}" in html.unescape(page)
    images = re.findall(r'svg\+xml;base64,([^"]+)', page)
    for image in images[:2]:  # the name is an axis label in one, and a level in the other
        assert f">{name}</text>" in html.unescape(b64decode(image).decode())
    assert not re.search(r'(src|href)="(?!data:)', page)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"table": "shops.csv"}, "table must be a DataFrame, not str"),
        ({"table": make_shops().rename(columns={"days": "noise"})}, "column named 'noise'"),
        ({"x": []}, "x is empty"),
        ({"x": ["size", "Sales"]}, r"y \('sales'\) and x .* repeat a column"),
        ({"x": ["zone", "size"], "degree": 2}, "degree 2 .* 'zone' holds categories"),
        ({"predict": [1, 2]}, "predict must be a DataFrame of new cases, not list"),
        ({"predict": pd.DataFrame({"size": ["large"]})}, "'size' of predict must hold numbers"),
        ({"family": "gamma"}, "family must be one of gaussian, binomial, poisson, not 'gamma'"),
        ({"family": "binomial"}, "requires a y with 2 values"),
        ({"family": "poisson"}, "requires whole numbers"),
        ({"cov_type": "cluster", "groups": False}, "found no groups"),
        ({"cov_type": "HAC", "groups": "zone"}, "requires a single time series"),
        ({"time": "zone"}, "time requires dates or numbers"),
        ({"x": "days", "log": "days"}, "'days' is 0 or less in row"),
        ({"interactions": "size:zone"}, "two different columns of x"),
        ({"minus": "rent"}, r"minus \('rent'\) names a column of predict"),
        ({"predict": make_shops(), "minus": "zone"}, "'zone' must hold numbers"),
    ],
)
def test_invalid_argument_is_named_in_the_error(arguments, message):
    with pytest.raises(ValueError, match=message):
        ru.report(**{"table": make_shops(), "y": "sales", "x": "size"} | arguments)


def test_report_submodule_does_not_shadow_the_function():
    assert ru.report is report_module.report


def test_decimal_and_arrow_date_columns_fit_as_floats_and_timestamps_do():
    table = make_shops()
    converted = table.assign(
        size=table["size"].map(Decimal),
        sales=table["sales"]
        .round(3)
        .astype(str)
        .astype("string[pyarrow]")
        .astype(pd.ArrowDtype(pyarrow.decimal128(9, 3))),
        opened=table["opened"].astype("date32[pyarrow]"),
    )
    expected, actual = (
        ru.report(each, "sales", ["size", "opened"], predict=each[:3])
        for each in (table.round({"sales": 3}), converted)
    )
    assert_allclose(actual.coefficients, expected.coefficients)
    assert_allclose(actual.ranking["predicted"], expected.ranking["predicted"])


def test_the_reference_of_an_ordered_category_is_its_first_level():
    table = make_shops().astype({"zone": pd.CategoricalDtype(list("cab"), ordered=True)})
    assert list(ru.report(table, "sales", "zone").coefficients.index[1:]) == [
        "zone = a",
        "zone = b",
    ]


def test_close_predictions_print_differently():
    table = make_shops().eval("sales = 1013 + sales / 50")
    report = ru.report(table, "sales", "size", predict=pd.DataFrame({"size": [2, 8]}))
    printed = [float(line.split()[3].replace(",", "")) for line in repr(report).splitlines()[-2:]]
    assert_allclose(printed, report.ranking["predicted"], atol=0.005, rtol=0)


def test_unusual_unused_columns_change_nothing():
    table = make_shops()[["size", "sales"]]
    extended = table.assign(lists=[[1]] * 80, mixed=[1, "a"] * 40, empty=None, time=np.inf)
    assert_allclose(*(ru.report(each, "sales", "size").coefficients for each in (table, extended)))
