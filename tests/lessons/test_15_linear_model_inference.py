"""Lesson 15: its theory against simulation, and its real-data results against other routes."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize, stats
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset
from statsmodels.stats.power import FTestAnovaPower

import regression_utils as ru
from regression_course.exercises.lessons.lesson_15_linear_model_inference import (
    compute_contrast_standard_error,
    compute_factor_f_statistic,
    compute_partial_correlation,
)


@pytest.fixture(scope="module")
def skewed(lesson):
    """The lesson's simulation with exponential errors, which violate only normality."""
    errors = np.random.default_rng(5).exponential(lesson.sigma, lesson.errors.shape)
    return lesson.override(errors=errors - lesson.sigma)


@pytest.fixture(scope="module")
def explorer():
    return ru.explore.power()


def set_controls(explorer, group_size, effect):
    explorer.controls["group_size"].value = group_size
    explorer.controls["effect"].value = effect
    return explorer.summary


def fit_mass(lesson, terms):
    return smf.ols(f"mass ~ {terms}", data=lesson.penguins).fit()


def test_t_test_agrees_with_the_contrast_exercise(lesson):
    mass, weights = lesson.penguins["mass"].to_numpy(), np.array([0, 0, 0, -1, 1])
    expected_estimate = weights @ np.linalg.lstsq(lesson.X, mass)[0]
    expected_standard_error = compute_contrast_standard_error(lesson.X, mass, weights)
    assert lesson.contrast.effect.item() == pytest.approx(expected_estimate)
    assert lesson.contrast.sd.item() == pytest.approx(expected_standard_error)


def test_the_design_matrix_has_the_named_columns(lesson):
    columns = ["sex[T.male]", "species[T.Chinstrap]", "species[T.Gentoo]"]
    columns = ["Intercept", "flipper", *columns, "island[T.Dream]", "island[T.Torgersen]"]
    assert np.array_equal(lesson.X_full, lesson.full.model.data.orig_exog[columns])


def test_only_adelies_occur_on_several_islands(lesson):
    counts = pd.crosstab(lesson.penguins["species"], lesson.penguins["island"])
    assert (counts > 0).sum(axis=1).to_dict() == {"Adelie": 3, "Chinstrap": 1, "Gentoo": 1}
    assert counts.loc["Adelie"].to_numpy() == pytest.approx(50, abs=6)


def test_the_estimates_are_unbiased_with_the_derived_covariance(lesson, skewed):
    scale = lesson.standard_errors
    for simulation in lesson, skewed:
        bias = simulation.estimates.mean(axis=1) - lesson.true_beta
        assert bias / scale == pytest.approx(0, abs=0.05)
        difference = np.cov(simulation.estimates) - lesson.covariance
        assert difference / np.outer(scale, scale) == pytest.approx(0, abs=0.07)
    assert lesson.correlation < -0.8


def test_each_useless_column_lowers_the_mean_rss_by_the_error_variance(lesson):
    reduced, full = (
        np.sum(lesson.compute_residuals(design, lesson.samples) ** 2, axis=0) / lesson.sigma**2
        for design in (lesson.X, lesson.X_full)
    )
    assert reduced.mean() == pytest.approx(lesson.n - lesson.p, abs=1.2)  # n would be 5 higher
    assert np.mean(reduced - full) == pytest.approx(lesson.q, abs=0.1)
    assert np.all(full <= reduced)


def test_no_linear_unbiased_estimator_has_less_variance(lesson, skewed):
    for simulation in lesson, skewed:
        assert simulation.rival_estimates[1].mean() == pytest.approx(20, abs=0.3)
        assert np.all(simulation.rival_estimates.std(axis=1) > simulation.estimates.std(axis=1))
    X = lesson.X
    for weights in np.random.default_rng(0).uniform(0.1, 1, (20, lesson.n)):
        estimator = np.linalg.solve(X.T * weights @ X, X.T * weights)
        D = estimator - np.linalg.pinv(X)
        assert np.abs(D @ X).max() < 1e-9
        excess = lesson.sigma**2 * estimator @ estimator.T - lesson.covariance
        assert excess == pytest.approx(lesson.sigma**2 * D @ D.T)


def test_gauss_markov_requires_unbiasedness_and_equal_variances(lesson):
    X, y = lesson.X, lesson.samples
    ridge = np.linalg.solve(X.T @ X + np.diag([0, 0, 0, 10, 0]), X.T @ y)
    squared_errors = [np.mean((each[3] + 90) ** 2) for each in (ridge, lesson.estimates)]
    assert squared_errors[0] < squared_errors[1]

    scales = np.where(lesson.is_extreme, 3, 1)[:, np.newaxis]
    ordinary = np.linalg.lstsq(X, scales * lesson.errors)[0]
    weighted = np.linalg.lstsq(X / scales, lesson.errors)[0]
    assert np.all(weighted.std(axis=1) < ordinary.std(axis=1))


