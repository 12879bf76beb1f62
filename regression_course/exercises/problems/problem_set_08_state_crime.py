"""The questions of problem set 08: intervals, tests and the bootstrap for crime and poverty."""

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
def load_states(include_district: bool = False) -> DataFrame:
    from statsmodels.datasets import statecrime

    table = statecrime.load_pandas().data
    return table if include_district else table.drop("District of Columbia")


@cache
def fit_states(
    formula: str = "violent ~ poverty", include_district: bool = False
) -> RegressionResults:
    import statsmodels.formula.api as smf

    return smf.ols(formula, data=load_states(include_district)).fit()


DISTRICT_MESSAGE = "That fit includes the District of Columbia. Use `states`, which has 50 rows."


def compute_slope_standard_error() -> float:
    return fit_states().bse["poverty"]


register_question(
    "crime_standard_error",
    compute_slope_standard_error,
    hints=[
        'The response goes on the left: `fit = smf.ols("violent ~ poverty", data=states).fit()`.',
        "`fit.bse` has a standard error for each coefficient. Select one by its name.",
    ],
    mistakes=[
        Mistake(
            "intercept",
            lambda: fit_states().bse["Intercept"],
            "That is the intercept's standard error. Read the `poverty` row.",
        ),
        Mistake(
            "estimate",
            lambda: fit_states().params["poverty"],
            "That is the slope itself. Its standard error is in the `std err` column.",
        ),
        Mistake(
            "residual_standard_error",
            lambda: np.sqrt(fit_states().scale),
            "That is s, the residual standard error. It measures how states vary around the line, "
            "and not how the slope varies between samples.",
        ),
        Mistake(
            "swapped",
            lambda: fit_states("poverty ~ violent").bse["violent"],
            "That fit predicts poverty from crime. The response goes on the left of the `~`.",
        ),
        Mistake(
            "district_included",
            lambda: fit_states(include_district=True).bse["poverty"],
            DISTRICT_MESSAGE,
        ),
    ],
    explanation="That is nearly half of the slope itself, so the estimate is imprecise.",
)


def compute_slope_interval() -> Array:
    return fit_states().conf_int().loc["poverty"].to_numpy()


def compute_interval_with(critical_value: float) -> Array:
    half_width = critical_value * compute_slope_standard_error()
    return fit_states().params["poverty"] + np.array([-half_width, half_width])


register_question(
    "crime_slope_interval",
    compute_slope_interval,
    hints=[
        "The interval is the estimate plus or minus t* standard errors.",
        '`fit.conf_int()` has a row for each coefficient. Select one with `.loc["poverty"]`.',
    ],
    mistakes=[
        Mistake(
            "intercept",
            lambda: fit_states().conf_int().loc["Intercept"].to_numpy(),
            "That is the intercept's interval. Read the `poverty` row.",
        ),
        Mistake(
            "one_standard_error",
            lambda: compute_interval_with(1),
            "That reaches one standard error each way, which covers about two samples in three. "
            "Multiply by the critical value t*.",
        ),
        Mistake(
            "normal_quantile",
            lambda: compute_interval_with(1.96),
            "1.96 assumes that σ is known. Use Student's t with n - 2 degrees of freedom.",
        ),
        Mistake(
            "one_tail",
            lambda: fit_states().conf_int(alpha=0.1).loc["poverty"].to_numpy(),
            "That is the 90% interval. A 95% interval leaves 0.025 in each tail, so t* is the "
            "0.975 quantile.",
        ),
    ],
    explanation="The interval excludes 0, but it runs from a negligible slope to a large one.",
)


def compute_p_value() -> float:
    return fit_states().pvalues["poverty"]


register_question(
    "crime_p_value",
    compute_p_value,
    hints=[
        "The summary's `P>|t|` column tests whether each coefficient is 0.",
        "`fit.pvalues` holds that column. Select the slope's entry by its name.",
    ],
    mistakes=[
        Mistake(
            "one_sided",
            lambda: compute_p_value() / 2,
            "That is the area of one tail. A two-sided test counts both.",
        ),
        Mistake(
            "intercept",
            lambda: fit_states().pvalues["Intercept"],
            "That tests whether the intercept is 0. Read the `poverty` row.",
        ),
        Mistake(
            "t_statistic",
            lambda: fit_states().tvalues["poverty"],
            "That is the t statistic. The p-value is the probability of a t at least that far "
            "from 0.",
        ),
    ],
    explanation="It is below 0.05, as it must be when the 95% confidence interval excludes 0.",
)

register_question(
    "crime_p_meaning",
    "d",
    hints=[
        "What does the calculation of a p-value assume from the start?",
        "A p-value is a probability about samples, and not about the true slope.",
    ],
    replies={
        "a": "The p-value is computed by assuming that the true slope is 0, so it cannot also be "
        "the probability of that.",
        "b": "That describes R², which is a different number. A p-value does not measure how "
        "much a model explains.",
        "c": "A p-value does not give the chance that a result will be repeated. That depends on "
        "the true slope, which is unknown.",
    },
    explanation="That is moderate evidence against a slope of 0, if the model's assumptions hold. "
    "It says nothing about the slope's size or its cause.",
)


def compute_prediction_interval(poverty: float = 18, for_one_state: bool = True) -> Array:
    import pandas as pd

    prediction = fit_states().get_prediction(pd.DataFrame({"poverty": [poverty]}))
    return prediction.conf_int(obs=for_one_state)[0]


