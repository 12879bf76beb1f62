"""Lesson 17: its simulations, its real analyses, its explorer and its reference solutions."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import linalg, stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, TimeSeriesSplit, cross_val_predict

import regression_utils as ru
from regression_course.exercises.lessons.lesson_17_dependent_data import (
    compute_hac_standard_errors,
    fit_within_slopes,
    validate_by_time,
)
from regression_course.explorers.dependence import (
    AUTOCORRELATIONS,
    ROW_COUNTS,
    choose_max_lag,
    compute_t_statistics,
    generate_errors,
    simulate_coverage,
)


def fit_hac(x, y, max_lag):
    return sm.OLS(y, sm.add_constant(x)).fit(cov_type="HAC", cov_kwds={"maxlags": max_lag})


def compute_lag_1(residuals):
    residuals = np.asarray(residuals)
    return np.sum(residuals[..., 1:] * residuals[..., :-1], -1) / np.sum(residuals**2, -1)


def get_coverage(rho, row_count, predictor="time"):
    """Return the explorer's classical and Newey–West coverage, in per cent."""
    return simulate_coverage(row_count, predictor)[AUTOCORRELATIONS.index(rho)]


def test_ar1_errors_have_unit_variance_and_geometric_autocorrelation(lesson):
    expected = linalg.toeplitz(0.7 ** np.arange(8))
    innovations = np.random.default_rng(0).normal(size=(8, 40_000))
    assert np.cov(lesson.generate_ar1(0.7, 40_000, 8, 0).T) == pytest.approx(expected, abs=0.025)
    assert np.cov(generate_errors(innovations, 0.7)) == pytest.approx(expected, abs=0.025)
    assert lesson.covariances["AR(1)"][:8, :8] == pytest.approx(expected)


def test_only_the_autocorrelated_example_has_a_significant_trend(lesson):
    assert lesson.trends["AR(1)"].pvalues["t"] < 0.05 < lesson.trends["Independent"].pvalues["t"]


def test_the_acf_band_holds_19_in_20_estimates_of_independent_errors(lesson):
    residuals = lesson.fit_lines(lesson.time, lesson.generate_ar1(0, 3000, 150, 5))[3]
    inside = abs(compute_lag_1(residuals)) < 1.96 / np.sqrt(150)
    assert inside.mean() == pytest.approx(0.95, abs=0.015)


def test_durbin_watson_approximates_twice_one_minus_the_lag_1_autocorrelation(lesson):
    for fit in lesson.trends.values():
        expected = 2 * (1 - compute_lag_1(fit.resid))
        assert sm.stats.durbin_watson(fit.resid) == pytest.approx(expected, abs=0.03)


def test_fit_lines_agrees_with_scipy(lesson):
    x, y = np.random.default_rng(0).normal(3, 1, (2, 4, 20))
    expected = stats.linregress(x, y, axis=1)
    slopes, standard_errors, _, _ = lesson.fit_lines(x, y)
    assert slopes == pytest.approx(expected.slope)
    assert standard_errors == pytest.approx(expected.stderr)


def test_the_slope_is_unbiased_and_only_the_sandwich_gives_its_spread(lesson):
    assert stats.ttest_1samp(lesson.slopes, 0).pvalue > 0.05
    assert lesson.sandwich_se == pytest.approx(lesson.slopes.std(), rel=0.03)
    assert lesson.classical_se.mean() < lesson.sandwich_se / 2
    coverage = lesson.compute_coverage(lesson.slopes, lesson.classical_se, 148)
    assert coverage == pytest.approx(0.59, abs=0.02)


def test_autocorrelated_errors_bias_the_slope_of_a_lagged_response(lesson):
    y = lesson.samples.copy()
    for time in range(1, lesson.n):
        y[:, time] += 0.3 * y[:, time - 1]
    assert lesson.fit_lines(y[:, :-1], y[:, 1:])[0].mean() > 0.7


def test_the_effective_sample_size_is_about_26(lesson):
    inflation = lesson.sandwich_se**2 / np.sum(lesson.weights**2)
    assert inflation == pytest.approx(1.7 / 0.3, rel=0.06)
    assert round(lesson.n * (1 - lesson.rho) / (1 + lesson.rho)) == 26


def test_newey_west_undercovers_at_every_lag_and_gls_does_better(lesson):
    coverages = []
    for max_lag in 4, 12, 40:
        standard_errors = lesson.compute_newey_west_se(max_lag)
        expected = fit_hac(lesson.time, lesson.samples[7], max_lag).bse[1]
        assert standard_errors[7] == pytest.approx(expected)
        coverages.append(lesson.compute_coverage(lesson.slopes, standard_errors, 148))
    assert 0.7 < coverages[2] < coverages[0] < coverages[1] < 0.86
    assert 0.9 < lesson.compute_coverage(lesson.gls_slopes, lesson.gls_se, 147) < 0.94
    assert lesson.rho_hat.mean() < lesson.rho - 0.02


