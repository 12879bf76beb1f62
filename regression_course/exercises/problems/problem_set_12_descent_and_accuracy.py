"""The questions of problem set 12: stochastic descent, and a polynomial in calendar years."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ..questions import register_question
from ..registry import Mistake
from ..type_aliases import Array

if TYPE_CHECKING:
    from sklearn.linear_model import LinearRegression, SGDRegressor


@cache
def load_visits() -> tuple[Array, Array, Array]:
    """The raw predictors, the standardized predictors and the response."""
    from statsmodels.datasets import randhie

    table = randhie.load_pandas().data
    raw = table.drop(columns="mdvis").to_numpy()
    return raw, (raw - raw.mean(axis=0)) / raw.std(axis=0), table["mdvis"].to_numpy()


def compute_condition_number(predictors: Array) -> float:
    X = np.column_stack([np.ones(len(predictors)), predictors])
    eigenvalues = np.linalg.eigvalsh(X.T @ X / len(X))
    return eigenvalues.max() / eigenvalues.min()


def compare_condition_numbers() -> Array:
    raw, standardized, _ = load_visits()
    return np.array([compute_condition_number(raw), compute_condition_number(standardized)])


register_question(
    "rand_condition_numbers",
    compare_condition_numbers,
    hints=[
        "The Hessian is XᵀX / n, where X has a column of ones and the nine predictors.",
        "Standardize the predictors before you add the ones. Divide the largest eigenvalue by the "
        "smallest.",
    ],
    mistakes=[
        Mistake(
            "design_matrix",
            lambda: np.sqrt(compare_condition_numbers()),
            "Those are the condition numbers of X itself. The Hessian's are their squares.",
        ),
        Mistake(
            "no_ones",
            lambda: [np.linalg.cond(predictors) ** 2 for predictors in load_visits()[:2]],
            "The model has an intercept, so the design matrix needs a column of ones.",
        ),
        Mistake(
            "not_centred",
            lambda: [
                compute_condition_number(load_visits()[0] / scale)
                for scale in (1, load_visits()[0].std(axis=0))
            ],
            "The first is right. For the second, subtract each column's mean before you divide.",
        ),
    ],
    min_digits=4,  # at three digits, the solution equals "no_ones"
    explanation="Standardization removes nearly all of the ill-conditioning. What remains comes "
    "from the correlations between the predictors.",
)


@cache
def fit_by_sgd(standardize: bool) -> SGDRegressor:
    from sklearn.linear_model import SGDRegressor

    raw, standardized, y = load_visits()
    model = SGDRegressor(penalty=None, tol=None, max_iter=20, random_state=0)
    return model.fit(standardized if standardize else raw, y)


def fit_least_squares(standardize: bool) -> LinearRegression:
    from sklearn.linear_model import LinearRegression

    raw, standardized, y = load_visits()
    return LinearRegression().fit(standardized if standardize else raw, y)


def compute_training_errors() -> Array:
    """The mean squared errors of SGD on raw and standardized predictors, and of least squares."""
    raw, standardized, y = load_visits()
    predictions = [
        fit_by_sgd(standardize=False).predict(raw),
        fit_by_sgd(standardize=True).predict(standardized),
        fit_least_squares(standardize=True).predict(standardized),
    ]
    return np.mean((y - np.array(predictions)) ** 2, axis=1)


def compute_excess_errors() -> Array:
    errors = compute_training_errors()
    return errors[:2] - errors[2]


def compute_excess_errors_on_raw_predictors() -> Array:
    raw, _, y = load_visits()
    errors = [np.mean((y - fit_by_sgd(each).predict(raw)) ** 2) for each in (False, True)]
    return errors - compute_training_errors()[2]


register_question(
    "rand_excess_errors",
    compute_excess_errors,
    hints=[
        "Fit three models: the two by SGD, and one by `LinearRegression`.",
        "Each model must predict from the predictors that it was fitted to, raw or standardized.",
    ],
    mistakes=[
        Mistake(
            "not_subtracted",
            lambda: compute_training_errors()[:2],
            "Those are the mean squared errors. Subtract that of least squares from each.",
        ),
        Mistake(
            "cost",
            lambda: compute_excess_errors() / 2,
            "Those are differences in the cost J, which is half the mean squared error.",
        ),
        Mistake(
            "predicted_from_raw",
            compute_excess_errors_on_raw_predictors,
            "The second model was fitted to standardized predictors, but predicted from raw ones.",
        ),
    ],
    tolerance=0.01,  # a standard deviation may divide by n or by n - 1
    explanation="In this run, standardization leaves about a tenth of the excess error. Both "
    "values depend on the shuffle, so another seed gives another ratio.",
)


def compute_slope_differences(standardize: bool = True) -> Array:
    return fit_by_sgd(standardize).coef_ - fit_least_squares(standardize).coef_


def compute_max_slope_difference() -> float:
    return np.abs(compute_slope_differences()).max()


register_question(
    "rand_slope_difference",
    compute_max_slope_difference,
    hints=[
        "Fit least squares to the standardized predictors too, so that the units match.",
        "Subtract one `coef_` from the other, and take the largest absolute value.",
    ],
    mistakes=[
        Mistake(
            "mixed_units",
            lambda: np.abs(fit_by_sgd(True).coef_ - fit_least_squares(False).coef_).max(),
            "That compares slopes per standard deviation with slopes per raw unit. Fit both "
            "models to the standardized predictors.",
        ),
        Mistake(
            "raw_predictors",
            lambda: np.abs(compute_slope_differences(standardize=False)).max(),
            "That compares the fits to the raw predictors. Use the standardized ones.",
        ),
        Mistake(
            "mean_difference",
            lambda: np.abs(compute_slope_differences()).mean(),
            "That is the mean absolute difference. Give the largest.",
        ),
    ],
    tolerance=0.01,
    explanation="Compare that with the slopes themselves. A mean squared error near its minimum "
    "does not mean that the coefficients are accurate.",
)

register_question(
    "rand_remedy",
    "b",
    hints=[
        "With a condition number this small, is descent still on its way, or is it fluctuating?",
        "Try each change. `learning_rate`, `power_t` and `eta0` set the schedule.",
    ],
    replies={
        "a": "The default schedule has lowered the rate well below its starting value. Keeping "
        "that value raises the noise floor.",
        "c": "That helps when descent is still far away. Here it has had hundreds of thousands of "
        "steps on a well-conditioned cost, and longer steps only fluctuate more.",
        "d": "The cost is convex, so there is no other minimum to find. Another shuffle gives "
        "another point on the same noise floor.",
    },
    explanation="The fit is on its noise floor, which falls with the learning rate. Decay that is "
    "too fast would stall, so check against least squares whenever you can.",
)


def load_unemployment() -> tuple[Array, Array]:
    """The time in calendar years, and the unemployment rate."""
    from statsmodels.datasets import macrodata

    economy = macrodata.load_pandas().data
    return (economy["year"] + (economy["quarter"] - 1) / 4).to_numpy(), economy["unemp"].to_numpy()


def build_quartic_designs() -> list[Array]:
    """The design matrices in calendar years and in centred years."""
    time, _ = load_unemployment()
    return [np.vander(x, 5, increasing=True) for x in (time, time - time.mean())]


def compute_log_condition_numbers() -> Array:
    designs = build_quartic_designs()
    return np.log10([np.linalg.cond(X / np.linalg.norm(X, axis=0)) for X in designs])


register_question(
    "quartic_log_condition_numbers",
    compute_log_condition_numbers,
    hints=[
        "A quartic has five columns. Centre the time before you take its powers.",
        "Divide X by `np.linalg.norm(X, axis=0)`, then apply `np.linalg.cond` and `np.log10`.",
    ],
    mistakes=[
        Mistake(
            "not_scaled",
            lambda: np.log10([np.linalg.cond(X) for X in build_quartic_designs()]),
            "Those mostly measure the columns' units. Scale each column to length 1 first.",
        ),
        Mistake(
            "natural_logarithm",
            lambda: np.log(10) * compute_log_condition_numbers(),
            "Those are natural logarithms. Decimal digits need `np.log10`.",
        ),
        Mistake(
            "cubic",
            lambda: np.log10(
                [
                    np.linalg.cond((X / np.linalg.norm(X, axis=0))[:, :4])
                    for X in build_quartic_designs()
                ]
            ),
            "Those are for a cubic. A polynomial of degree 4 has five columns.",
        ),
    ],
    explanation="In calendar years, expect about 6 correct digits from QR and none from XᵀX. In "
    "centred years, any method will do.",
)


def solve_in_calendar_years() -> tuple[Array, int]:
    """The fitted values and the numerical rank that `lstsq` gives."""
    X = build_quartic_designs()[0]
    beta, _, rank, _ = np.linalg.lstsq(X, load_unemployment()[1])
    return X @ beta, int(rank)


def get_numerical_rank() -> int:
    return solve_in_calendar_years()[1]


register_question(
    "quartic_rank",
    get_numerical_rank,
    hints=[
        "`np.linalg.lstsq` returns four things, and the coefficients are only the first.",
        "The numerical rank is the third. Pass the powers of the calendar year, unscaled.",
    ],
    mistakes=[
        Mistake(
            "column_count",
            lambda: build_quartic_designs()[0].shape[1],
            "That is the number of columns, and the rank after centring or scaling. See what "
            "`lstsq` reports for the unscaled powers of the calendar year.",
        ),
        Mistake(
            "dropped_directions",
            lambda: build_quartic_designs()[0].shape[1] - get_numerical_rank(),
            "That is the number of directions dropped. The rank is the number kept.",
        ),
    ],
    explanation="`lstsq` dropped two of the five directions, with no warning.",
)


def compute_rmse(fitted: Array) -> float:
    return np.sqrt(np.mean((load_unemployment()[1] - fitted) ** 2))


def compute_polynomial_rmse(degree: int = 4) -> float:
    time, unemployment = load_unemployment()
    return compute_rmse(np.polynomial.Chebyshev.fit(time, unemployment, degree)(time))


register_question(
    "quartic_rmse",
    compute_polynomial_rmse,
    hints=[
        "Every basis for the quartics has the same exact fit. Choose a well-conditioned one.",
        "Use the powers of the centred time, or `np.polynomial.Chebyshev.fit`.",
    ],
    mistakes=[
        Mistake(
            "rank_deficient",
            lambda: compute_rmse(solve_in_calendar_years()[0]),
            "That is the RMSE of a fit in only three directions, as `lstsq` gives in calendar "
            "years. It is not the least-squares quartic.",
        ),
        Mistake(
            "cubic",
            lambda: compute_polynomial_rmse(3),
            "That is the RMSE of a cubic. A polynomial of degree 4 has five coefficients.",
        ),
        Mistake(
            "no_square_root",
            lambda: compute_polynomial_rmse() ** 2,
            "That is the mean squared error. Take its square root.",
        ),
    ],
    min_digits=3,
    explanation="A least-squares fit has the smallest RMSE of any quartic, so a larger one from "
    "the same model reveals a numerical failure.",
)

register_question(
    "quartic_forecast",
    "c",
    hints=[
        "Compute the forecast, and compare it with the range of the data.",
        "Fit degrees 3 and 5 just as accurately. What do they forecast?",
    ],
    replies={
        "a": "Both solvers fitted the same model to the same rows. Their agreement checks the "
        "arithmetic, and says nothing about later years.",
        "b": "Two well-conditioned fits agree to many digits, so rounding error is negligible. "
        "The exact quartic gives this forecast too.",
        "d": "Refinement changes only the last few digits, and those already agree.",
    },
    explanation="That is extrapolation. Beyond the data a polynomial follows its highest power, "
    "however accurately it was fitted.",
)