register_question(
    "crime_state_interval",
    compute_prediction_interval,
    hints=[
        "Is the question about the mean of many states, or about one state?",
        '`fit.get_prediction(pd.DataFrame({"poverty": [18]})).summary_frame()` has both intervals.',
        "The prediction interval is in the columns `obs_ci_lower` and `obs_ci_upper`.",
    ],
    mistakes=[
        Mistake(
            "confidence_interval",
            lambda: compute_prediction_interval(for_one_state=False),
            "That is the confidence interval for the mean response. One state also has its own "
            "error term, so it needs a prediction interval.",
        ),
        Mistake(
            "proportion",
            lambda: compute_prediction_interval(0.18),
            "That is for a poverty rate of 0.18%. The column is in per cent, so use 18.",
        ),
    ],
    explanation="That prediction interval is about as wide as the whole range of the 50 states. "
    "A significant slope need not give useful predictions.",
)


@cache
def compute_bootstrap_slopes() -> Array:
    x, y = load_states()["poverty"].to_numpy(), load_states()["violent"].to_numpy()
    resamples = np.random.default_rng(0).integers(len(x), size=(5000, len(x)))
    return np.array([np.polyfit(x[rows], y[rows], 1)[0] for rows in resamples])


def compute_bootstrap_interval() -> Array:
    return np.quantile(compute_bootstrap_slopes(), [0.025, 0.975])


def compute_unpaired_interval() -> Array:
    """The percentile interval when the response is resampled without its predictor."""
    responses = np.random.default_rng(0).choice(load_states()["violent"], size=(50, 5000))
    return np.quantile(np.polyfit(load_states()["poverty"], responses, 1)[0], [0.025, 0.975])


register_question(
    "crime_bootstrap_interval",
    compute_bootstrap_interval,
    hints=[
        "Convert both columns with `.to_numpy()`, so that `x[rows]` selects by position.",
        "`np.random.default_rng(0).integers(50, size=(5000, 50))` has a resample in each row.",
        "Collect `np.polyfit(x[rows], y[rows], 1)[0]` for each, then call `np.quantile`.",
    ],
    mistakes=[
        Mistake(
            "formula_interval",
            compute_slope_interval,
            "That is close to the formula's interval. Take quantiles of the resampled slopes.",
        ),
        Mistake(
            "unpaired",
            compute_unpaired_interval,
            "Those slopes centre on 0, because each crime rate has lost its own poverty rate. "
            "Select the same rows from both columns.",
        ),
        Mistake(
            "without_replacement",
            lambda: compute_interval_with(0),
            "Every resample gave the same slope. Without replacement, a resample is the same 50 "
            "rows in another order. Draw with replacement.",
        ),
        Mistake(
            "one_tail",
            lambda: np.quantile(compute_bootstrap_slopes(), [0.05, 0.95]),
            "That is the middle 90%. Leave 0.025 in each tail.",
        ),
    ],
    explanation="It is close to the formula's interval, and reaches a little higher.",
    absolute_tolerance=1.25,  # four standard deviations of either end, between seeds
)

register_question(
    "crime_bootstrap_assumption",
    "b",
    hints=[
        "The bootstrap draws each row separately, whatever other rows it has drawn.",
        "Which of lesson 8's four assumptions does that way of drawing build in?",
    ],
    replies={
        "a": "The percentile interval takes its shape from the resampled slopes. It does not "
        "assume normal errors.",
        "c": "Resampling whole rows keeps each residual with its own poverty rate, so the "
        "bootstrap does not assume constant variance.",
        "d": "Some states are left out of each resample by design. That is what makes the "
        "resampled slopes vary.",
    },
    explanation="Both intervals assume independent rows. If neighbours have similar errors, both "
    "are probably too narrow, and their agreement cannot reveal it.",
)


def compute_adjusted_interval(predictors: str = "poverty + urban + hs_grad") -> Array:
    return fit_states(f"violent ~ {predictors}").conf_int().loc["poverty"].to_numpy()


register_question(
    "crime_adjusted_interval",
    compute_adjusted_interval,
    hints=[
        "Join the three predictors with `+` on the right of the formula.",
        'Select the row by name, with `.conf_int().loc["poverty"]`.',
    ],
    mistakes=[
        Mistake(
            "unadjusted",
            compute_slope_interval,
            "That interval is from the fit with poverty alone. Fit all three predictors together.",
        ),
        Mistake(
            "no_graduation_rate",
            lambda: compute_adjusted_interval("poverty + urban"),
            "That fit leaves out `hs_grad`. Fit all three predictors together.",
        ),
        Mistake(
            "no_urban_share",
            lambda: compute_adjusted_interval("poverty + hs_grad"),
            "That fit leaves out `urban`. Fit all three predictors together.",
        ),
    ],
    explanation="The interval is much wider. Poverty and graduation rates are strongly correlated, "
    "and multicollinearity inflates standard errors.",
)

register_question(
    "crime_adjusted_meaning",
    "a",
    hints=[
        "Is 0 inside the new interval? Is your first estimate of the slope inside it too?",
        "Every value inside a confidence interval is compatible with the data.",
    ],
    replies={
        "b": "That accepts the null hypothesis. The interval includes 0, but it also includes "
        "slopes larger than your first estimate.",
        "c": "The two fits estimate different slopes: one ignores the other predictors, and one "
        "holds them fixed. Neither can show that the other is a false positive.",
        "d": "Choosing a model by its p-value is multiple testing, and it makes that p-value too "
        "small. Choose by the question, and report what you fitted.",
    },
    explanation="A large p-value with a wide interval means that the data say little. It does not "
    "mean that the slope is 0.",
)
