"""The dispersion explorer's numbers, and the claims of lesson 16."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import PoissonRegressor
from sklearn.metrics import mean_poisson_deviance

import regression_utils as ru
from regression_course.exercises.lessons.lesson_16_generalized_linear_models import (
    compute_irls_step,
    compute_poisson_deviance,
    compute_quasi_poisson_standard_errors,
)
from regression_course.explorers import overdispersion

TRUE_BETA = np.array([-1, 0.18])


def fit_glm(y, X, exposure=None, **options):
    return sm.GLM(y, X, sm.families.Poisson(), exposure=exposure).fit(tol=1e-12, **options)


def estimate_slopes(lesson, samples):
    """Return each sample's slope, and its Poisson, quasi-Poisson and robust standard errors."""
    X, rows = lesson.X, []
    for y in samples:
        beta = lesson.fit_poisson(X, y)
        mu = np.exp(X @ beta)
        inverse = np.linalg.inv(X.T * mu @ X)
        quasi_poisson = compute_quasi_poisson_standard_errors(X, y, mu)[1]
        robust = np.linalg.norm(X @ inverse[1] * (y - mu))
        rows.append([beta[1], np.sqrt(inverse[1, 1]), quasi_poisson, robust])
    slopes, *standard_errors = np.transpose(rows)
    return slopes, np.array(standard_errors)


def compute_coverages(slopes, standard_errors):
    return np.mean(np.abs(slopes - TRUE_BETA[1]) < 1.96 * standard_errors, axis=1)


def test_a_line_gives_negative_counts_and_curved_heteroscedastic_residuals(lesson):
    samples = lesson.poisson_samples.T
    fitted = lesson.X @ np.linalg.lstsq(lesson.X, samples)[0]
    assert (fitted.min(axis=0) < 0).all()
    groups = np.array_split((samples - fitted)[np.argsort(lesson.population)], 3)
    low, middle, high = (group.mean(axis=0) for group in groups)
    assert (np.minimum(low, high) > middle).all()
    assert (groups[2].std(axis=0) > 1.5 * groups[0].std(axis=0)).all()


def test_many_unlikely_independent_orders_have_a_poisson_distribution(lesson):
    binomial = stats.binom.pmf(lesson.counts, 100_000, 3 / 100_000)
    assert binomial == pytest.approx(stats.poisson.pmf(lesson.counts, 3), abs=1e-5)


def test_irls_equals_statsmodels_and_scikit_learn_within_five_iterations(lesson):
    X = lesson.X
    for y in [lesson.orders, *lesson.poisson_samples[:10]]:
        beta = lesson.fit_poisson(X, y)
        assert beta == pytest.approx(fit_glm(y, X).params, rel=1e-9)
        assert X.T @ (y - np.exp(X @ beta)) == pytest.approx(0, abs=1e-8)
    model = PoissonRegressor(alpha=0, solver="newton-cholesky", tol=1e-12)
    model.fit(X[:, 1:], lesson.orders)
    expected = [model.intercept_, *model.coef_]
    assert lesson.fit_poisson(X, lesson.orders, 5) == pytest.approx(expected, abs=1e-7)
    assert lesson.standard_errors == pytest.approx(lesson.fit.bse.to_numpy(), rel=1e-4)


def test_an_irls_iteration_is_a_newton_step(lesson):
    model = sm.Poisson(lesson.orders, lesson.X)
    beta = lesson.fit_poisson(lesson.X, lesson.orders, 1)
    expected = beta - np.linalg.solve(model.hessian(beta), model.score(beta))
    assert lesson.fit_poisson(lesson.X, lesson.orders, 2) == pytest.approx(expected)


def test_poisson_intervals_have_their_nominal_coverage_on_poisson_counts(lesson):
    samples = np.random.default_rng(0).poisson(lesson.true_mean, (1500, len(lesson.X)))
    slopes, standard_errors = estimate_slopes(lesson, samples)
    assert slopes.std() == pytest.approx(standard_errors[0].mean(), rel=0.1)
    assert compute_coverages(slopes, standard_errors)[0] == pytest.approx(0.95, abs=0.015)


def test_the_rate_ratio_multiplies_the_predicted_mean(lesson):
    means = lesson.fit.predict(pd.DataFrame({"population": [3, 4, 15, 16, 20]})).to_numpy()
    assert means[[1, 3]] / means[[0, 2]] == pytest.approx(lesson.rate_ratio)
    assert means[4] / means[2] == pytest.approx(lesson.rate_ratio**5)


def test_the_offset_removes_the_bias_of_unequal_exposures(lesson):
    X, months = lesson.X, lesson.months
    samples = np.random.default_rng(0).poisson(months * lesson.true_mean, (20, len(X)))
    assert min(lesson.fit_poisson(X, y)[1] for y in samples) > TRUE_BETA[1] + 0.05
    slopes = [fit_glm(y, X, months).params[1] for y in samples]
    assert np.mean(slopes) == pytest.approx(TRUE_BETA[1], abs=0.002)
    offset_fit = sm.GLM(lesson.records["orders"], X, lesson.poisson, offset=np.log(months)).fit()
    assert offset_fit.params.to_numpy() == pytest.approx(lesson.with_offset.params.to_numpy())


