import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import regression_utils as ru
from tests.support.shops import make_shops

pytestmark = pytest.mark.filterwarnings("error")


def load_table(name):
    return getattr(sm.datasets, name).load_pandas().data


@pytest.mark.parametrize(
    ("name", "y", "x", "choice", "interval"),
    [
        ("engel", "foodexp", ["income"], "robust (HC3)", [0.355, 0.615]),
        ("grunfeld", "invest", ["value", "capital"], "clustered by firm", [0.037, 0.418]),
    ],
)
def test_real_data_get_suitable_intervals(name, y, x, choice, interval):
    report = ru.report(load_table(name), y, x)
    assert choice in report.choices[-1]
    assert_allclose(report.coefficients.loc[x[-1], ["low", "high"]], interval, atol=0.002)


def test_time_order_is_found_in_shuffled_rows():
    table = load_table("macrodata")
    report, shuffled = (
        ru.report(each, "tbilrate", "infl")
        for each in (table, table.sample(frac=1, random_state=0))
    )
    assert "Durbin–Watson 0.43" in report.choices[-1]
    assert_allclose(shuffled.coefficients, report.coefficients)
    assert ru.report(table, "tbilrate", "infl", time=False, groups=False).cov_type != "AR"


def test_differenced_coefficients_are_labelled_as_short_run():
    table = load_table("macrodata")
    report = ru.report(table, "realcons", "realdpi")
    level_slope = np.polyfit(table["realdpi"], table["realcons"], 1)[0]
    assert report.coefficients.index.name == "first differences"
    assert "short-run" in report.choices[0]
    assert any(f"slope of {level_slope:.3f}" in warning for warning in report.warnings)
    levels = ru.report(table, "realcons", "realdpi", cov_type="AR")
    assert_allclose(levels.coefficients.loc["realdpi", "estimate"], level_slope)


def test_a_rising_series_is_distinguished_from_a_table_sorted_by_y():
    series = ru.report(load_table("macrodata")[["pop", "cpi"]], "pop", "cpi")
    assert "first differences" in series.choices[0]
    households = load_table("engel").sort_values("foodexp")
    assert ru.report(households, "foodexp", "income").cov_type == "HC3"


def test_a_category_that_splits_a_series_does_not_hide_its_autocorrelation():
    table = load_table("macrodata")[["unemp", "infl"]]
    table["era"] = np.repeat(["early", "middle", "late"], [60, 45, 98])
    assert "first differences" in ru.report(table, "unemp", "infl").choices[0]


def test_rows_with_no_time_are_dropped_from_a_series():
    table = load_table("macrodata")
    table.loc[::17, "year"] = np.nan
    report, expected = (ru.report(each, "realcons", "realdpi") for each in (table, table.dropna()))
    assert_allclose(report.coefficients, expected.coefficients)
    assert "12 dropped" in str(report)


def test_a_forecast_reads_its_time_from_the_index():
    table = load_table("macrodata")
    columns, index = (
        ru.report(each[:-8], "realcons", "realdpi", predict=each[-8:]).ranking
        for each in (table, table.set_index(["year", "quarter"]))
    )
    assert_allclose(index[["predicted", "low", "high"]], columns[["predicted", "low", "high"]])


@pytest.mark.parametrize(
    ("name", "y", "x"),
    [
        ("committee", "BILLS104", "SIZE"),
        ("strikes", "duration", "iprod"),
        ("grunfeld", "invest", "value"),
    ],
)
def test_a_positive_response_gets_no_negative_bound(name, y, x):
    table = load_table(name)
    cases = table.join(ru.report(table, y, x, predict=table).ranking)
    assert cases["low"].min() == 0
    assert cases[y].between(cases["low"], cases["high"]).mean() >= 0.9


def test_an_extrapolation_can_be_negative():
    table = pd.DataFrame({"x": range(30), "y": np.arange(30) + 5 + np.resize([0.5, -0.5], 30)})
    ranking = ru.report(table, "y", "x", predict=pd.DataFrame({"x": [-20]})).ranking
    assert_allclose(ranking["predicted"], -15, atol=0.2)


def test_large_counts_get_a_count_model():
    rng = np.random.default_rng(0)
    x = rng.normal(size=100)
    report = ru.report(pd.DataFrame({"x": x, "y": rng.poisson(np.exp(8 + x / 2))}), "y", "x")
    assert_allclose(report.coefficients["estimate"], [8, 0.5], atol=0.01)


def test_unequal_integer_groups_are_found_and_ratings_are_not():
    rng = np.random.default_rng(0)
    codes = rng.permutation(np.arange(6).repeat([30, 8, 25, 12, 40, 10]))
    x, noise = rng.normal(size=(2, len(codes)))
    table = pd.DataFrame(
        {"x": x, "y": np.array([2, -1, 0, 3, -2, 1])[codes] + noise, "wing": codes}
    )
    assert "clustered by wing" in ru.report(table, "y", "x").choices[-1]
    assert "clustered" not in ru.report(load_table("anes96"), "vote", "age").choices[-1]


def test_slopes_that_differ_by_a_predictor_are_clustered():
    rng = np.random.default_rng(0)
    codes = np.arange(15).repeat(20)
    x, noise = rng.normal(size=(2, len(codes)))
    table = pd.DataFrame({"x": x, "y": noise, "wing": codes.astype(str)})
    assert "clustered" not in ru.report(table, "y", ["x", "wing"]).choices[-1]
    table["y"] += rng.normal(size=15)[codes] * x
    report, by_row = (ru.report(table, "y", ["x", "wing"], groups=each) for each in (None, False))
    assert "clustered by wing" in report.choices[-1]
    assert report.accuracy == by_row.accuracy


