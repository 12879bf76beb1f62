"""Lesson 09: its four data sets, its explorer's numbers, and its claims."""

from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special, stats

import regression_utils as ru
from regression_course.exercises.lessons.lesson_09_diagnostics import (
    cooks_distance,
    huber_loss,
    leverage,
)


def fit_ols(x, y, **options):
    return sm.OLS(y, sm.add_constant(x)).fit(**options)


def fit_slope(x, y):
    return np.polyfit(x, y, 1)[0]


def fit_robust_slopes(lesson, x, y):
    # The cell fits sets C and D in turn, so `fits` ends with the fits to D.
    fits = lesson.override(sets={"C": (x, y), "D": (x, y)}, x=x, y=y, pd=pd, smf=smf).fits
    return np.array([fits[name].params["x"] for name in ("Huber", "quantile 0.5")])


@pytest.mark.parametrize(("n", "noise", "seed"), [(30, 4, 0), (10, 0.5, 1), (501, 9, None)])
def test_the_lookalikes_share_one_summary(n, noise, seed):
    xs, ys = ru.make_lookalikes(n, noise, seed)
    assert xs.shape == ys.shape == (4, n)
    fits = [fit_ols(x, y) for x, y in zip(xs, ys, strict=True)]
    for fit in fits:
        assert [*fit.params, fit.scale] == pytest.approx([5, 1.5, noise**2])
        assert [*fit.bse, fit.rsquared] == pytest.approx([*fits[0].bse, fits[0].rsquared])


def test_the_seed_determines_the_lookalikes():
    np.testing.assert_array_equal(ru.make_lookalikes(seed=3), ru.make_lookalikes(seed=3))
    assert not np.allclose(ru.make_lookalikes(seed=3), ru.make_lookalikes(seed=4))


@pytest.mark.parametrize("arguments", [{"n": 3}, {"n": 20.5}, {"noise": -1}, {"noise": np.nan}])
def test_the_lookalikes_reject_invalid_arguments(arguments):
    with pytest.raises(ValueError, match=f"^{next(iter(arguments))} "):
        ru.make_lookalikes(**arguments)


@pytest.mark.parametrize("seed", range(6))
def test_each_lookalike_violates_a_different_assumption(seed):
    line, curve, outlier, far = zip(*ru.make_lookalikes(seed=seed), strict=True)
    assert fit_ols(*line).get_influence().cooks_distance[0].max() < 1
    assert ru.PolynomialRegression(2).fit(*curve).score(*curve) > 0.98
    assert stats.zscore(fit_ols(*outlier).resid).max() > 5

    fit = fit_ols(*far)
    assert fit_slope(far[0][:-1], far[1][:-1]) < 0
    assert abs(stats.zscore(fit.resid)[-1]) < 2
    assert fit.get_influence().cooks_distance[0][-1] > 10


@pytest.mark.filterwarnings("ignore:Maximum number of iterations")
@pytest.mark.parametrize("seed", range(4))
def test_robust_fits_resist_an_outlier_but_not_a_high_leverage_point(lesson, seed):
    _, _, (x, y), far = zip(*ru.make_lookalikes(seed=seed), strict=True)
    others = np.arange(len(x)) != fit_ols(x, y).resid.argmax()
    clean = fit_slope(x[others], y[others])
    assert np.all(abs(fit_robust_slopes(lesson, x, y) - clean) < abs(fit_slope(x, y) - clean) / 3)
    assert np.all(fit_robust_slopes(lesson, *far) > 1)


@pytest.fixture(scope="module")
def explorer():
    return ru.explore.influence()


def move_point_and_fit(explorer, position, height):
    """A direct fit to the points that the explorer draws."""
    explorer.controls["position"].value, explorer.controls["height"].value = position, height
    other_points, *_, point = explorer.figure.axes[0].lines
    x, y = np.vstack([other_points.get_xydata(), point.get_xydata()]).T
    assert x[-1] == position
    assert y[-1] == pytest.approx(np.polyval(np.polyfit(x[:-1], y[:-1], 1), position) + height)
    return fit_ols(x, y)