def test_gls_with_the_true_rho_has_nominal_coverage(lesson):
    exact = lesson.override(rho_hat=np.full(4000, 0.7))
    coverage = lesson.compute_coverage(exact.gls_slopes, exact.gls_se, 147)
    assert coverage == pytest.approx(0.95, abs=0.01)


def test_the_explorer_t_statistics_agree_with_statsmodels():
    x, *samples = np.random.default_rng(0).normal(2, 1, (4, 150))
    assert choose_max_lag(150) == 4
    actual = compute_t_statistics(x, np.transpose(samples))
    for y, column in zip(samples, actual.T, strict=True):
        classical = sm.OLS(y, sm.add_constant(x)).fit()
        assert column == pytest.approx([classical.tvalues[1], fit_hac(x, y, 4).tvalues[1]])


def test_the_explorer_reports_and_draws_the_simulated_coverage():
    explorer = ru.explore.autocorrelation()
    explorer.controls["row_count"].value = 50
    classical, newey_west = get_coverage(0.7, 50)
    assert f"slope in {classical:.0f}%" in explorer.summary
    assert f"(3 lags) in {newey_west:.0f}%" in explorer.summary
    markers = [line.get_xydata().tolist() for line in explorer.figure.axes[1].lines[-2:]]
    assert markers == [[[0.7, classical]], [[0.7, newey_west]]]


def test_more_rows_improve_only_the_newey_west_coverage():
    classical, newey_west = np.transpose([get_coverage(0.7, count) for count in ROW_COUNTS])
    assert classical == pytest.approx(59, abs=2)
    assert np.all(np.diff(newey_west) > 2) and newey_west[-1] < 88


def test_coverage_without_positive_autocorrelation_in_both_series():
    assert get_coverage(-0.3, 150)[0] > 98
    classical, newey_west = get_coverage(0.0, 25)
    assert classical == pytest.approx(95, abs=1.5) and newey_west < 90
    for row_count in ROW_COUNTS:
        assert get_coverage(0.7, row_count, "independent")[0] == pytest.approx(95, abs=2.5)


def test_spurious_regression_worsens_with_rows_and_differencing_removes_it(lesson):
    rates = []
    for row_count in 50, 150, 600:
        x, y = lesson.x_walks[:, :row_count], lesson.y_walks[:, :row_count]
        rates.append(np.mean(stats.pearsonr(x, y, axis=1).pvalue < 0.05))
        differenced = stats.pearsonr(np.diff(x), np.diff(y), axis=1).pvalue < 0.05
        assert differenced.mean() == pytest.approx(0.05, abs=0.015)
    assert 0.6 < rates[0] < rates[1] < rates[2] == pytest.approx(lesson.in_levels)


def test_newey_west_does_not_remove_spurious_regression(lesson):
    pairs = zip(lesson.x_walks[:200, :150], lesson.y_walks[:200, :150], strict=True)
    assert np.mean([fit_hac(x, y, 4).pvalues[1] < 0.05 for x, y in pairs]) > 0.5


def test_output_and_prices_are_associated_only_in_levels(lesson):
    levels, growth = lesson.price_fits.values()
    assert levels.rsquared > 0.95 and compute_lag_1(levels.resid) > 0.98
    assert growth.get_robustcov_results("HAC", maxlags=4).pvalues[1] > 0.3


def test_okun_standard_errors_and_the_omitted_lag(lesson):
    classical, hc3, four_lags, twelve_lags, gls = lesson.okun_fits.values()
    assert four_lags.params["growth"] == pytest.approx(classical.params["growth"])
    assert classical.bse["growth"] < hc3.bse["growth"] < four_lags.bse["growth"]
    assert twelve_lags.bse["growth"] == pytest.approx(four_lags.bse["growth"], rel=0.05)
    assert gls.params["growth"] > four_lags.conf_int().loc["growth", 1]

    lagged = lesson.lagged_fit
    assert lagged.pvalues["previous_growth"] < 0.001
    assert lagged.params.iloc[1:].sum() < classical.params["growth"] - 0.05
    gaps = abs(lesson.lagged_gls.params - lagged.params) / lagged.bse
    assert gaps.to_numpy() == pytest.approx(1, abs=0.15)
    assert compute_lag_1(lagged.resid) > 1.96 / np.sqrt(lagged.nobs)


def test_seasonal_dummies_remove_the_cycle_but_not_the_autocorrelation(lesson):
    assert lesson.monthly["co2"].notna().all()
    trend, seasonal = (sm.tsa.acf(fit.resid, nlags=37) for fit in lesson.co2_fits.values())
    for lag in 12, 24, 36:
        assert trend[lag] > max(trend[lag - 1], trend[lag + 1], 0.8)
        assert seasonal[lag] < seasonal[lag - 1]
    assert seasonal[1] > 0.8


