"""The questions of problem set 15: political self-placement on education, as a factor."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ..questions import register_question
from ..registry import Mistake
from ..type_aliases import Array

if TYPE_CHECKING:
    from statsmodels.regression.linear_model import RegressionResults

REDUCED_TERMS = "age + income"
TREND_TERMS = "age + income + educ"
FULL_TERMS = "age + income + C(educ)"
CONTRAST = "C(educ)[T.7.0] - C(educ)[T.3.0]"
NUMERIC_MESSAGE = (
    "`educ` holds numbers, so a formula gives it one slope, and that tests only a linear trend. "
    "`C(educ)` makes it a factor."
)


@cache
def fit_placement(terms: str) -> RegressionResults:
    import statsmodels.formula.api as smf
    from statsmodels.datasets import anes96

    return smf.ols(f"selfLR ~ {terms}", data=anes96.load_pandas().data).fit()


def compare_models(full_terms: str, reduced_terms: str) -> tuple[float, float, float]:
    """The F statistic, its p-value and q."""
    return fit_placement(full_terms).compare_f_test(fit_placement(reduced_terms))


def compute_one_way_f() -> float:
    return compare_models("C(educ)", "1")[0]


register_question(
    "education_one_way_f",
    compute_one_way_f,
    hints=[
        "This is a one-way ANOVA. Check that the education row has the `df` that you expect.",
        'Fit `"selfLR ~ C(educ)"`, and pass the result to `anova_lm`.',
    ],
    mistakes=[
        Mistake("education_as_number", lambda: compare_models("educ", "1")[0], NUMERIC_MESSAGE),
        Mistake(
            "p_value",
            lambda: compare_models("C(educ)", "1")[1],
            "That is the test's p-value. Give its F statistic.",
        ),
        Mistake(
            "not_divided_by_q",
            lambda: compute_one_way_f() * compare_models("C(educ)", "1")[2],
            "Divide the decrease in RSS by q, the number of dummy variables.",
        ),
    ],
    explanation="That compares the seven means as they stand, with nothing held fixed.",
    min_digits=3,
)


def compute_adjusted_f() -> float:
    return compare_models(FULL_TERMS, REDUCED_TERMS)[0]


def compute_sequential_f() -> float:
    """Education's F when it is the first term of a sequential table."""
    return fit_placement("C(educ)").mse_model / fit_placement(FULL_TERMS).scale


register_question(
    "education_adjusted_f",
    compute_adjusted_f,
    hints=[
        "Compare two nested models. Both hold age and income, and only one holds education.",
        "Use `full.compare_f_test(reduced)`, or `anova_lm(full, typ=2)`.",
    ],
    mistakes=[
        Mistake(
            "sequential",
            compute_sequential_f,
            "That is a sequential sum of squares, with education first and so adjusted for "
            "nothing. A formula puts factors before numeric terms, in whatever order you type "
            "them. Use `typ=2`, or compare two fits.",
        ),
        Mistake(
            "education_as_number",
            lambda: compare_models(TREND_TERMS, REDUCED_TERMS)[0],
            NUMERIC_MESSAGE,
        ),
        Mistake(
            "overall_f",
            lambda: fit_placement(FULL_TERMS).fvalue,
            "That is the summary's F statistic, which tests age, income and education together. "
            "The reduced model must keep age and income.",
        ),
        Mistake(
            "not_adjusted",
            compute_one_way_f,
            "That is the one-way test. Adjust for age and income.",
        ),
        Mistake(
            "p_value",
            lambda: compare_models(FULL_TERMS, REDUCED_TERMS)[1],
            "That is the test's p-value. Give its F statistic.",
        ),
    ],
    explanation="Note its p-value too: you will need it for the conclusion.",
    min_digits=3,
)


def count_degrees_of_freedom() -> list[int]:
    q = compare_models(FULL_TERMS, REDUCED_TERMS)[2]
    return [int(q), int(fit_placement(FULL_TERMS).df_resid)]


