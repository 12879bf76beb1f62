"""The binary data, the threshold explorer's numbers, and the claims of lesson 13."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

import regression_utils as ru
from regression_course.exercises.lessons.lesson_13_logistic_regression import (
    confusion_counts,
    log_loss,
)
from regression_course.explorers.controls import list_positions
from regression_course.lessons import find_notebooks, read_notebook


def fit_logit(x, y):
    return sm.Logit(y, sm.add_constant(x)).fit(disp=False)


def fit_scikit_learn(x, y, **options):
    model = LogisticRegression(tol=1e-10, **options).fit(x[:, None], y)
    return np.append(model.intercept_, model.coef_)


@pytest.mark.parametrize("noise", [1, 2, 4])
def test_the_data_follow_the_stated_curve(noise):
    fit = fit_logit(*ru.make_yes_no(20_000, noise, seed=3))
    assert (np.abs(fit.params - [-10 / noise, 1 / noise]) < 3 * fit.bse).all()


def test_the_seed_determines_the_data():
    assert np.array_equal(ru.make_yes_no(seed=5), ru.make_yes_no(seed=5))
    assert not np.array_equal(ru.make_yes_no(seed=5), ru.make_yes_no(seed=6))


@pytest.mark.parametrize(
    ("name", "value"), [("n", 0), ("n", 2.5), ("noise", -1), ("noise", np.nan)]
)
def test_invalid_arguments_are_rejected(name, value):
    with pytest.raises(ValueError, match=f"^{name} "):
        ru.make_yes_no(**{name: value})


def test_the_explorer_agrees_with_scikit_learn_at_every_threshold():
    (x, y), (new_x, new_y) = ru.make_yes_no(), ru.make_yes_no(seed=1)
    model = LogisticRegression(alpha=0, tol=1e-10).fit(x[:, None], y)
    probabilities = model.predict_proba(new_x[:, None])[:, 1]
    explorer = ru.explore.threshold()
    (slider,), (data_axes, count_axes) = explorer.controls.values(), explorer.figure.axes
    for threshold in list_positions(slider):
        slider.value = threshold
        counts = metrics.confusion_matrix(new_y, probabilities >= slider.value).ravel()
        tn, fp, fn, tp = counts
        assert f"False positives: {fp}." in explorer.summary
        assert f"False negatives: {fn}." in explorer.summary
        specificity, sensitivity = metrics.recall_score(
            new_y, probabilities >= threshold, average=None
        )
        assert f"Sensitivity {sensitivity:.0%}, specificity {specificity:.0%}" in explorer.summary
        assert f"for {tn + tp} of 200" in explorer.summary
        assert [bar.get_width() for bar in count_axes.patches] == list(counts)
        assert list(confusion_counts(new_y, probabilities, slider.value)) == list(counts)
        *_, misclassified, boundary_line = data_axes.lines
        boundary = boundary_line.get_xdata()[-1]
        assert len(misclassified.get_xdata()) == fp + fn > 0
        assert model.predict_proba([[boundary]])[0, 1] == pytest.approx(slider.value, abs=1e-6)
        assert f"population of {boundary:.1f} " in explorer.summary


@pytest.mark.parametrize("seed", range(5))
def test_descent_matches_statsmodels_and_only_the_unpenalized_scikit_learn(lesson, seed):
    x, y = ru.make_yes_no(seed=seed)
    beta, fit = lesson.fit_logistic(x, y, 2000), fit_logit(x, y)
    np.testing.assert_allclose(beta, fit.params, rtol=1e-6)
    assert log_loss(beta, x, y) == pytest.approx(-fit.llf / len(y))
    strong, default, unpenalized = (
        fit_scikit_learn(x, y, **options)[1] for options in ({"alpha": 100}, {}, {"alpha": 0})
    )
    assert unpenalized == pytest.approx(beta[1], rel=1e-5)
    assert strong < default < 0.999 * unpenalized


def test_alpha_is_the_reciprocal_of_the_deprecated_c(lesson):
    text = "\n".join(cell.source for cell in read_notebook(*find_notebooks(["13"])).cells)
    pairs = re.findall(r"`C=(?:np\.)?(\S+)` is (?:our )?`alpha=(\S+)`", text)
    assert len(pairs) == 2
    x, y = lesson.x, lesson.y
    for c, alpha in [*np.array(pairs, dtype=float), (4, 0.25)]:
        with pytest.warns(FutureWarning, match="'C' was deprecated"):
            expected = fit_scikit_learn(x, y, C=c)
        beta = fit_scikit_learn(x, y, alpha=alpha)
        assert beta == pytest.approx(expected, rel=1e-6)
        # The mean log loss plus alpha * slope² / 2n is stationary there.
        gradient = lesson.compute_gradient(beta, lesson.X, y) + [0, alpha * beta[1] / len(y)]
        assert gradient == pytest.approx(0, abs=1e-6)


def test_the_default_penalty_shrinks_more_when_x_has_a_small_range(lesson):
    x, y = lesson.x / 100, lesson.y
    assert fit_scikit_learn(x, y)[1] < lesson.fit_logistic(x, y, 2000)[1] / 5


def test_a_straight_line_usually_leaves_the_range_of_probabilities_at_both_ends(lesson):
    samples = [ru.make_yes_no(seed=seed) for seed in range(40)]
    extremes = [lesson.override(x=x, y=y).line.predict([2, 20]) for x, y in samples]
    assert np.mean([low < 0 and high > 1 for low, high in extremes]) > 0.8


@pytest.mark.parametrize("seed", range(3))
def test_separated_data_have_no_best_slope(lesson, seed):
    x, y = ru.make_yes_no(noise=0, seed=seed)
    early, late = lesson.fit_logistic(x, y, 500), lesson.fit_logistic(x, y, 5000)
    assert late[1] > 1.5 * early[1]
    steeper = [log_loss(scale * np.array([-10, 1]), x, y) for scale in (1, 2, 3)]
    assert steeper[0] > steeper[1] > steeper[2]


def test_one_half_is_most_accurate_and_three_quarters_is_cheapest_for_most_seeds():
    thresholds, best_thresholds = [0.25, 0.5, 0.75, 0.95], []
    for seed in range(60):
        beta = fit_logit(*ru.make_yes_no(seed=2 * seed)).params
        x, y = ru.make_yes_no(seed=2 * seed + 1)
        p = expit(beta[0] + beta[1] * x)
        _, fp, fn, _ = np.transpose([confusion_counts(y, p, each) for each in thresholds])
        best_thresholds.append([thresholds[np.argmin(cost)] for cost in (fp + fn, 3 * fp + fn)])
    assert (np.mean(np.equal(best_thresholds, [0.5, 0.75]), axis=0) > 0.7).all()


def test_a_low_threshold_is_less_accurate_and_cheaper_on_most_splits_of_the_cancer_data(lesson):
    assert list(lesson.cancer.target_names) == ["malignant", "benign"]
    matches_claim = []
    for seed in range(30):

        def split_rows(*arrays, seed=seed, **options):
            return train_test_split(*arrays, **options | {"random_state": seed})

        sample = lesson.override(cancer=lesson.cancer, train_test_split=split_rows)
        assert (sample.diagnosis.params.iloc[1:] > 0).all()
        test_y, risk = sample.test["malignant"], sample.diagnosis.predict(sample.test)
        _, fp, fn, _ = np.transpose([confusion_counts(test_y, risk, each) for each in (0.5, 0.1)])
        matches_claim.append(np.argmin(fp + fn) == 0 and np.argmin(fp + 9 * fn) == 1)
    assert np.mean(matches_claim) > 0.8


def test_the_odds_ratio_is_constant_and_compounds(lesson):
    p = lesson.logit.predict(pd.DataFrame({"population": np.arange(2, 21)})).to_numpy()
    odds, cell = p / (1 - p), lesson.get_namespace("slope_interval")
    assert odds[1:] / odds[:-1] == pytest.approx(np.exp(cell["slope"]))
    assert odds[5:] / odds[:-5] == pytest.approx(cell["ratio"])
    rescaled_interval = fit_logit(lesson.x / 5, lesson.y).conf_int()[1]
    assert [cell["low"], cell["high"]] == pytest.approx(np.exp(rescaled_interval))
    assert (np.diff(p[1:] / p[:-1]) < 0).all()


@pytest.mark.parametrize("seed", range(2, 7))
def test_the_fit_is_calibrated_and_tripled_log_odds_are_overconfident(lesson, seed):
    x, y = ru.make_yes_no(n=100_000, seed=seed)
    sample = lesson.override(large_x=x, large_y=y)
    observed, predicted = calibration_curve(y, expit(sample.large_z), n_bins=5, strategy="uniform")
    assert sample.calibration["observed"].to_numpy() == pytest.approx(observed)
    assert sample.calibration["predicted"].to_numpy() == pytest.approx(predicted)
    assert observed == pytest.approx(predicted, abs=0.02)
    gaps = sample.overconfident["observed"] - sample.overconfident["predicted"]
    assert gaps.iloc[0] > 0.05 and gaps.iloc[-1] < -0.05


def test_the_rates_agree_with_scikit_learn_and_lie_on_the_roc_curve(lesson):
    for threshold, row in lesson.rates.iterrows():
        predicted = lesson.risk >= threshold
        precisions, recalls, *_ = metrics.precision_recall_fscore_support(
            lesson.test_y, predicted, average=None
        )
        assert list(row[["specificity", "sensitivity"]]) == pytest.approx(recalls)
        assert row["precision"] == pytest.approx(precisions[1])
        is_same_rate = np.isclose(lesson.false_positive_rates, 1 - recalls[0])
        heights = lesson.sensitivities[is_same_rate]
        if not is_same_rate.any():  # roc_curve omits the points inside a horizontal segment
            heights = np.interp([1 - recalls[0]], lesson.false_positive_rates, lesson.sensitivities)
        assert heights.min() <= recalls[1] <= heights.max()


def test_the_auc_counts_ordered_pairs_and_ignores_calibration(lesson):
    area = np.trapezoid(lesson.sensitivities, lesson.false_positive_rates)
    assert np.mean(lesson.is_ordered) == pytest.approx(area)
    y, risk = lesson.test_y, lesson.risk
    assert metrics.roc_auc_score(y, risk / 10) == pytest.approx(area)
    assert lesson.compute_log_loss(risk / 10, y) == pytest.approx(metrics.log_loss(y, risk / 10))
    assert lesson.compute_log_loss(risk / 10, y) > 2 * lesson.compute_log_loss(risk, y)
