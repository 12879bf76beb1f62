"""Lesson 14: the sample files and the lesson's claims."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GroupKFold, LeaveOneGroupOut, cross_val_predict

import regression_utils as ru
from regression_course.lessons import find_notebooks, read_notebook
from regression_course.synthetic import van
from regression_utils.datasets.bundled import SAMPLES
from tests.lessons.cells import execute_cell

pytestmark = pytest.mark.filterwarnings("error")
PREDICTORS = ["temperature", "hours", "pitch"]
FORMULA = "takings ~ temperature + hours + pitch"


def read_sample(name):
    return ru.read_table(ru.sample_file(name))


def read_cell_source(cell_id):
    cells = read_notebook(*find_notebooks(["14"])).cells
    return next(cell.source for cell in cells if cell.id == cell_id)


def test_the_sample_files_match_the_generator():
    assert {path.name: path.read_bytes() for path in SAMPLES.iterdir()} == van.make_files()


def test_the_export_reads_back_as_the_table_that_was_generated():
    pd.testing.assert_frame_equal(
        read_sample("van_log.csv").fillna({"note": ""}), van.make_van_log(), check_dtype=False
    )


@pytest.mark.parametrize("name", ["van.csv", "../restaurants.csv"])
def test_an_unknown_sample_name_lists_the_valid_names(name):
    with pytest.raises(ValueError, match=r"van_log\.csv"):
        ru.sample_file(name)


def test_the_conclusion_agrees_with_statsmodels(lesson):
    log, offers = read_sample("van_log.csv"), read_sample("van_offers.csv")
    fit = smf.ols(FORMULA, log.drop(index=40)).fit()
    net_predictions = fit.get_prediction(offers[:3]).summary_frame().sub(offers["fee"][:3], axis=0)
    assert net_predictions["mean"].idxmax() == 1
    assert list(net_predictions.loc[1, ["mean", "obs_ci_lower", "obs_ci_upper"]].round(-1)) == [
        490,
        420,
        570,
    ]
    assert lesson.ranked.index[1] == offers["offer"][1]
    assert list(lesson.ranked[["predicted", "low", "high"]].iloc[1]) == pytest.approx(
        list(net_predictions.loc[1, ["mean", "obs_ci_lower", "obs_ci_upper"]])
    )
    assert list(fit.conf_int().loc["temperature"].round()) == [15, 21]
    assert round(np.sqrt(np.mean(fit.get_influence().resid_press ** 2))) == 38
    with_wedding = smf.ols(FORMULA, log).fit()
    assert (with_wedding.predict(offers[:3]) - offers["fee"][:3]).idxmax() == 1
    assert lesson.net_with_wedding.idxmax() == "B"
    assert (fit.bse < with_wedding.bse / 2).all()


def test_the_conclusions_hold_for_most_seeds():
    offers, outcomes = read_sample("van_offers.csv"), []
    for seed in range(30):
        log = van.make_van_log(seed)
        first = ru.report(log, "takings", PREDICTORS)
        ordinary = log.drop(index=40).dropna()
        final = ru.report(ordinary, "takings", PREDICTORS, predict=offers, minus="fee")
        leaky = ru.report(ordinary, "takings", "cones")
        errors = [np.sqrt(each.fit.held_out_errors.mean()) for each in (first, final, leaky)]
        august = ordinary[ordinary["date"].dt.month == 8].reset_index(drop=True)
        early = ordinary[ordinary["date"].dt.month < 8]
        days = august.join(ru.report(early, "takings", PREDICTORS, predict=august).ranking)
        hours_alone = np.polyfit(ordinary["hours"], ordinary["takings"], 1)[0]
        outcomes.append(
            {
                "the wedding is named": any("row 40." in each for each in first.warnings),
                "no warning without it": not final.warnings,
                "it inflates the error": errors[0] > 1.5 * errors[1],
                "the leak scores best": errors[2] < errors[1] / 2,
                "August is covered": days["takings"].between(days.low, days.high).mean() > 0.85,
                "D, then the park": list(final.ranking.index[:2]) == [3, 1],
                "D is flagged": "outside" in final.ranking.loc[3, "remark"],
                "E is refused": np.isnan(final.ranking.loc[4, "predicted"]),
                "hours are confounded": hours_alone > 1.3 * final.model.coef_[1],
            }
        )
    pass_rates = pd.DataFrame(outcomes).mean()
    assert (pass_rates >= 0.8).all(), pass_rates


def test_the_lead_over_the_station_matches_a_fit_with_that_reference_level(lesson):
    formula = "takings ~ temperature + hours + C(pitch, Treatment('station'))"
    low, high = (
        smf.ols(formula, lesson.ordinary).fit().conf_int().filter(like="park", axis=0).iloc[0]
    )
    assert [lesson.lead_low, lesson.lead_high] == pytest.approx([low - 50, high - 50])
    assert abs(lesson.lead_low) < 2


def test_the_plot_shows_every_predictor_and_the_station_takes_the_least(lesson):
    assert set(lesson.predictors) <= set(lesson.labels)
    assert lesson.log.groupby("pitch")["takings"].median().idxmin() == "station"


def test_the_rmse_falls_mostly_because_the_wedding_is_not_scored(lesson):
    residuals = pd.Series(lesson.van_fit.get_influence().resid_press, lesson.van_fit.resid.index)
    scored, unscored = (np.sqrt(np.mean(each**2)) for each in (residuals, residuals.drop(40)))
    refitted = np.sqrt(np.mean(lesson.ordinary_fit.get_influence().resid_press ** 2))
    assert scored - unscored > 0.9 * (scored - refitted)


def test_the_report_chooses_classical_errors_for_the_van_and_does_search_its_dates(lesson):
    for report in lesson.first, lesson.second, lesson.final:
        assert (report.family, report.cov_type) == ("gaussian", "nonrobust")
    drifting = lesson.ordinary.assign(takings=lambda log: log["takings"] + 2 * log.index)
    shuffled = drifting.sample(frac=1, random_state=0, ignore_index=True)
    assert "date order" in " ".join(ru.report(shuffled, "takings", PREDICTORS).choices)


def test_the_three_intervals_for_capital_agree_with_statsmodels(lesson):
    model = smf.ols("invest ~ value + capital", lesson.firms)
    clusters = {"groups": pd.factorize(lesson.firms["firm"])[0]}
    for name, options in {
        "as chosen": {"cov_type": "cluster", "cov_kwds": clusters},
        "classical": {},
        "anonymized": {"cov_type": "HC3"},
    }.items():
        expected = model.fit(use_t=True, **options).conf_int().loc["capital"]
        assert list(lesson.capital_slopes.loc[name, ["low", "high"]]) == pytest.approx(
            list(expected)
        )
    widths = lesson.capital_slopes["high"] - lesson.capital_slopes["low"]
    assert round(widths["as chosen"] / widths["classical"]) == 4
    assert {"Curvature", "Few groups"} <= {
        warning.split(":")[0] for warning in lesson.firm_report.warnings
    }


def test_the_options_that_the_prose_names_are_valid(lesson):
    sections = [read_cell_source(cell_id) for cell_id in ("choices", "choices-limits")]
    options = re.findall(r"`(\w+=[^`]+)`", "".join(sections))
    assert len(options) == 7
    firms = lesson.firms.assign(date=lesson.firms["year"], invest=np.ceil(lesson.firms["invest"]))
    for option in options:
        table = firms.assign(invest=firms["invest"] > 50) if "binomial" in option else firms
        report = ru.report(table, "invest", ["value", "capital"], **eval(f"dict({option})"))
        assert "as requested" in " ".join(report.choices) or len(report.coefficients) == 4


def test_the_saved_report_is_of_the_learners_table_and_columns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    read_sample("van_log.csv").dropna(subset="hours")[["hours", "cones", "takings"]].set_axis(
        ["staff", "orders", "revenue"], axis=1
    ).to_csv("sales.csv", index=False)

    def run_report_cell(picker):
        namespace = {"ru": ru, "Path": Path, "display": print, "picker": picker}
        execute_cell(read_cell_source("cell-043"), namespace)
        return {path.name: path.read_text("utf-8") for path in tmp_path.glob("*.html")}

    sample_picker, picker = ru.explore.your_data(), ru.explore.your_data("sales.csv")
    assert run_report_cell(sample_picker) == {}
    assert "revenue against staff" in run_report_cell(picker)["sales_report.html"]
    picker.controls["x"].value = "orders"
    pages = run_report_cell(picker)
    assert list(pages) == ["sales_report.html"]
    assert "revenue against orders" in pages["sales_report.html"]
    assert run_report_cell(sample_picker) == pages  # as after a restart and Run All


def test_the_penguin_table_is_as_described(lesson):
    nests = lesson.all_birds.groupby("nest")
    assert (nests.size() == 2).all() and (nests[["species", "season"]].nunique() == 1).all(
        axis=None
    )
    comments = lesson.raw["Comments"][lesson.dropped.index]
    assert comments.str.contains("blood|amplify|lab").mean() > 0.75
    masses = lesson.raw.groupby(["Species", "Sex"])["Body Mass (g)"].mean().unstack()
    assert (masses["MALE"] > masses["FEMALE"]).all()
    means = lesson.birds.groupby(["species", "season"])["nitrogen"].mean().unstack()
    assert (means.idxmin() == "Gentoo").all()
    assert list(means[2008] > means[2007]) == [False, True, True]


def test_the_penguin_residuals_are_heteroscedastic_correlated_and_nearly_normal(lesson):
    residuals = [group for _, group in lesson.fit.resid.groupby(lesson.birds["species"])]
    assert stats.levene(*residuals).pvalue < 0.001
    assert stats.pearsonr(*lesson.mates.dropna().to_numpy().T).pvalue < 0.01
    assert np.corrcoef(lesson.quantiles, lesson.ordered)[0, 1] > 0.99


def test_the_penguin_intervals_agree_with_a_bootstrap_of_nests_and_a_paired_test(lesson):
    X, y = lesson.fit.model.exog, lesson.fit.model.endog
    nest_indices, nests = pd.factorize(lesson.birds["nest"])
    counts = np.random.default_rng(0).multinomial(len(nests), [1 / len(nests)] * len(nests), 1000)
    weighted = X.T * counts[:, None, nest_indices]
    betas = np.linalg.solve(weighted @ X, weighted @ y[:, None])[:, :, 0]
    differences = betas[:, lesson.fit.model.exog_names.index("sex[T.male]")]
    model_row, paired_row, *species_rows = lesson.estimates.to_numpy()
    assert model_row == pytest.approx(np.percentile(differences, [50, 2.5, 97.5]), abs=0.01)
    paired_test = stats.ttest_rel(lesson.pairs["male"], lesson.pairs["female"])
    assert paired_row[1:] == pytest.approx(paired_test.confidence_interval())
    assert all(0 < low < model_row[0] < high for _, low, high in species_rows)


def test_the_penguin_validation_agrees_with_scikit_learn(lesson):
    birds, y = lesson.birds, lesson.birds["nitrogen"]
    cells = birds["species"] + birds["season"].astype(str)
    for rmse, column, splitter, groups in (
        (lesson.nest_rmse[lesson.formula], cells, GroupKFold(10), "nest"),
        (
            lesson.season_rmse["nitrogen ~ sex + species"],
            birds["species"],
            LeaveOneGroupOut(),
            "season",
        ),
    ):
        X = pd.get_dummies(
            pd.concat([birds["sex"], column.rename("cell")], axis=1), drop_first=True
        )
        predictions = cross_val_predict(LinearRegression(), X, y, groups=birds[groups], cv=splitter)
        assert rmse == pytest.approx(np.sqrt(np.mean((y - predictions) ** 2)))


def test_the_rubric_totals_100_marks():
    rubric = read_cell_source("cell-047")
    assert sum(map(int, re.findall(r"\| (\d+) \|", rubric))) == 100