def test_the_year_in_quarterly_data_is_a_steady_trend():
    table = load_table("macrodata")
    growth = (table["realgdp"].iloc[-1] - table["realgdp"].iloc[0]) / 50
    assert_allclose(
        ru.report(table, "realgdp", "year").coefficients.loc["year", "estimate"], growth
    )


def test_two_words_get_logistic_regression():
    table = load_table("anes96")
    expected = smf.logit("vote ~ selfLR", table).fit(disp=False)
    words = table.assign(vote=table["vote"].map({0: "Clinton", 1: "Dole"}))
    report = ru.report(words, "vote", "selfLR", predict=table[:5])
    assert "The event is vote = Dole" in report.choices[0]
    assert_allclose(
        report.coefficients[["odds_ratio_low", "odds_ratio_high"]], np.exp(expected.conf_int())
    )
    assert_allclose(report.ranking["predicted"].sort_index(), expected.predict(table[:5]))
    assert_allclose(report.model.params, expected.params)
    assert "Odds ratio" in report.html()


def test_counts_get_a_count_model_and_other_whole_numbers_do_not():
    table = load_table("randhie")
    report = ru.report(table, "mdvis", ["lncoins", "disea"], predict=table[::20])
    assert "overdispersion" in report.choices[0]
    assert report.ranking["low"].min() == 0
    assert (table["mdvis"][::20] <= report.ranking["high"].sort_index()).mean() > 0.94
    for name, y, x in (
        ("anes96", "PID", "age"),
        ("nile", "volume", "year"),
        ("heart", "survival", "age"),
    ):
        assert ru.report(load_table(name), y, x).family == "gaussian"


def test_columns_derived_from_y_or_unrelated_to_it_are_not_groups():
    table, rng = make_shops(row_count=300), np.random.default_rng(0)
    labels = {f"label {index}": rng.choice(list("abcdefgh"), 300) for index in range(30)}
    table = table.assign(
        band=pd.qcut(table["sales"], 12).astype(str), rounded=table["sales"].round(), **labels
    )
    assert "clustered" not in ru.report(table, "sales", ["size", "zone"]).choices[-1]


def test_validation_by_group_matches_refitting():
    table = load_table("grunfeld")
    errors = [
        rows["invest"] - smf.ols("invest ~ value", table.drop(rows.index)).fit().predict(rows)
        for _, rows in table.groupby("firm")
    ]
    assert (
        f"RMSE: {np.mean(pd.concat(errors) ** 2) ** 0.5:.4g}."
        in ru.report(table, "invest", "value").accuracy
    )


SHOPS = (
    make_shops()
    .assign(
        site=lambda t: t.index % 8,
        is_open=lambda t: t["size"] + 3 * t["noise"] > 5,
        is_large=lambda t: t["size"] > 5,
        orders=lambda t: np.exp(t["size"] / 4 + t["noise"]).astype(int),
    )
    .rename(columns={"size": 'it\'s "size")'})
)
SIZE = SHOPS.columns[0]


def test_residuals_under_complete_separation_raise_no_other_warning():
    warnings = ru.report(SHOPS, "is_large", SIZE).warnings
    assert [warning.split(":")[0] for warning in warnings] == ["Separation"]


@pytest.mark.parametrize(
    ("name", "y", "x", "options"),
    [
        (None, "sales", ["opened", SIZE], {"degree": 10}),
        (None, "sales", [SIZE, "zone"], {"log": ["sales", SIZE], "interactions": [(SIZE, "zone")]}),
        (None, "sales", [SIZE], {"groups": "site"}),
        (None, "sales", [SIZE], {"cov_type": "HAC"}),
        (None, "is_open", [SIZE], {"groups": "site"}),
        (None, "is_large", [SIZE], {}),
        (None, "is_large", [SIZE], {"groups": "site"}),
        (None, "is_large", [SIZE], {"cov_type": "HC3"}),
        (None, "orders", [SIZE, "zone"], {}),
        (None, "orders", [SIZE], {"time": "opened"}),
        ("longley", "TOTEMP", ["GNPDEFL", "GNP", "UNEMP", "ARMED", "POP", "YEAR"], {}),
        ("engel", "foodexp", ["income"], {}),
        ("ccard", "AVGEXP", ["INCOME"], {}),
        ("grunfeld", "invest", ["value", "firm"], {"groups": "firm"}),
        ("macrodata", "realcons", ["realdpi"], {}),
        ("macrodata", "realgdp", ["year"], {}),
    ],
)
def test_code_reproduces_the_intervals(name, y, x, options):
    table = load_table(name) if name else SHOPS
    report, namespace = ru.report(table, y, x, predict=table[:2], **options), {"table": table}
    exec(report.code, namespace)
    actual = namespace["coefficients"]
    assert_allclose(actual, report.coefficients.loc[actual.index, actual.columns], rtol=1e-5)
    assert report.ranking.eval("low <= predicted <= high").all()
    if report.family == "gaussian":
        assert_allclose(namespace["model"].beta_, report.coefficients["estimate"], rtol=1e-5)


def test_an_unused_count_is_not_a_group():
    rng = np.random.default_rng(0)
    visits = rng.geometric(0.2, 400)
    x = rng.normal(size=400)
    effects = rng.normal(size=visits.max() + 1)
    table = pd.DataFrame({"x": x, "y": x + effects[visits] + rng.normal(size=400)})
    assert "clustered" not in str(ru.report(table.assign(calls=visits), "y", "x").choices)
    labels = rng.permutation(visits.max() + 1)[visits]  # the same groups, numbered arbitrarily
    assert "clustered by calls" in str(ru.report(table.assign(calls=labels), "y", "x").choices)