def test_six_firms_have_residuals_of_one_sign(lesson):
    signs = np.sign(lesson.pooled.resid).groupby(lesson.firms["firm"]).nunique()
    assert (len(signs), sum(signs == 1)) == (11, 6)


def test_the_clustered_formula_agrees_with_statsmodels(lesson):
    firms, fit = lesson.firms, lesson.pooled_fits["pooled, clustered"]
    centred = firms["log_value"] - firms["log_value"].mean()
    totals = (centred / (centred @ centred) * fit.resid).groupby(firms["firm"]).sum()
    expected = np.sqrt(11 / 10 * 219 / 218 * (totals @ totals))
    low, high = fit.conf_int().loc["log_value"]
    assert (high - low) / 2 == pytest.approx(stats.t.ppf(0.975, 10) * expected)
    assert round(expected / lesson.pooled.bse["log_value"]) == 4


def test_clustered_coverage_depends_on_the_number_of_clusters(lesson):
    few, few_but_larger, many = (
        lesson.simulate_clusters(*shape, seed=8) for shape in [(11, 20), (11, 60), (100, 6)]
    )
    assert few_but_larger[0] < few[0] < many[0] < 0.75
    assert [few[1], few_but_larger[1]] == pytest.approx([0.895, 0.895], abs=0.02)
    assert many[1] == pytest.approx(0.95, abs=0.015)


def test_demeaning_equals_dummy_variables_and_year_effects_halve_the_slope(lesson):
    one_way, two_way = (fit.params["log_value"] for fit in lesson.fixed_fits.values())
    assert lesson.within_slope == pytest.approx(one_way)
    assert two_way / one_way == pytest.approx(0.5, abs=0.05)


def test_the_random_intercept_fit_is_gls_with_blocks(lesson):
    firms, mixed = lesson.firms, lesson.mixed
    codes = firms["firm"].factorize()[0]
    omega = np.where(codes[:, None] == codes, lesson.intraclass_correlation, 0)
    np.fill_diagonal(omega, 1)
    gls = smf.gls("log_invest ~ log_value", firms, sigma=omega).fit()
    assert mixed.fe_params.to_numpy() == pytest.approx(gls.params.to_numpy())
    assert lesson.within_slope < mixed.params["log_value"] < lesson.pooled.params["log_value"]


def test_random_intercepts_are_shrunk_and_their_residuals_are_autocorrelated(lesson):
    firms, mixed = lesson.firms, lesson.mixed
    means = (firms["log_invest"] - mixed.predict(firms)).groupby(firms["firm"]).mean()
    for name, effect in mixed.random_effects.items():
        assert 0 < effect.iloc[0] / means[name] < 1
    assert compute_lag_1(mixed.resid.to_numpy().reshape(11, 20)).mean() > 0.4


@pytest.mark.parametrize("seed", range(3))
def test_only_fixed_effects_remove_a_group_level_confounder(lesson, seed):
    fits = lesson.override(generator=np.random.default_rng(seed)).confounded_fits
    pooled, mixed, fixed = (fit.params["x"] for fit in fits.values())
    assert fixed == pytest.approx(1, abs=0.25)
    assert fixed + 0.2 < mixed < pooled - 0.2


def test_shuffled_folds_are_optimistic(lesson):
    assert lesson.co2_rmse["by time"] / lesson.co2_rmse["shuffled"] == pytest.approx(2, abs=0.15)
    assert list(lesson.firm_rmse.values()) == sorted(lesson.firm_rmse.values())

    x, y = lesson.firms[["log_value"]], lesson.firms["log_invest"]
    for seed in range(5):
        folds = KFold(5, shuffle=True, random_state=seed)
        predictions = cross_val_predict(LinearRegression(), x, y, cv=folds)
        rmse = np.sqrt(np.mean((y - predictions) ** 2))
        assert rmse == pytest.approx(lesson.firm_rmse["pooled, shuffled"], abs=0.02)


def test_reference_solutions_agree_with_the_libraries(lesson):
    changes, firms = lesson.changes.to_numpy(), lesson.firms
    actual = compute_hac_standard_errors(changes[:, :2], changes[:, 2], 5)
    assert actual == pytest.approx(fit_hac(changes[:, :2], changes[:, 2], 5).bse)

    expected = smf.ols("invest ~ value + capital + C(firm)", firms).fit().params.iloc[-2:]
    predictors, groups = firms[["value", "capital"]].to_numpy(), firms["firm"].factorize()[0]
    assert fit_within_slopes(predictors, firms["invest"], groups) == pytest.approx(list(expected))

    x, y = changes[:20, :1], changes[:20, 2]
    forecast_errors = [
        y[test] - LinearRegression().fit(x[train], y[train]).predict(x[test])
        for train, test in TimeSeriesSplit(10, test_size=1, gap=2).split(x)
    ]
    expected = np.sqrt(np.mean(np.square(forecast_errors)))
    assert validate_by_time(x[:, 0], y, 8, 3) == pytest.approx(expected)
