"""Lesson 08: its explorer's numbers, and its claims about intervals and p-values."""

import re

import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import regression_utils as ru
from regression_course.exercises.lessons.lesson_08_uncertainty import (
    bootstrap_slopes,
    prediction_interval,
    slope_standard_error,
)
from regression_course.explorers.controls import list_positions
from regression_course.explorers.uncertainty import generate_samples

CITIES = ru.load_restaurants()
X, Y = CITIES["population"].to_numpy(), CITIES["profit"].to_numpy()


def simulate_profits(x, samples, seed=0):
    return -3.9 + 1.2 * x + np.random.default_rng(seed).normal(0, 3, (samples, len(x)))


def fit_slopes_and_standard_errors(x, samples):
    beta, covariance = np.polyfit(x, samples.T, 1, cov=True)
    return beta[0], np.sqrt(covariance[0, 0])


def get_plotted_intervals(line):
    """The sample numbers and the (low, high) of the bars in one of the explorer's lines."""
    return line.get_xdata()[::4], line.get_ydata().reshape(-1, 4)[:, [0, 2]]


@pytest.fixture(scope="module")
def explorer():
    return ru.explore.intervals()


@pytest.mark.parametrize("seed", range(8))
def test_the_explorer_draws_and_counts_the_intervals_of_direct_fits(explorer, seed):
    rng = np.random.default_rng(seed)
    for control in explorer.controls.values():
        values = list_positions(control)
        control.value = values[-seed if seed < 2 else rng.integers(len(values))]
    level, cities, batch = (control.value for control in explorer.controls.values())
    slopes, standard_errors = fit_slopes_and_standard_errors(*generate_samples(X, cities, batch))
    bounds = np.transpose(stats.t.interval(level / 100, cities - 2, slopes, standard_errors))
    is_covered = (bounds[:, 0] <= 1.2) & (bounds[:, 1] >= 1.2)

    for line, mask in zip(explorer.figure.axes[0].lines, (is_covered, ~is_covered), strict=False):
        numbers, bars = get_plotted_intervals(line)
        np.testing.assert_array_equal(numbers, np.flatnonzero(mask) + 1)
        np.testing.assert_allclose(bars, bounds[mask])
    assert f" {is_covered.sum()} of these 100" in explorer.summary
    assert f"width is {np.diff(bounds).mean():.3f}" in explorer.summary


@pytest.mark.parametrize(("level", "cities"), [(95, 25), (95, 97), (95, 400), (50, 97), (99, 97)])
def test_the_explorers_intervals_cover_at_their_level_whatever_the_size(explorer, level, cities):
    explorer.controls["level"].value, explorer.controls["cities"].value = level, cities
    coverage = []
    for batch in list_positions(explorer.controls["batch"]):
        explorer.controls["batch"].value = batch
        coverage.append(len(get_plotted_intervals(explorer.figure.axes[0].lines[0])[0]))
    standard_error = np.sqrt(level * (100 - level) / (100 * len(coverage)))
    assert np.mean(coverage) == pytest.approx(level, abs=3 * standard_error)


def test_95_percent_intervals_cover_about_95_percent():
    x, true_mean = X[:10], -3.9 + 1.2 * 7  # few rows, where a wrong multiplier would show
    samples = simulate_profits(x, 50_000)
    slopes, standard_errors = fit_slopes_and_standard_errors(x, samples)
    predictions = samples.mean(axis=1) + slopes * (7 - x.mean())
    new_cities = np.random.default_rng(1).normal(true_mean, 3, len(samples))

    # Every half-width is a fixed multiple of the slope's error, so one fit determines it.
    model = ru.LinearRegression().fit(x, samples[0])
    for kind, target in ("mean", true_mean), ("new", new_cities):
        half_width = np.ptp(model.interval([7], kind)) / 2 * standard_errors / model.stderr_[1]
        assert np.mean(abs(predictions - target) < half_width) == pytest.approx(0.95, abs=0.004)
    coverage = abs(slopes - 1.2) < stats.t.ppf(0.975, 8) * standard_errors
    assert coverage.mean() == pytest.approx(0.95, abs=0.004)


def test_with_five_rows_the_normal_quantile_undercovers(lesson, capsys):
    lesson.override().get_namespace("coverage")
    displayed = float(re.search(r"^ +5 .* (\S+)%", capsys.readouterr().out, re.MULTILINE)[1])
    slopes, standard_errors = fit_slopes_and_standard_errors(X[:5], simulate_profits(X[:5], 20_000))
    assert np.mean(abs(slopes - 1.2) < 1.96 * standard_errors) == pytest.approx(
        displayed / 100, abs=0.01
    )
    assert displayed == pytest.approx(85.5, abs=1)


def test_one_samples_standard_error_estimates_the_standard_deviation_of_slopes():
    slopes, _ = fit_slopes_and_standard_errors(X, simulate_profits(X, 5000))
    assert slopes.mean() == pytest.approx(1.2, abs=0.005)
    assert slope_standard_error(X, Y) == pytest.approx(slopes.std(), rel=0.05)
    larger = np.tile(X, 4)
    larger_sample_slopes, _ = fit_slopes_and_standard_errors(larger, simulate_profits(larger, 2000))
    assert larger_sample_slopes.std() / slopes.std() == pytest.approx(0.5, rel=0.06)