def test_least_squares_maximizes_the_normal_likelihood(lesson):
    n, sigma, rss = lesson.n, lesson.sigma, lesson.candidate_rss
    formula = -n / 2 * np.log(2 * np.pi * sigma**2) - rss / (2 * sigma**2)
    assert lesson.log_likelihoods == pytest.approx(formula)
    assert lesson.shifts[[rss.argmin(), lesson.log_likelihoods.argmax()]] == pytest.approx(0)

    def compute_loss(parameters):  # in kilograms, so that the parameters have similar scales
        means = lesson.X @ parameters[:-1]
        return -stats.norm.logpdf(lesson.samples[:, 0] / 1000, means, np.exp(parameters[-1])).sum()

    optimum = optimize.minimize(compute_loss, np.zeros(lesson.p + 1)).x
    assert 1000 * optimum[:-1] == pytest.approx(lesson.estimates[:, 0], abs=0.01)
    assert 1000 * np.exp(optimum[-1]) == pytest.approx(np.sqrt(rss.min() / n), abs=0.01)


def test_the_null_statistic_follows_the_f_distribution(lesson, skewed):
    assert stats.kstest(lesson.null_f, stats.f(2, 326).cdf).pvalue > 0.01
    for simulation in lesson, skewed:
        assert np.mean(simulation.null_f > lesson.critical_value) == pytest.approx(0.05, abs=0.01)


def test_the_island_test_matches_a_wald_test_for_any_reference_level(lesson):
    t_test_p_values = set()
    for island in lesson.islands:
        fit = fit_mass(lesson, f"flipper + sex + species + C(island, Treatment('{island}'))")
        is_island = fit.params.index.str.contains("island")
        test = fit.f_test(np.eye(7)[is_island])
        assert [lesson.observed_f, lesson.f_statistic] == pytest.approx([test.fvalue] * 2)
        assert lesson.p_value == pytest.approx(test.pvalue)
        t_test_p_values.add(tuple(fit.pvalues[is_island].round(6)))
    assert len(t_test_p_values) == 3
    interval = lesson.full.conf_int().loc["island[T.Torgersen]"]
    assert interval.round().tolist() == [-174, 72]


def test_f_is_t_squared_for_one_coefficient(lesson):
    f_statistic = lesson.reduced.compare_f_test(fit_mass(lesson, "sex + species"))[0]
    assert f_statistic == pytest.approx(lesson.reduced.tvalues["flipper"] ** 2)


def test_sequential_sums_of_squares_depend_on_order_and_type_2_do_not(lesson):
    one_way = anova_lm(fit_mass(lesson, "island")).loc["island"]
    groups = [masses for _, masses in lesson.penguins.groupby("island")["mass"]]
    assert one_way["F"] == pytest.approx(stats.f_oneway(*groups).statistic)
    assert round(one_way["F"]) == 105

    fits = [fit_mass(lesson, terms) for terms in ("island + species", "species + island")]
    first, last = (anova_lm(fit).loc["island"] for fit in fits)
    assert first["sum_sq"] == pytest.approx(one_way["sum_sq"])
    assert first["PR(>F)"] < 1e-50 and last["PR(>F)"] > 0.9
    for fit in fits:
        assert anova_lm(fit, typ=2).loc["island", "F"] == pytest.approx(last["F"])


def test_the_final_model_needs_the_interaction_and_passes_its_diagnostics(lesson):
    final = lesson.final
    assert final.compare_f_test(lesson.full)[1] < 0.001
    assert final.compare_f_test(fit_mass(lesson, "flipper + sex * species"))[1] > 0.5
    assert stats.shapiro(final.resid).pvalue > 0.05
    assert het_breuschpagan(final.resid, sm.add_constant(final.fittedvalues))[1] > 0.05
    assert linear_reset(final, power=2, use_f=True).pvalue > 0.05


def test_the_added_variable_slope_is_the_coefficient_and_rests_on_no_few_rows(lesson):
    x, y = lesson.flipper_residuals, lesson.mass_residuals
    assert np.polyfit(x, y, 1)[0] == pytest.approx(lesson.reduced.params["flipper"])
    assert lesson.reduced.bse["flipper"] == pytest.approx(np.sqrt(lesson.reduced.scale / (x @ x)))
    is_central = np.abs(x) < 10
    assert np.polyfit(x[is_central], y[is_central], 1)[0] == pytest.approx(20, abs=5)


def test_the_exercise_solutions_match_statsmodels(lesson):
    X, y, fit = lesson.X, lesson.penguins["mass"].to_numpy(), lesson.reduced
    contrast = fit.t_test("species[T.Gentoo] - species[T.Chinstrap]")
    standard_error = compute_contrast_standard_error(X, y, np.array([0, 0, 0, -1, 1]))
    assert standard_error == pytest.approx(contrast.sd.item())
    assert compute_factor_f_statistic(X, y, lesson.island_codes) == pytest.approx(
        lesson.f_statistic
    )
    t = fit.tvalues["flipper"]
    assert compute_partial_correlation(X, y, 1) == pytest.approx(t / np.sqrt(t**2 + fit.df_resid))


