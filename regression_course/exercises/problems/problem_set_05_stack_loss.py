"""The questions of problem set 05: the normal equations against statsmodels."""

from typing import TYPE_CHECKING

import numpy as np

from ..questions import register_question
from ..registry import Mistake
from ..type_aliases import Array

if TYPE_CHECKING:
    from pandas import DataFrame
    from statsmodels.regression.linear_model import RegressionResults

PREDICTORS = ["AIRFLOW", "WATERTEMP", "ACIDCONC"]


def load_plant() -> DataFrame:
    from statsmodels.datasets import stackloss

    return stackloss.load_pandas().data


def load_design_and_response() -> tuple[Array, Array]:
    plant = load_plant()
    return np.column_stack([np.ones(len(plant)), plant[PREDICTORS]]), plant["STACKLOSS"].to_numpy()


def solve_normal_equations() -> Array:
    X, y = load_design_and_response()
    return np.linalg.solve(X.T @ X, X.T @ y)


def fit_without_intercept() -> Array:
    X, y = load_design_and_response()
    return np.linalg.lstsq(X[:, 1:], y)[0]


def multiply_by_reciprocals() -> Array:
    X, y = load_design_and_response()
    return 1 / (X.T @ X) @ (X.T @ y)


register_question(
    "stack_coefficients",
    solve_normal_equations,
    hints=[
        "`X = np.column_stack([np.ones(len(plant)), plant[predictors]])` has four columns.",
        "`np.linalg.solve(A, b)` solves A β = b. Here A is `X.T @ X`, and b is `X.T @ y`.",
    ],
    mistakes=[
        Mistake(
            "no_intercept",
            fit_without_intercept,
            "That fit has no intercept. Put a column of ones first in the design matrix.",
        ),
        Mistake(
            "intercept_last",
            lambda: np.roll(solve_normal_equations(), -1),
            "The intercept is last. Put the column of ones first.",
        ),
        Mistake(
            "reciprocal",
            multiply_by_reciprocals,
            "`1 / A` divides 1 by each entry, which is not the inverse. Use `np.linalg.solve`.",
        ),
    ],
    explanation="Four equations gave four coefficients, with no learning rate and no iterations.",
)


def compute_residuals() -> Array:
    X, y = load_design_and_response()
    return y - X @ solve_normal_equations()


def compute_rss() -> float:
    return np.sum(compute_residuals() ** 2)


def compute_tss() -> float:
    _, y = load_design_and_response()
    return np.sum((y - y.mean()) ** 2)


register_question(
    "stack_rss",
    compute_rss,
    hints=[
        "The fitted values are `X @ beta`, and the residuals are `y` minus those.",
        "Square each residual, and then add them up.",
    ],
    mistakes=[
        Mistake(
            "mean_squared_error",
            lambda: np.mean(compute_residuals() ** 2),
            "That is the mean squared error. The RSS is the sum, not the mean.",
        ),
        Mistake(
            "cost",
            lambda: np.mean(compute_residuals() ** 2) / 2,
            "That is the cost J, which is the RSS divided by 2n. Give the sum itself.",
        ),
        Mistake(
            "norm",
            lambda: compute_rss() ** 0.5,
            "That is the norm of the residuals. The RSS is its square.",
        ),
        Mistake(
            "total_sum_of_squares",
            compute_tss,
            "That is the total sum of squares. Subtract the fitted values, not the mean.",
        ),
    ],
    explanation="No other four coefficients give a smaller RSS on these days.",
)

register_question(
    "stack_orthogonality",
    "c",
    hints=[
        "Write the normal equations as Xᵀ(y − Xβ) = 0. What is in the bracket?",
        "Fit the same columns to `y**3`, and compute the dot products again.",
    ],
    replies={
        "a": "The dot products are zero for every least-squares fit, even of a line to a curve. "
        "To judge the shape, plot the residuals.",
        "b": "Positive and negative terms cancel in a dot product, however large they are. Your "
        "RSS is far from zero.",
        "d": "These dot products use only the days that were fitted. It takes a test set to "
        "measure the error on new days.",
    },
    explanation="The normal equations say exactly that the residuals are orthogonal to each "
    "column. That checks the computation, and not the model.",
)


def compute_r_squared() -> float:
    return 1 - compute_rss() / compute_tss()