def test_one_null_predictor_in_twenty_is_significant(lesson):
    predictors = np.random.default_rng(5).normal(size=(10_000, len(Y)))
    p_values = lesson.override(noise_predictors=predictors).p_values
    assert np.mean(p_values < 0.05) == pytest.approx(0.05, abs=0.007)
    assert p_values[0] == pytest.approx(stats.linregress(predictors[0], Y).pvalue)


def test_the_solutions_agree_with_statsmodels():
    fit = smf.ols("profit ~ population", CITIES).fit()
    assert slope_standard_error(X, Y) == pytest.approx(fit.bse["population"])
    for level in 0.5, 0.95:
        expected = fit.get_prediction(CITIES[:1]).conf_int(obs=True, alpha=1 - level)
        assert prediction_interval(X, Y, X[0], level) == pytest.approx(expected[0])


def test_a_formula_drops_rows_with_missing_values(lesson):
    incomplete = CITIES.assign(profit=CITIES["profit"].mask(CITIES.index < 3))
    sample = lesson.override(cities=incomplete, population=X, profit=Y)
    assert sample.fit.nobs == len(CITIES) - 3


def test_more_cities_narrow_only_the_confidence_interval():
    def compute_widths(copies):
        model = ru.LinearRegression().fit(np.tile(X, copies), np.tile(Y, copies))
        return np.array([np.ptp(model.interval([7], kind)) for kind in ("mean", "new")])

    assert compute_widths(100) / compute_widths(1) == pytest.approx([0.1, 1], rel=0.04)


def test_the_chance_of_a_loss_matches_how_often_losses_happen():
    """A site that costs the low end of a 40% interval should lose 30% of the time."""
    costs = [prediction_interval(X, y, 10.5, 0.4)[0] for y in simulate_profits(X, 1000)]
    losses = stats.norm.cdf(costs, loc=-3.9 + 1.2 * 10.5, scale=3)
    assert losses.mean() == pytest.approx(0.3, abs=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_the_bootstrap_approximates_the_formula(seed):
    resamples = np.random.default_rng(seed).integers(len(X), size=(1000, len(X)))
    slopes = bootstrap_slopes(X, Y, resamples)
    assert slopes[0] == pytest.approx(np.polyfit(X[resamples[0]], Y[resamples[0]], 1)[0])
    assert slopes.std() == pytest.approx(slope_standard_error(X, Y), rel=0.12)


def test_bootstrap_intervals_undercover_with_few_rows(lesson):
    x, rng = np.linspace(5, 22, 10), np.random.default_rng(2)
    samples, resamples = simulate_profits(x, 600), rng.integers(10, size=(400, 10))
    # Slopes are linear in y, so the cell's slopes for the 10 unit vectors give every sample's.
    inputs = {"population": x, "n": 10, "resamples": resamples}
    weights = [lesson.override(profit=y, **inputs).resampled_slopes for y in np.eye(10)]
    low, high = np.quantile(samples @ weights, [0.025, 0.975], axis=1)
    assert 0.8 < np.mean((low < 1.2) & (high > 1.2)) < 0.935


def test_the_simulated_slopes_are_unbiased_and_normal(lesson):
    assert lesson.slopes.mean() == pytest.approx(1.2, abs=0.004)
    assert stats.kstest(lesson.slopes, stats.norm(1.2, 3 / np.sqrt(lesson.sxx)).cdf).pvalue > 0.01


def test_the_bonferroni_correction_limits_the_chance_of_any_false_positive(lesson):
    predictors = np.random.default_rng(6).normal(size=(20_000, len(Y)))
    families = lesson.override(noise_predictors=predictors).p_values.reshape(1000, 20)
    assert np.mean(families.min(axis=1) < 0.05) > 0.55
    assert np.mean(families.min(axis=1) < 0.05 / 20) == pytest.approx(0.05, abs=0.02)


def test_the_scores_by_hand_are_those_of_the_summary(lesson, capsys):
    sample = lesson.override()
    assert sample.rss == pytest.approx(sample.fit.ssr)
    summary = sample.fit.summary().as_text()
    scores = re.findall(r"^(\S*[RF]-s\w+|Adj\. \S+) +(\S+)$", capsys.readouterr().out, re.MULTILINE)
    assert len(scores) == 3
    for label, value in scores:
        assert re.search(rf"{label}: +{value}\n", summary)


def test_age_is_significant_alone_but_not_after_adjustment(lesson):
    assert lesson.age_fit.conf_int().loc["age", 0] > 0
    low, high = lesson.adjusted_fit.conf_int().loc["age"]
    assert low < 0 < high
    correlations = lesson.patients.corr()["progression"]
    assert correlations["age"] < 0.2 < correlations["bp"] < correlations["bmi"]


def test_one_patients_prediction_interval_spans_most_scores(lesson):
    prediction = lesson.adjusted_fit.get_prediction(lesson.new_patient)
    assert lesson.patients["progression"].between(*prediction.conf_int(obs=True)[0]).mean() > 0.8


def test_prediction_intervals_cover_held_out_patients_in_any_split(lesson):
    shuffled_tables = [lesson.patients.sample(frac=1, random_state=seed) for seed in range(12)]
    coverage = [lesson.override(patients=table).is_inside.mean() for table in shuffled_tables]
    assert np.mean(coverage) == pytest.approx(0.96, abs=0.015)