register_question(
    "education_degrees_of_freedom",
    count_degrees_of_freedom,
    hints=[
        "The first counts the coefficients that the null hypothesis sets to 0.",
        "The second is the number of rows minus the number of the full model's coefficients.",
    ],
    mistakes=[
        Mistake(
            "counts_every_level",
            lambda: np.add(count_degrees_of_freedom(), [1, 0]),
            "The reference level has no dummy variable, so q is the number of levels minus 1.",
        ),
        Mistake(
            "constant_not_counted",
            lambda: np.add(count_degrees_of_freedom(), [0, 1]),
            "The constant is a coefficient too. Subtract it from the number of rows as well.",
        ),
        Mistake(
            "reduced_model",
            lambda: [count_degrees_of_freedom()[0], int(fit_placement(REDUCED_TERMS).df_resid)],
            "The second number is the reduced model's. The denominator of F uses the full model.",
        ),
        Mistake(
            "overall_f",
            lambda: [int(fit_placement(FULL_TERMS).df_model), count_degrees_of_freedom()[1]],
            "The first number counts age and income too. Only education is being tested.",
        ),
    ],
    explanation="Report both with the statistic, so that a reader can tell what was tested.",
)

register_question(
    "education_t_tests",
    "d",
    hints=[
        "Which two groups does each dummy variable compare? How many respondents are in each?",
        "Refit with `C(educ, Treatment(3))`, which makes level 3 the reference. What changes?",
    ],
    replies={
        "a": "Each t test compares one level with level 1, and no other pair. Large p-values "
        "there do not show that all the levels are alike.",
        "b": "The F test already allows for the number of coefficients, through q. Its type I "
        "error rate is the significance level, however many levels the factor has.",
        "c": "Dropping a dummy variable merges its level with the reference level. Choosing what "
        "to merge from the p-values also invalidates the tests that follow.",
    },
    explanation="Level 1 has very few respondents, so every comparison with it has a large "
    "standard error. The F test is the same for any reference level.",
)


def compute_contrast_interval(terms: str = FULL_TERMS) -> Array:
    return fit_placement(terms).t_test(CONTRAST).conf_int()[0]


def compute_two_standard_error_interval() -> Array:
    contrast = fit_placement(FULL_TERMS).t_test(CONTRAST)
    return contrast.effect.item() + contrast.sd.item() * np.array([-2, 2])


def compute_interval_without_covariance() -> Array:
    from scipy import stats

    fit = fit_placement(FULL_TERMS)
    standard_error = np.hypot(fit.bse["C(educ)[T.7.0]"], fit.bse["C(educ)[T.3.0]"])
    estimate = compute_contrast_interval().mean()
    return np.array(stats.t.interval(0.95, fit.df_resid, estimate, standard_error))


register_question(
    "education_contrast",
    compute_contrast_interval,
    hints=[
        "This is a contrast of two coefficients. Their estimates are correlated.",
        "Pass their difference to `fit.t_test`, with the names that `fit.params` shows. Or make "
        "level 3 the reference level, with `C(educ, Treatment(3))`, and read level 7's row of "
        "`conf_int()`.",
    ],
    mistakes=[
        Mistake(
            "against_level_1",
            lambda: fit_placement(FULL_TERMS).conf_int().loc["C(educ)[T.7.0]"].to_numpy(),
            "That compares level 7 with the reference level, which is level 1.",
        ),
        Mistake(
            "covariance_ignored",
            compute_interval_without_covariance,
            "You added the two variances. Both coefficients are measured from level 1, so their "
            "estimates are strongly correlated: subtract twice their covariance.",
        ),
        Mistake(
            "not_adjusted",
            lambda: compute_contrast_interval("C(educ)"),
            "That comes from the model with education alone. Adjust for age and income.",
        ),
        Mistake(
            "two_standard_errors",
            compute_two_standard_error_interval,
            "Your estimate and standard error are right. Multiply the standard error by the "
            "critical value of Student's t distribution, in place of 2.",
        ),
        Mistake(
            "levels_swapped",
            lambda: -compute_contrast_interval()[::-1],
            "That is level 3 minus level 7. Subtract the other way round.",
        ),
    ],
    explanation="Two large groups give a far narrower interval than any comparison with level 1.",
    tolerance=0.003,  # admits 1.96 in place of the t quantile
)