def test_simulated_power_matches_theory_and_significant_estimates_are_exaggerated(lesson):
    signal = lesson.compute_residuals(lesson.X, lesson.effect * lesson.X_full[:, -1])
    expected = stats.ncf.sf(lesson.critical_value, 2, 326, signal @ signal / lesson.sigma**2)
    assert lesson.is_significant.mean() == pytest.approx(expected, abs=0.02)
    assert expected < 0.5
    assert lesson.effect_estimates.mean() == pytest.approx(lesson.effect, abs=3)
    assert lesson.effect_estimates[lesson.is_significant].mean() > 1.4 * lesson.effect


@pytest.mark.parametrize(("group_size", "effect"), [(5, 300), (15, 0), (50, 100), (200, 300)])
def test_the_explorer_matches_simulated_anovas(explorer, group_size, effect):
    groups = np.random.default_rng(0).normal(0, 300, (3, group_size, 10_000))
    groups[0] += effect
    expected = np.mean(stats.f_oneway(*groups).pvalue < 0.05)
    summary = set_controls(explorer, group_size, effect)
    assert int(re.search(r"(\d+)%", summary)[1]) / 100 == pytest.approx(expected, abs=0.02)

    density_axes, power_axes = explorer.figure.axes
    x, y = density_axes.patches[0].get_xy().T
    assert np.trapezoid(y, x) == pytest.approx(expected, abs=0.015)
    assert power_axes.lines[1].get_xydata()[0] == pytest.approx([group_size, 100 * expected], abs=2)


def test_halving_the_effect_requires_about_four_times_the_rows(explorer):
    for effect, quoted_size in (200, 34), (100, 132):
        cohens_f = np.std([effect, 0, 0]) / 300
        row_count = FTestAnovaPower().solve_power(cohens_f, alpha=0.05, power=0.8, k_groups=3)
        assert np.ceil(row_count / 3) == quoted_size
        assert f"takes {quoted_size} on each" in set_controls(explorer, 50, effect)
    assert "takes more than 200" in set_controls(explorer, 50, 25)
    assert "over 99%" in set_controls(explorer, 200, 300)


def test_adjusting_for_sex_lowers_the_error_variance(lesson):
    assert lesson.full.scale < 0.7 * fit_mass(lesson, "flipper + species + island").scale


def test_adjusting_for_a_collider_creates_an_association(lesson):
    for skeleton, fat, noise in np.random.default_rng(0).normal(size=(8, 3, 500)):
        marginal, adjusted = lesson.override(
            skeleton=skeleton, fat=fat, noise=noise
        ).collider_fits.values()
        assert marginal.params["skeleton"] == pytest.approx(0, abs=0.15)
        assert adjusted.params["skeleton"] == pytest.approx(-1 / (1 + 0.5**2), abs=0.1)
        assert adjusted.rsquared > marginal.rsquared + 0.5


def test_selecting_by_mass_associates_sex_with_species(lesson):
    overall, selected = lesson.male_percentages.to_numpy().T
    assert overall == pytest.approx(50, abs=2)
    assert min(selected[:2]) > 90 and selected[2] < 10


def test_extreme_rows_regress_to_the_mean_and_a_control_group_corrects_for_it(lesson):
    reliability = 300**2 / (300**2 + 200**2)
    effects = []
    for seed in range(20):
        sample = lesson.override(generator=np.random.default_rng(seed))
        assert sample.change[sample.is_light].mean() > 100
        assert sample.change[sample.is_heavy].mean() < -100
        assert np.mean(sample.change[sample.is_light] > 0) > 0.5
        assert sample.weighing_line[0] == pytest.approx(reliability, abs=0.08)
        assert sample.second.std() == pytest.approx(sample.first.std(), rel=0.08)
        effects.append(sample.trial_fit.params["treated"])
    assert np.mean(effects) == pytest.approx(0, abs=35)  # three standard errors
    low, high = lesson.trial_fit.conf_int().loc["treated"]
    assert low < 0 < high


def test_the_information_criteria_equal_the_stated_formulas(lesson):
    for name, fit in lesson.candidate_fits.items():
        log_likelihood = stats.norm.logpdf(fit.resid, scale=np.std(fit.resid)).sum()
        p = np.linalg.matrix_rank(fit.model.exog)
        aic, bic = -2 * log_likelihood + p * np.array([2, np.log(lesson.n)])
        assert lesson.criteria.loc[name].tolist() == pytest.approx([p, log_likelihood, aic, bic])


def test_both_criteria_prefer_the_interaction_and_penalize_the_island(lesson):
    assert lesson.criteria["log-likelihood"].idxmin() == "reduced"
    for criterion in "AIC", "BIC":
        ranking = lesson.criteria[criterion].sort_values().index.tolist()
        assert ranking == ["with sex:species", "reduced", "with island"]