def test_a_prediction_without_an_exposure_is_the_rate(lesson):
    fit, grid = lesson.with_offset, lesson.grid
    rates = np.exp(sm.add_constant(grid.to_numpy()) @ fit.params.to_numpy())
    assert fit.predict(grid).to_numpy() == pytest.approx(rates)
    assert fit.predict(grid, exposure=12).to_numpy() == pytest.approx(12 * rates)


def test_the_negative_binomial_distribution_takes_new_rows_and_their_exposure(lesson):
    fit = lesson.negative_binomial_fit
    distribution = fit.get_distribution(pd.DataFrame({"coins": [0], "site": [1]}), exposure=3)
    mean = 3 * np.exp(fit.params["Intercept"])
    assert distribution.mean() == pytest.approx(mean)
    assert distribution.var() == pytest.approx(mean + fit.params["alpha"] * mean**2)


def test_the_exercise_solutions_equal_the_libraries(lesson):
    X, y, beta = lesson.X, lesson.records["orders"].to_numpy(), TRUE_BETA
    for _ in range(5):
        beta = compute_irls_step(beta, X, y, lesson.months)
    expected = fit_glm(y, X, lesson.months, scale="X2")
    assert beta == pytest.approx(expected.params)
    assert compute_quasi_poisson_standard_errors(X, y, expected.mu) == pytest.approx(expected.bse)
    assert compute_poisson_deviance(lesson.orders, lesson.true_mean) == pytest.approx(
        len(y) * mean_poisson_deviance(lesson.orders, lesson.true_mean)
    )


def test_deviance_and_the_likelihood_ratio_statistic(lesson):
    assert lesson.deviance == pytest.approx(lesson.fit.deviance)
    assert lesson.statistic == pytest.approx(lesson.fit.deviance - lesson.cubic.deviance)
    assert sm.GLM(lesson.orders, lesson.X).fit().deviance == pytest.approx(lesson.line.ssr)


def test_the_likelihood_ratio_test_has_its_level_only_without_overdispersion(lesson):
    generator = np.random.default_rng(10)
    factors = generator.gamma(2, 0.5, (200, len(lesson.X)))
    samples = generator.poisson(lesson.true_mean, (600, len(lesson.X)))
    assert lesson.compute_rejection_rate(samples) == pytest.approx(0.05, abs=0.02)
    overdispersed = generator.poisson(factors * lesson.true_mean)
    assert lesson.compute_rejection_rate(overdispersed) == pytest.approx(0.4, abs=0.08)


def test_gamma_factors_give_the_negative_binomial_variance(lesson):
    mu = lesson.true_mean
    variances = np.mean((lesson.overdispersed_samples - mu) ** 2, axis=0)
    assert np.mean(variances / (mu + 0.5 * mu**2)) == pytest.approx(1, abs=0.03)
    assert lesson.varied_fits["negative binomial"].params["alpha"] == pytest.approx(0.5, abs=0.05)
    with pytest.warns(UserWarning, match="alpha"):
        assert sm.families.NegativeBinomial().alpha == 1


def test_overdispersion_leaves_the_slope_centred_and_robust_intervals_valid(lesson):
    slopes, standard_errors = estimate_slopes(lesson, lesson.overdispersed_samples)
    assert slopes.mean() == pytest.approx(TRUE_BETA[1], abs=0.003)
    poisson, quasi_poisson, robust = compute_coverages(slopes, standard_errors)
    assert poisson < 0.75
    assert poisson + 0.15 < quasi_poisson < robust  # the variance is not proportional to the mean
    assert robust == pytest.approx(0.95, abs=0.03)


def test_the_remedies_widen_the_interval(lesson):
    table = lesson.tabulate_rate_ratios(lesson.varied_fits, "population")
    widths = np.log(table["high"] / table["low"])
    assert (widths.drop("Poisson") > 1.5 * widths["Poisson"]).all()
    dispersion = lesson.varied_fit.pearson_chi2 / lesson.varied_fit.df_resid
    assert widths["quasi-Poisson"] / widths["Poisson"] == pytest.approx(np.sqrt(dispersion))
    assert table["rate ratio"].iloc[:3].to_numpy() == pytest.approx(table["rate ratio"].iloc[0])


def test_an_omitted_offset_inflates_the_dispersion(lesson):
    assert lesson.without_offset.pearson_chi2 > 2 * lesson.with_offset.pearson_chi2


