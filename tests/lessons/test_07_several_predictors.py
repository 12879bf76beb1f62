"""Lesson 07: its explorer against direct fits, and its claims over many samples."""

import re

import numpy as np
import pytest
from scipy import stats
from statsmodels.datasets import grunfeld

import regression_utils as ru
from regression_course.exercises.lessons.lesson_07_several_predictors import (
    dummy_columns,
    variance_inflation,
)
from regression_course.explorers.controls import list_positions
from regression_course.explorers.predictors import generate_fields


def fit_least_squares(y, *columns):
    return np.linalg.lstsq(np.column_stack([np.ones(len(y)), *columns]), y)[0]


def resample(lesson, seed):
    return lesson.override(generator=np.random.default_rng(seed))


def test_the_explorer_matches_direct_fits():
    explorer, generator = ru.explore.confounder(), np.random.default_rng(0)
    correlations, effects = map(list_positions, explorer.controls.values())
    settings = [(r, effect) for r in (-0.9, 0, 0.9) for effect in (0, 0.8)]
    settings += zip(generator.choice(correlations, 12), generator.choice(effects, 12), strict=True)
    for correlation, effect in settings:
        explorer.controls["correlation"].value = correlation
        explorer.controls["soil_effect"].value = effect
        fertiliser, soil, harvest = generate_fields(correlation, effect)
        line, plane = (
            fit_least_squares(harvest, fertiliser),
            fit_least_squares(harvest, fertiliser, soil),
        )
        displayed = [float(number) for number in re.findall(r"-?\d\.\d+", explorer.summary)]
        measured = np.corrcoef(fertiliser, soil)[0, 1]
        assert displayed[:3] == pytest.approx([measured, line[1], plane[1]], abs=0.0051)
        assert ("flipped" in explorer.summary) == (displayed[1] < 0)

        axes = explorer.figure.axes[0]
        good_soil, poor_soil, marginal, adjusted = (each.get_xydata() for each in axes.lines)
        points = np.vstack([good_soil, poor_soil])
        assert sorted(points[:, 1]) == pytest.approx(sorted(harvest))
        assert all(axes.viewLim.contains(*point) for point in points)
        assert marginal[:2, 1] == pytest.approx(line[0] + line[1] * marginal[:2, 0])
        assert adjusted[:2, 1] == pytest.approx(
            plane[0] + plane[1] * adjusted[:2, 0] + plane[2] * 3.5
        )

        assert plane[1] == pytest.approx(0.2, abs=0.03)
        if correlation == 0 or effect == 0:  # confounding requires both effects
            assert line[1] == pytest.approx(plane[1], abs=0.05)  # allows for sampling error
        else:
            assert np.sign(line[1] - plane[1]) == np.sign(correlation)


def test_omitting_soil_biases_the_slope_by_the_product_of_the_two_effects(lesson):
    for seed in range(50):
        sample = resample(lesson, seed)
        marginal, beta = sample.line.coef_[0], sample.beta
        assert marginal < 0
        assert beta[1:] == pytest.approx([0.2, 0.8], abs=0.08)
        assert marginal == pytest.approx(beta[1] + beta[2] * sample.d)


def test_the_slope_is_usually_positive_in_all_three_bands(lesson):
    def parse_slopes(sample):
        panels = sample.get_namespace("band")["panels"]
        return [float(axes.set.call_args.kwargs["title"].split()[-1]) for axes in panels]

    slopes = np.array([parse_slopes(resample(lesson, seed)) for seed in range(100)])
    assert slopes.shape == (100, 3)
    assert np.mean((slopes > 0).all(axis=1)) > 0.85


def test_random_assignment_removes_the_confounding(lesson):
    slopes = []
    for seed in range(200):
        sample = resample(lesson, seed)
        shuffled = np.random.default_rng(1000 + seed).permutation(sample.fertiliser)
        slopes.append(resample(lesson, seed).override(fertiliser=shuffled).line.coef_[0])
    assert np.mean(slopes) == pytest.approx(0.2, abs=0.015)


def test_a_column_of_noise_never_lowers_r_squared():
    for seed in range(20):
        X, y = ru.make_multiple(30, seed=seed, beta=(1, 2, 0))
        narrow, wide = (ru.LinearRegression().fit(each, y).score(each, y) for each in (X[:, 0], X))
        assert wide >= narrow