register_question(
    "stack_r_squared",
    compute_r_squared,
    hints=[
        "The total sum of squares is `np.sum((y - y.mean()) ** 2)`.",
        "R² is 1 minus the RSS divided by the TSS.",
    ],
    mistakes=[
        Mistake(
            "unexplained_fraction",
            lambda: compute_rss() / compute_tss(),
            "That is RSS / TSS, the unexplained fraction. Subtract it from 1.",
        ),
        Mistake(
            "not_centred",
            lambda: 1 - compute_rss() / np.sum(load_plant()["STACKLOSS"] ** 2),
            "Your total sum of squares is measured from 0. Subtract the mean before squaring.",
        ),
        Mistake(
            "adjusted",
            lambda: fit_with_statsmodels().rsquared_adj,
            "That is the adjusted R², a different entry of the summary. Give 1 − RSS / TSS.",
        ),
        Mistake(
            "one_predictor",
            lambda: load_plant()["AIRFLOW"].corr(load_plant()["STACKLOSS"]) ** 2,
            "That is the R² of a line on air flow alone. Use the RSS of your whole model.",
        ),
    ],
    explanation="That is the training R². With four coefficients fitted to so few days, expect "
    "less on new ones.",
)


def fit_with_statsmodels() -> RegressionResults:
    import statsmodels.api as sm

    plant = load_plant()
    return sm.OLS(plant["STACKLOSS"], sm.add_constant(plant[PREDICTORS])).fit()


def get_standard_error() -> float:
    return fit_with_statsmodels().bse["WATERTEMP"]


def get_standard_error_without_intercept() -> float:
    import statsmodels.api as sm

    plant = load_plant()
    return sm.OLS(plant["STACKLOSS"], plant[PREDICTORS]).fit().bse["WATERTEMP"]


register_question(
    "stack_standard_error",
    get_standard_error,
    hints=[
        "`sm.OLS` takes the response first: `sm.OLS(y, sm.add_constant(plant[predictors]))`.",
        "Read the row `WATERTEMP`, under the heading `std err`.",
    ],
    mistakes=[
        Mistake(
            "intercept",
            lambda: fit_with_statsmodels().bse["const"],
            "That is the intercept's standard error. Read along the row `WATERTEMP`.",
        ),
        Mistake(
            "air_flow",
            lambda: fit_with_statsmodels().bse["AIRFLOW"],
            "That is the standard error of the slope for air flow. Read the row `WATERTEMP`.",
        ),
        Mistake(
            "coefficient",
            lambda: fit_with_statsmodels().params["WATERTEMP"],
            "That is the coefficient. Its standard error is in the next column.",
        ),
        Mistake(
            "no_intercept",
            get_standard_error_without_intercept,
            "That model has no intercept: its table has no row `const`. Use `sm.add_constant`.",
        ),
    ],
    explanation="The two solvers agree to many decimals, yet another sample of days could move "
    "this coefficient by about that much.",
)

register_question(
    "stack_acid_interval",
    "a",
    hints=[
        "The two numbers bound one coefficient. What are their signs?",
        "Zero is in the interval. Which other values are?",
    ],
    replies={
        "b": "Zero is compatible with the data, but so is every other value in the interval. "
        "Failing to find an association does not show that there is none.",
        "c": "The interval is for the coefficient, not for stack loss on single days.",
        "d": "The estimate is negative, but the interval includes positive values too. And "
        "these are operating records, so the fit alone does not show a cause.",
    },
    explanation="The interval includes zero, so the data do not settle the sign. That is "
    "different from showing that there is no association.",
)

NEW_DAY = np.array([1, 60, 20, 85])  # the 1 multiplies the intercept


def predict_percentage_lost() -> float:
    return NEW_DAY @ solve_normal_equations() / 10


register_question(
    "stack_prediction",
    predict_percentage_lost,
    hints=[
        "Write the day as a row of the design matrix, with a 1 first, and multiply it by `beta`.",
        "`STACKLOSS` is ten times the percentage, so divide the prediction by 10.",
    ],
    mistakes=[
        Mistake(
            "recorded_units",
            lambda: 10 * predict_percentage_lost(),
            "That is in the units of `STACKLOSS`, tenths of a per cent. Convert it.",
        ),
        Mistake(
            "no_intercept",
            lambda: NEW_DAY[1:] @ solve_normal_equations()[1:] / 10,
            "That leaves out the intercept. The row needs a 1 in its first position.",
        ),
        Mistake(
            "no_intercept_in_recorded_units",
            lambda: NEW_DAY[1:] @ solve_normal_equations()[1:],
            "That leaves out the intercept. Add it, and then convert to a percentage.",
        ),
    ],
    explanation="Each of those settings is within the range of the recorded days.",
)

register_question(
    "stack_collinear_column",
    "d",
    hints=[
        "Can you build the new column by scaling and adding columns that X already has?",
        "Add the column, fit with `np.linalg.lstsq`, and compare the RSS with yours.",
    ],
    replies={
        "a": "The new column is built from the old ones, so the column space is the same. The "
        "projection of y onto it cannot change.",
        "b": "A new column never raises the training RSS: its coefficient could be zero.",
        "c": "The RSS is unchanged, but any amount can be moved from the coefficient of "
        "`ACIDCONC` to the new one, with the intercept making up the difference.",
    },
    explanation="The new column is 50 times the ones plus a tenth of `ACIDCONC`. The columns are "
    "collinear, so many sets of coefficients give the same fitted values.",
)