@pytest.mark.parametrize(
    ("position", "height"),
    [(0, -15), (0, 15), (30, -15), (30, 15)]
    + np.random.default_rng(0).integers([0, -15], [31, 16], (6, 2)).tolist(),
)
def test_the_explorer_agrees_with_statsmodels(explorer, position, height):
    fit = move_point_and_fit(explorer, position, height)
    measures = fit.get_influence()
    assert f"slope is {fit.params[1]:.2f} with" in explorer.summary
    assert f"residual is {fit.resid[-1]:z.1f}," in explorer.summary
    assert f"leverage {measures.hat_matrix_diag[-1]:.2f} " in explorer.summary
    assert f"distance {measures.cooks_distance[0][-1]:.2f}." in explorer.summary
    data_axes, _, residual_axes = explorer.figure.axes
    ends, heights = data_axes.lines[-2].get_data()
    assert heights == pytest.approx(fit.params[0] + fit.params[1] * ends)
    displayed = np.concatenate([line.get_ydata() for line in residual_axes.lines[1:]])
    assert displayed == pytest.approx(fit.resid)


def test_a_point_changes_the_slope_only_with_both_leverage_and_a_residual(explorer):
    baseline = move_point_and_fit(explorer, 30, 0).params
    assert "does not move" in explorer.summary
    fits = [move_point_and_fit(explorer, position, -12) for position in range(5, 31)]
    assert "tilts" in explorer.summary
    assert fits[0].params[1] == pytest.approx(baseline[1])
    assert fits[0].params[0] == pytest.approx(baseline[0] - 12 / 21)
    assert fits[-1].params[1] < baseline[1] - 0.2
    assert np.all(np.diff([abs(fit.resid[-1]) for fit in fits]) < 0)


def test_the_solutions_agree_with_the_libraries():
    plant = sm.datasets.stackloss.load_pandas()
    predictors, y = plant.exog.to_numpy(), plant.endog.to_numpy()
    fit = fit_ols(predictors, y)
    assert leverage(predictors) == pytest.approx(fit.get_influence().hat_matrix_diag)
    assert leverage(predictors).sum() == pytest.approx(4)
    assert cooks_distance(predictors, y) == pytest.approx(fit.get_influence().cooks_distance[0])
    assert huber_loss(fit.resid, 2) == pytest.approx(special.huber(2, fit.resid).mean())


def test_the_district_of_columbia_alone_is_influential():
    states = sm.datasets.statecrime.load_pandas().data
    distances = cooks_distance(states[["single"]].to_numpy(), states["murder"].to_numpy())
    assert list(states.index[distances > 0.2]) == ["District of Columbia"]


def test_heteroscedasticity_invalidates_the_classical_interval_but_not_the_robust_one(lesson):
    noise = np.random.default_rng(7).normal(0, lesson.income / 10, (800, len(lesson.income)))
    sample = lesson.override(errors=noise)
    slopes, classical, robust = sample.slopes, sample.classical_se, sample.robust_se
    expected = fit_ols(lesson.income, 150 + 0.5 * lesson.income + noise[0])
    assert [slopes[0], classical[0], robust[0]] == pytest.approx(
        [expected.params[1], expected.bse[1], expected.HC3_se[1]]
    )
    assert slopes.mean() == pytest.approx(0.5, abs=0.004)
    assert 0.45 < np.mean(abs(slopes - 0.5) < sample.t_star * classical) < 0.6
    assert 0.9 < np.mean(abs(slopes - 0.5) < sample.t_star * robust) < 0.97


def test_logarithms_stabilize_the_variance_of_engels_data(lesson):
    def compute_standard_deviation_ratio(fit):
        is_high_income = np.median(lesson.income) < lesson.income
        return fit.resid[is_high_income].std() / fit.resid[~is_high_income].std()

    francs, logs = lesson.food_fit, lesson.log_fit
    assert (
        compute_standard_deviation_ratio(francs) > 2 > 1.4 > compute_standard_deviation_ratio(logs)
    )
    assert stats.kurtosis(francs.resid) > 5 > 1 > stats.kurtosis(logs.resid)
    assert logs.conf_int().iloc[1, 1] < 1