def test_only_dropping_dc_removes_the_positive_slope_for_schooling(lesson):
    states = lesson.states
    with_dc, without_dc = lesson.slope_with_dc, lesson.slope_without_dc
    assert fit_least_squares(states["murder"], states["hs_grad"])[1] < 0 < with_dc

    table = states[["murder", *lesson.columns]].to_numpy()
    others = [np.delete(table, index, axis=0) for index in range(len(table))]
    slopes = np.array([fit_least_squares(rows[:, 0], rows[:, 1:])[1] for rows in others])
    assert list(states.index[slopes < 0.1]) == ["District of Columbia"]
    assert without_dc == pytest.approx(slopes.min())


def test_the_adjusted_interval_contains_zero_and_half_the_unadjusted_slope(lesson):
    table = lesson.without_dc
    X = np.column_stack([np.ones(50), table[["hs_grad", "poverty", "single"]]])
    beta, (rss,), *_ = np.linalg.lstsq(X, table["murder"])
    standard_error = np.sqrt(rss / 46 * np.linalg.inv(X.T @ X)[1, 1])
    low, high = stats.t.interval(0.95, 46, beta[1], standard_error)
    assert lesson.state_fit.conf_int().loc["hs_grad"].tolist() == pytest.approx([low, high])
    assert low < fit_least_squares(table["murder"], table["hs_grad"])[1] / 2 < 0 < high


def test_only_general_electric_and_us_steel_overlap_in_market_value(lesson):
    chrysler, general_electric, us_steel = (
        values for _, values in lesson.firms.groupby("firm")["value"]
    )
    assert chrysler.max() < min(general_electric.min(), us_steel.min())
    assert us_steel.between(general_electric.min(), general_electric.max()).all()


def test_the_simulation_approximates_the_f_test_of_separate_slopes(lesson):
    parallel = lesson.smf.ols("invest ~ value + firm", lesson.firms).fit()
    _, p_value, _ = lesson.result.compare_f_test(parallel)
    assert 0.05 < p_value < 0.07
    assert np.mean(lesson.simulated >= lesson.observed) == pytest.approx(p_value, abs=0.007)
    assert lesson.firm_slopes.max() / lesson.firm_slopes.min() == pytest.approx(5, abs=0.5)
    deviations = lesson.result.resid.groupby(lesson.firms["firm"]).std()
    assert deviations["US Steel"] > 2 * deviations.drop("US Steel").max()
    for _, residuals in lesson.result.resid.groupby(lesson.firms["firm"]):
        assert residuals.autocorr() > 0.7


def test_the_reference_level_changes_no_prediction_and_interactions_fit_one_line_per_firm():
    names = ["Chrysler", "General Electric", "US Steel"]
    firms = grunfeld.load_pandas().data.query("firm in @names")
    codes = np.array([names.index(name) for name in firms["firm"]])
    value, invest = firms["value"].to_numpy(), firms["invest"].to_numpy()
    tables = [np.column_stack([value, dummy_columns((codes + k) % 3, 3)]) for k in (0, 1)]
    first, second = (ru.LinearRegression().fit(table, invest).predict(table) for table in tables)
    assert first == pytest.approx(second)

    beta = fit_least_squares(invest, tables[0], dummy_columns(codes, 3) * value[:, None])
    separate = [
        fit_least_squares(invest[codes == code], value[codes == code])[1] for code in range(3)
    ]
    assert beta[1] + np.append(0, beta[4:]) == pytest.approx(separate)


@pytest.mark.parametrize("first_seed", [0, 1000, 2000])
def test_collinearity_inflates_slope_variance_by_the_vif_but_not_prediction_error(first_seed):
    deviations, errors, factors = [], [], []
    for correlation in 0, 0.98:
        settings = {"beta": (0, 1, 1), "correlation": correlation}
        samples = [ru.make_multiple(50, seed=first_seed + k, **settings) for k in range(300)]
        betas = np.array([fit_least_squares(y, X) for X, y in samples])
        new_X, new_y = ru.make_multiple(500, seed=9999, **settings)
        assert betas[:, 1:].mean(axis=0) == pytest.approx([1, 1], abs=0.15)
        deviations.append(betas[:, 1].std())
        errors.append(np.mean((betas[:, :1] + betas[:, 1:] @ new_X.T - new_y) ** 2))
        factors.append(np.mean([variance_inflation(X)[0] for X, _ in samples[:50]]))
    assert deviations[1] / deviations[0] == pytest.approx(
        np.sqrt(factors[1] / factors[0]), rel=0.15
    )
    assert deviations[1] > 4 * deviations[0]
    assert errors[1] == pytest.approx(errors[0], rel=0.03)