def compute_lack_of_fit_p_value() -> float:
    return compare_models(FULL_TERMS, TREND_TERMS)[1]


register_question(
    "education_trend_p_value",
    compute_lack_of_fit_p_value,
    hints=[
        "A linear trend is a special case of seven free means, so the two models are nested.",
        "The reduced model has `educ` where the full one has `C(educ)`. Compare them by an F test.",
    ],
    mistakes=[
        Mistake(
            "slope_test",
            lambda: fit_placement(TREND_TERMS).pvalues["educ"],
            "That tests whether the trend's slope is 0. Here the trend is the null hypothesis, "
            "and the factor is the full model.",
        ),
        Mistake(
            "factor_test",
            lambda: compare_models(FULL_TERMS, REDUCED_TERMS)[1],
            "That compares the factor with no education at all. The reduced model needs `educ` "
            "as a number.",
        ),
        Mistake(
            "f_statistic",
            lambda: compare_models(FULL_TERMS, TREND_TERMS)[0],
            "That is the F statistic. Give its p-value.",
        ),
        Mistake(
            "not_adjusted",
            lambda: compare_models("C(educ)", "educ")[1],
            "Keep age and income in both models.",
        ),
    ],
    explanation="This is called a lack-of-fit test. A large p-value means that no departure from "
    "the trend was detected, and does not prove that the trend is exact.",
)


def compute_power(effect: float = 0.4, sigma: float = 1.4) -> float:
    """Simulate the test. The other coefficients cancel from F, so they can be 0."""
    from scipy import stats

    full, reduced = fit_placement(FULL_TERMS), fit_placement(REDUCED_TERMS)
    X_full, X_reduced = full.model.exog, reduced.model.exog
    is_level_7 = X_full[:, [full.model.exog_names.index("C(educ)[T.7.0]")]]
    errors = np.random.default_rng(0).normal(0, sigma, (len(X_full), 5000))
    samples = effect * is_level_7 + errors
    rss_full, rss_reduced = (np.linalg.lstsq(X, samples)[1] for X in (X_full, X_reduced))
    q = reduced.df_resid - full.df_resid
    f_statistics = (rss_reduced - rss_full) / q / (rss_full / full.df_resid)
    return np.mean(f_statistics > stats.f.ppf(0.95, q, full.df_resid))


register_question(
    "education_power",
    compute_power,
    hints=[
        "Simulate responses for these respondents: the effect for level 7, plus normal errors. "
        "The other coefficients do not change F, so they can be 0.",
        "`fit.model.exog` is a fit's design matrix. As in the lesson, compute F for all the "
        "samples at once, and count how often it exceeds the critical value.",
    ],
    mistakes=[
        Mistake(
            "no_effect",
            lambda: compute_power(effect=0),
            "That is about the significance level, which is the rejection rate with no effect. "
            "Add the effect to the respondents at level 7, and to no others.",
        ),
        Mistake(
            "effect_in_standard_deviations",
            lambda: compute_power(sigma=1),
            "That is the power if the errors have a standard deviation of 1. Use the stated one.",
        ),
        Mistake(
            "type_2_error_rate",
            lambda: 1 - compute_power(),
            "That is the probability of a type II error. Power is the probability of rejecting.",
        ),
    ],
    explanation="Even with this many respondents, such a difference would often go undetected.",
    absolute_tolerance=0.03,  # three standard errors of the difference between two simulations
)

register_question(
    "education_adjust_for_vote",
    "b",
    hints=[
        "Which comes first: a person's political views, or their choice of candidate?",
        "Draw arrows between education, self-placement and the vote. Where do two arrows meet?",
    ],
    replies={
        "a": "R² measures how well a model predicts. A consequence of the response predicts it "
        "very well, and can still distort every other coefficient.",
        "c": "A confounder is a common cause. A vote in 1996 cannot have caused the schooling "
        "that came before it.",
        "d": "A predictor may have any distribution. One with two values is a dummy variable.",
    },
    explanation="The vote is plausibly a common effect of political views and of education: a "
    "collider. For an effect, even income is a doubtful adjustment, since education may "
    "influence it.",
)