@pytest.mark.parametrize("dispersion", [1, 4])
def test_the_explorers_intervals_equal_statsmodels(dispersion):
    generator = np.random.default_rng(0)
    groups = [overdispersion.draw_frequencies(generator, mean, dispersion, 50) for mean in (4, 6)]
    counts = [np.repeat(overdispersion.COUNTS, row) for row in np.int64(groups)[:, 0]]
    X = sm.add_constant(np.repeat([0, 1], 50))
    intervals = overdispersion.compute_intervals(np.array(groups))
    for method, scale in ("Poisson", None), ("quasi-Poisson", "X2"):
        fit = fit_glm(np.concatenate(counts), X, scale=scale)
        expected = np.exp(np.insert(fit.conf_int()[1], 1, fit.params[1]))
        assert intervals[method][0] == pytest.approx(expected)
    variance = np.average((overdispersion.COUNTS - 4) ** 2, weights=groups[0].sum(axis=0))
    assert variance == pytest.approx(4 * dispersion, rel=0.03)


@pytest.mark.parametrize("row_count", overdispersion.ROW_COUNTS)
def test_the_explorers_coverage_follows_the_theory_at_every_sample_size(row_count):
    explorer = ru.explore.dispersion()
    explorer.controls["rows"].value = row_count
    widths = []
    for dispersion in overdispersion.DISPERSIONS:
        explorer.controls["dispersion"].value = dispersion
        for method, ratio in ("Poisson", np.sqrt(dispersion)), ("quasi-Poisson", 1):
            explorer.controls["method"].value = method
            pattern = r"in (\d+)% of 2,000 samples, and in (\d+) of"
            coverage, covering_count = map(int, re.search(pattern, explorer.summary).groups())
            assert coverage == pytest.approx(200 * stats.norm.cdf(1.96 / ratio) - 100, abs=3.5)
            assert len(explorer.figure.axes[0].lines[0].get_xdata()) == 4 * covering_count
            assert explorer.summary.endswith("median estimate is 1.5.")
        intervals = overdispersion.simulate_intervals(dispersion, row_count)["Poisson"]
        widths.append(np.log(intervals[:, 2] / intervals[:, 0]).mean())
    assert max(widths) < 1.05 * min(widths)


def test_the_fuller_file_has_the_loaders_rows_and_repeats_people(lesson):
    person_years, loaded = lesson.person_years, sm.datasets.randhie.load_pandas().data
    assert person_years[["mdvis", "idp"]].equals(loaded[["mdvis", "idp"]])
    assert "zper" not in loaded
    assert (lesson.by_person[["coins", "site", "plan"]].nunique() == 1).all(axis=None)
    by_year = person_years.pivot(index="zper", columns="year", values="mdvis")
    assert by_year[1].corr(by_year[2]) > 0.4
    assert lesson.people.groupby("site")["coins"].nunique().min() < 4


def test_the_negative_binomial_fits_the_visit_frequencies_better(lesson):
    assert lesson.negative_binomial_fit.mle_retvals["converged"]
    means = lesson.visits_fit.fittedvalues
    assert lesson.expected_poisson[0] == pytest.approx(np.exp(-means).sum())
    assert lesson.expected_poisson.argmax() == 8
    assert lesson.expected_poisson[0] < lesson.expected_negative_binomial[0] < lesson.observed[0]
    assert np.all(lesson.expected_negative_binomial[1:3] > 1.1 * lesson.observed[1:3])
    expected = np.array([lesson.expected_poisson, lesson.expected_negative_binomial])
    poisson_distance, negative_binomial_distance = np.abs(expected - lesson.observed).sum(axis=1)
    assert negative_binomial_distance < poisson_distance / 3


def test_the_approximate_households_match_the_recorded_family_sizes(lesson):
    sizes = lesson.people.groupby(lesson.household_ids)["visits"].transform("size")
    assert np.mean(abs(sizes - lesson.by_person["num"].first()) <= 1) > 0.9
    assert sizes.max() > lesson.person_years["num"].max()  # some clusters merge households


def test_the_plan_matters_even_with_dependence_within_households(lesson):
    assert lesson.site_only.mle_retvals["converged"]
    tests = lesson.visit_fits["clustered"].wald_test_terms(scalar=True).table
    assert stats.chi2.sf(lesson.plan_statistic, 3) < tests.loc["C(coins)", "pvalue"] < 1e-6
    widths = np.log(lesson.visit_ratios["high"] / lesson.visit_ratios["low"])
    assert widths["Poisson"] / widths["robust"] == pytest.approx(0.25, abs=0.02)
    assert widths["negative binomial"] < widths["robust"] < widths["clustered"]


def test_a_formula_models_the_false_level_of_a_boolean_response(lesson):
    has_orders = lesson.orders > 0
    for response, expected in (has_orders, ~has_orders), (has_orders.astype(int), has_orders):
        table = lesson.restaurants.assign(response=response)
        fit = lesson.smf.glm("response ~ 1", table, family=lesson.sm.families.Binomial()).fit()
        assert fit.fittedvalues.iloc[0] == pytest.approx(expected.mean())
