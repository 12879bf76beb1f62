"""The questions of problem set 09: influence, weights and logarithms for Engel's households."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ..questions import register_question
from ..registry import Mistake
from ..type_aliases import Array

if TYPE_CHECKING:
    from pandas import DataFrame
    from statsmodels.regression.linear_model import RegressionResults


@cache
def load_households() -> DataFrame:
    from statsmodels.datasets import engel

    households = engel.load_pandas().data
    return households.assign(share=100 * households["foodexp"] / households["income"])


@cache
def fit_households(
    formula: str = "foodexp ~ income", cov_type: str = "nonrobust"
) -> RegressionResults:
    import statsmodels.formula.api as smf

    return smf.ols(formula, data=load_households()).fit(cov_type=cov_type)


def find_most_influential_index() -> int:
    return fit_households().get_influence().cooks_distance[0].argmax()


def compute_studentized_residual() -> float:
    influence = fit_households().get_influence()
    return influence.resid_studentized_external[find_most_influential_index()]


register_question(
    "engel_studentized_residual",
    compute_studentized_residual,
    hints=[
        "With `influence = fit.get_influence()`, the distances are `influence.cooks_distance[0]`.",
        "`argmax` gives the index of the largest. Use it on `resid_studentized_external`.",
    ],
    mistakes=[
        Mistake(
            "standardized",
            lambda: (
                fit_households().get_influence().resid_studentized[find_most_influential_index()]
            ),
            "That is the standardized residual, whose s this household has inflated. Use s from "
            "the fit without it: `resid_studentized_external`.",
        ),
        Mistake(
            "no_leverage",
            lambda: fit_households().resid_pearson[find_most_influential_index()],
            "That is the residual over s. Allow for the leverage, and take s from the fit without "
            "this household.",
        ),
        Mistake(
            "raw_residual",
            lambda: fit_households().resid[find_most_influential_index()],
            "That is the residual in francs. A studentized residual has no units.",
        ),
        Mistake(
            "largest_positive",
            lambda: fit_households().get_influence().resid_studentized_external.max(),
            "That is the largest positive studentized residual. Select the household by its "
            "Cook's distance.",
        ),
    ],
    explanation="It spends far less on food than the line predicts. The t cutoff assumes constant "
    "variance, though, so it overstates how surprising a rich household's residual is.",
)


def fit_slope_without(indices: int | Array) -> float:
    remaining = load_households().drop(index=indices)
    return np.polyfit(remaining["income"], remaining["foodexp"], 1)[0]


def compute_reduced_slope() -> float:
    return fit_slope_without(find_most_influential_index())


register_question(
    "engel_reduced_slope",
    compute_reduced_slope,
    hints=[
        "`households.drop(index)` returns a new table without that row.",
        'Fit the same formula to the new table, and read `params["income"]`.',
    ],
    mistakes=[
        Mistake(
            "nothing_dropped",
            lambda: fit_households().params["income"],
            "That is the slope with the influential household still in. `drop` returns a new "
            "table, so fit its result, and check the index that you passed.",
        ),
        Mistake(
            "largest_residual_dropped",
            lambda: fit_slope_without(fit_households().resid.argmax()),
            "You left out the household with the largest positive residual. Leave out the one "
            "with the largest Cook's distance.",
        ),
        Mistake(
            "change",
            lambda: compute_reduced_slope() - fit_households().params["income"],
            "That is the change in the slope. Give the new slope itself.",
        ),
    ],
    explanation="One household in 235 moves the slope by over four classical standard errors, "
    "or nearly one robust standard error.",
)

register_question(
    "engel_influence_action",
    "c",
    hints=[
        "Look at the household's row. Is anything in it impossible?",
        "A diagnostic says that a row matters to a fit. Does it say that the row is wrong?",
    ],
    replies={
        "a": "Cook's distance is a reason to look, and never by itself a reason to delete. "
        "Nothing here shows a recording error.",
        "b": "You have just seen this one row move the slope by more than a tenth. A "
        "reader needs to know that.",
        "d": "That replaces a measurement with an invention, which agrees with the model by "
        "construction and makes every interval too narrow.",
    },
    explanation="It is the richest household, and its budget is possible. The fault may lie with "
    "a model that assumes a straight line and constant variance.",
)


def fit_weighted_slope(income_exponent: int = -2) -> float:
    import statsmodels.formula.api as smf

    households = load_households()
    weights = households["income"] ** income_exponent
    return smf.wls("foodexp ~ income", data=households, weights=weights).fit().params["income"]


register_question(
    "engel_weighted_slope",
    fit_weighted_slope,
    hints=[
        "A row's weight is 1 over its error variance, and a variance is a squared standard "
        "deviation.",
        'Pass `weights=1 / households["income"] ** 2` to `smf.wls`.',
    ],
    mistakes=[
        Mistake(
            "inverse_standard_deviation",
            lambda: fit_weighted_slope(-1),
            "Those weights are 1 over the standard deviation. `smf.wls` needs 1 over the variance.",
        ),
        Mistake(
            "variance",
            lambda: fit_weighted_slope(2),
            "Those weights are the variances, so the noisiest rows count most. Use the reciprocal.",
        ),
        Mistake(
            "unweighted",
            lambda: fit_weighted_slope(0),
            "That is the ordinary least-squares slope. Pass `weights` to `smf.wls`.",
        ),
    ],
    explanation="The weights favour poorer households, and the slope rises. Most of the rise "
    "comes from the richest household, which now has very little weight.",
)


def fit_log_linear_slope() -> float:
    return fit_households("np.log(foodexp) ~ income").params["income"]


def compute_percentage_difference(income_difference: float = 500) -> float:
    return 100 * (np.exp(income_difference * fit_log_linear_slope()) - 1)


register_question(
    "engel_log_linear_percentage",
    compute_percentage_difference,
    hints=[
        'The formula is `"np.log(foodexp) ~ income"`. Its slope is per franc.',
        "500 francs multiply the prediction by `np.exp(500 * slope)`. Convert that to a change.",
    ],
    mistakes=[
        Mistake(
            "no_compounding",
            lambda: 100 * 500 * fit_log_linear_slope(),
            "That reads a difference in logs directly as a percentage, which holds only for small "
            "differences. Apply `np.exp` to it.",
        ),
        Mistake(
            "factor",
            lambda: 1 + compute_percentage_difference() / 100,
            "That is the factor that multiplies the prediction. Subtract 1, and multiply by 100.",
        ),
        Mistake(
            "factor_as_percentage",
            lambda: 100 + compute_percentage_difference(),
            "That is one prediction as a percentage of the other. Give the difference.",
        ),
        Mistake(
            "one_franc",
            lambda: compute_percentage_difference(1),
            "That is for one franc. Multiply the slope by 500 before you apply `np.exp`.",
        ),
    ],
    explanation="That is what the model says. Whether to believe the model is the next question.",
)

register_question(
    "engel_log_linear_residuals",
    "b",
    hints=[
        "Plot `resid` against `fittedvalues`, and add a horizontal line at 0.",
        "Which side of 0 are the residuals on at the far left, in the middle, and at the right?",
    ],
    replies={
        "a": "Look at the left end: nearly all of the poorest households lie below 0.",
        "c": "Cover that point and look again. The other residuals still rise and then fall.",
        "d": "Robust standard errors leave the fitted values as they are, and here those are too "
        "high at both ends.",
    },
    explanation="The model has spending grow exponentially with income, which bends the wrong "
    "way. A logarithm is no automatic cure: check the residuals after every transformation.",
)


def predict_interval(
    formula: str = "np.log(foodexp) ~ np.log(income)",
    for_one_household: bool = True,
    cov_type: str = "nonrobust",
) -> Array:
    import pandas as pd

    prediction = fit_households(formula, cov_type).get_prediction(pd.DataFrame({"income": [500]}))
    return prediction.conf_int(obs=for_one_household)[0]


def compute_budget_interval() -> Array:
    return np.exp(predict_interval())


register_question(
    "engel_budget_interval",
    compute_budget_interval,
    hints=[
        "Pass the income in francs to `get_prediction`. The formula takes its logarithm for you.",
        "`obs_ci_lower` and `obs_ci_upper` are in logs. Apply `np.exp` to each.",
    ],
    mistakes=[
        Mistake(
            "in_logs",
            predict_interval,
            "Those ends are logarithms. Apply `np.exp` to each, to get francs.",
        ),
        Mistake(
            "confidence_interval",
            lambda: np.exp(predict_interval(for_one_household=False)),
            "That is a confidence interval for the median of such households. One household needs "
            "the prediction interval.",
        ),
        Mistake(
            "straight_line",
            lambda: predict_interval("foodexp ~ income"),
            "That interval is from the straight line in francs, whose single s is far too large "
            "for poor households. Use the log-log model.",
        ),
    ],
    explanation="The straight line's interval is over twice as wide here, and reaches above the "
    "household's whole income. In logs, the width grows with the prediction.",
    alternative_solutions=[lambda: np.exp(predict_interval(cov_type="HC3"))],
)


def compute_doubling_interval(cov_type: str = "HC3", use_t: bool = False) -> Array:
    import statsmodels.formula.api as smf

    model = smf.ols("share ~ np.log(income)", data=load_households())
    fit = model.fit(cov_type=cov_type, use_t=use_t)
    return fit.conf_int().loc["np.log(income)"].to_numpy() * np.log(2)


register_question(
    "engel_share_interval",
    compute_doubling_interval,
    hints=[
        'Add the column with `households.assign(share=...)`, and fit `"share ~ np.log(income)"`.',
        'Fit with `cov_type="HC3"`, and take the slope\'s row of `conf_int()`.',
        "Doubling income adds `np.log(2)` to its logarithm. Multiply both ends by that.",
    ],
    mistakes=[
        Mistake(
            "classical",
            lambda: compute_doubling_interval("nonrobust", use_t=True),
            'That uses the classical standard error. Pass `cov_type="HC3"` to `fit`.',
        ),
        Mistake(
            "slope_interval",
            lambda: compute_doubling_interval() / np.log(2),
            "That interval is for the slope, which is for multiplying income by e, about 2.72. "
            "For a doubling, multiply both ends by `np.log(2)`.",
        ),
        Mistake(
            "slope_doubled",
            lambda: compute_doubling_interval() / np.log(2) * 2,
            "You multiplied the slope by 2. Doubling income adds `np.log(2)` to the predictor.",
        ),
    ],
    explanation="The whole interval is below 0: that is Engel's law, in percentage points.",
    alternative_solutions=[lambda: compute_doubling_interval(use_t=True)],
)