def test_the_slopes_interval_tolerates_skewed_errors_but_not_autocorrelation(lesson):
    x, rng = np.linspace(0, 10, 100), np.random.default_rng(0)
    estimate_slope = lesson.estimate_slope

    def compute_coverage(noise):
        """Return the coverage of the classical interval, and of the HC3 one."""
        slopes, *standard_errors = np.transpose([estimate_slope(x, y) for y in noise.T])
        return np.mean(abs(slopes) < stats.t.ppf(0.975, 98) * np.array(standard_errors), axis=1)

    assert compute_coverage(rng.exponential(size=(100, 4000))) == pytest.approx(0.95, abs=0.015)
    assert compute_coverage(rng.normal(size=(100, 500)).cumsum(axis=0)).max() < 0.5


def test_the_studentized_residual_exposes_the_high_leverage_outlier(lesson):
    # An independent definition: the t statistic of a dummy variable for that row.
    dummy_fit = fit_ols(np.column_stack([lesson.far_x, np.arange(30) == 29]), lesson.far_y)
    assert lesson.studentized == pytest.approx(dummy_fit.tvalues[-1])
    assert lesson.far_fit.resid[-1] / lesson.s < 1 < lesson.cutoff < lesson.studentized


def test_the_cutoff_flags_one_clean_sample_in_twenty(lesson):
    X = sm.add_constant(lesson.sets["A"][0])
    residual_matrix = np.eye(30) - X @ np.linalg.pinv(X)
    residuals = np.random.default_rng(0).normal(size=(20_000, 30)) @ residual_matrix
    variances = 1 - leverage(X[:, 1:])
    assert residuals.var(axis=0) == pytest.approx(variances, rel=0.04)
    reduced_rss = np.sum(residuals**2, axis=1, keepdims=True) - residuals**2 / variances
    magnitudes = abs(residuals) / np.sqrt(reduced_rss / 27 * variances)
    assert np.mean(magnitudes > 2) == pytest.approx(0.05, abs=0.01)
    assert np.mean(magnitudes.max(axis=1) > lesson.cutoff) == pytest.approx(0.05, abs=0.005)


def test_weighted_least_squares_is_unbiased_and_halves_the_standard_error(lesson):
    expected = np.polyfit(lesson.income, lesson.samples.T, 1, w=1 / lesson.income)[0]
    assert lesson.weighted_slopes == pytest.approx(expected)
    assert lesson.weighted_slopes.mean() == pytest.approx(0.5, abs=0.002)
    assert lesson.weighted_slopes.std() < lesson.slopes.std() / 2


def test_robust_standard_errors_leave_one_residual_variance_for_every_household(lesson):
    bounds = lesson.robust_fit.get_prediction().conf_int(obs=True)
    is_covered = (bounds[:, 0] <= lesson.food) & (lesson.food <= bounds[:, 1])
    low_income, high_income = np.quantile(lesson.income, [0.5, 0.9])
    assert is_covered[lesson.income < low_income].all()
    assert is_covered[lesson.income > high_income].mean() < 0.85


def test_unequal_variances_alone_give_heavy_tails_and_logarithms_lighten_them(lesson):
    assert np.median(stats.kurtosis(lesson.errors, axis=1)) > 1
    assert stats.kurtosis(lesson.errors / lesson.income, axis=None) == pytest.approx(0, abs=0.05)
    assert abs(stats.kurtosis(lesson.log_fit.resid)) < stats.kurtosis(lesson.food_fit.resid) / 10


def test_the_exponential_of_a_log_linear_slope_is_the_growth_factor(lesson):
    trend = np.exp(lesson.growth_fit.fittedvalues.to_numpy())
    assert trend[40:] / trend[:-40] == pytest.approx(np.exp(10 * lesson.growth_slope))
    assert np.count_nonzero(np.diff(np.sign(lesson.growth_residuals))) < len(trend) / 8


def test_a_back_transformed_prediction_estimates_the_median_and_not_the_mean(lesson):
    food = np.random.default_rng(0).lognormal(6, 0.5, 20_000)
    households = lesson.households.sample(len(food), replace=True, random_state=0)
    fit = lesson.override(households=households.assign(foodexp=food), draw_qq_plot=Mock()).log_fit
    prediction = np.exp(fit.fittedvalues.mean())
    assert prediction == pytest.approx(np.median(food), rel=0.01)
    assert prediction < 0.9 * food.mean()
