"""The questions of problem set 04: gradient descent on raw and on standardized income."""

import numpy as np

from ..questions import register_question
from ..registry import Mistake
from ..type_aliases import Array


def load_households() -> tuple[Array, Array]:
    """Income and food expenditure."""
    from statsmodels.datasets import engel

    households = engel.load_pandas().data
    return households["income"].to_numpy(), households["foodexp"].to_numpy()


def compute_gradient(beta: Array, x: Array, y: Array) -> Array:
    residuals = y - (beta[0] + beta[1] * x)
    return -np.array([np.mean(residuals), np.mean(residuals * x)])


def compute_initial_gradient() -> Array:
    return compute_gradient(np.zeros(2), *load_households())


SWAPPED_MESSAGE = "Income and food expenditure are swapped. Income is the predictor, x."

register_question(
    "engel_gradient",
    compute_initial_gradient,
    hints=[
        "At (0, 0) every fitted value is 0, so the residuals are the values of `y` themselves.",
        "The gradient is `[-np.mean(residuals), -np.mean(residuals * x)]`.",
    ],
    mistakes=[
        Mistake(
            "negative_gradient",
            lambda: -compute_initial_gradient(),
            "That is the negative gradient. Each derivative is minus a mean.",
        ),
        Mistake(
            "not_averaged",
            lambda: len(load_households()[0]) * compute_initial_gradient(),
            "Those are sums over the households. The cost is a mean, so divide by n.",
        ),
        Mistake(
            "product_of_means",
            lambda: compute_initial_gradient()[0] * np.array([1, load_households()[0].mean()]),
            "The slope's entry multiplies two means. Multiply each residual by its own income, "
            "and then take the mean.",
        ),
        Mistake(
            "swapped",
            lambda: compute_gradient(np.zeros(2), *load_households()[::-1]),
            SWAPPED_MESSAGE,
        ),
    ],
    explanation="The slope's derivative is over a thousand times the intercept's, so the first "
    "step changes the slope and little else.",
)


def compute_eigenvalues() -> Array:
    """The eigenvalues of the Hessian, in ascending order."""
    x, _ = load_households()
    X = np.column_stack([np.ones(len(x)), x])
    return np.linalg.eigvalsh(X.T @ X / len(X))


def compute_stability_limit() -> float:
    return 2 / compute_eigenvalues().max()


register_question(
    "engel_stability_limit",
    compute_stability_limit,
    hints=[
        "`X = np.column_stack([np.ones(len(x)), x])`, and the Hessian is `X.T @ X / len(X)`.",
        "`np.linalg.eigvalsh` lists the smallest eigenvalue first. Divide 2 by the largest.",
    ],
    mistakes=[
        Mistake(
            "smallest_eigenvalue",
            lambda: 2 / compute_eigenvalues().min(),
            "That uses the smallest eigenvalue. The highest curvature sets the limit.",
        ),
        Mistake(
            "one_over",
            lambda: compute_stability_limit() / 2,
            "That is 1 over the largest eigenvalue. The stability limit is twice that.",
        ),
        Mistake(
            "not_averaged",
            lambda: compute_stability_limit() / len(load_households()[0]),
            "That is n times too small. Divide `X.T @ X` by the number of rows.",
        ),
        Mistake(
            "eigenvalue",
            lambda: compute_eigenvalues().max(),
            "That is the largest eigenvalue. The limit is 2 divided by it.",
        ),
    ],
    explanation="Lesson 3's learning rate of 0.01 would diverge at once. A stability limit belongs "
    "to one data set, in one choice of units.",
)


def run_descent(x: Array, y: Array, learning_rate: float, steps: int) -> Array:
    beta = np.zeros(2)
    for _ in range(steps):
        beta = beta - learning_rate * compute_gradient(beta, x, y)
    return beta


def descend_on_raw_income() -> Array:
    return run_descent(*load_households(), learning_rate=1e-6, steps=1000)


def fit_least_squares() -> Array:
    return np.polyfit(*load_households(), 1)[::-1]


register_question(
    "engel_raw_descent",
    descend_on_raw_income,
    hints=[
        "`ru.descent_path(x, y, learning_rate=1e-6, steps=1000)` returns a row for each step.",
        "The last row, `path[-1]`, holds the intercept and then the slope.",
    ],
    mistakes=[
        Mistake(
            "one_step",
            lambda: run_descent(*load_households(), 1e-6, 1),
            "That is beta after one step. Give the last row of the path, `path[-1]`.",
        ),
        Mistake(
            "least_squares",
            fit_least_squares,
            "That is the least-squares line. Give the point that this descent reaches, with this "
            "learning rate and number of steps.",
        ),
        Mistake(
            "swapped", lambda: run_descent(*load_households()[::-1], 1e-6, 1000), SWAPPED_MESSAGE
        ),
    ],
    explanation="That line passes almost through the origin. Is that the data's doing, or the "
    "algorithm's?",
)

register_question(
    "engel_convergence",
    "b",
    hints=[
        "Compare the intercept after 1,000 steps with the intercept after 10,000.",
        "Divide the Hessian's largest eigenvalue by its smallest. What does that ratio measure?",
    ],
    replies={
        "a": "A flat cost history does not prove convergence. Ten times the steps give about ten "
        "times the intercept, so the coefficients are still moving.",
        "c": "The least-squares cost is convex, so its only local minimum is the global one. And "
        "descent has not stopped: the intercept is still rising.",
        "d": "Ten times this learning rate is above the stability limit that you computed, so "
        "descent would diverge.",
    },
    explanation="The condition number is over five million. A rate that is stable for the high "
    "curvature would need millions of steps in the low-curvature direction.",
)


def descend_on_standardized_income(ddof: int = 0) -> Array:
    x, y = load_households()
    z = (x - x.mean()) / x.std(ddof=ddof)
    return run_descent(z, y, learning_rate=0.5, steps=30)


def descend_on_scaled_income(mean: float, scale: float) -> Array:
    x, y = load_households()
    return run_descent((x - mean) / scale, y, 0.5, 30)


def descend_with_standardized_response() -> Array:
    z, y = ((column - column.mean()) / column.std() for column in load_households())
    return run_descent(z, y, 0.5, 30).round(12)  # the intercept is 0 but for rounding error


register_question(
    "engel_standardized_descent",
    descend_on_standardized_income,
    hints=[
        "`z = (x - x.mean()) / x.std()`. Check that its mean is 0 and its standard deviation 1.",
        "Call `ru.descent_path` on `z` and `y`, and take the last row.",
    ],
    mistakes=[
        Mistake(
            "variance",
            lambda: descend_on_scaled_income(np.mean(x := load_households()[0]), np.var(x)),
            "You divided by the variance. The standard deviation is its square root.",
        ),
        Mistake(
            "not_centred",
            lambda: descend_on_scaled_income(0, load_households()[0].std()),
            "Income is scaled but not centred, so descent diverged. Subtract the mean first.",
        ),
        Mistake(
            "standardized_response",
            descend_with_standardized_response,
            "You standardized food expenditure too. Leave the response in francs.",
        ),
        Mistake(
            "original_units",
            fit_least_squares,
            "Those are in the original units. Give the coefficients on `z`, unconverted.",
        ),
    ],
    alternative_solutions=[lambda: descend_on_standardized_income(ddof=1)],
    explanation="The curvature is now 1 in every direction, so each step halves the distance to "
    "the minimum. Thirty steps leave about a billionth of it.",
)

register_question(
    "engel_standardized_slope",
    "d",
    hints=[
        "A slope is in the response's units per unit of the predictor. What is one unit of `z`?",
        "Each row is a different household, and nobody changed a household's income.",
    ],
    replies={
        "a": "That is the slope on raw income. One unit of `z` is one standard deviation of "
        "income, which is several hundred francs.",
        "b": "That is a claim about a cause. These data compare different households, which may "
        "also differ in size, for example.",
        "c": "That is the intercept: `z` is 0 at the mean income.",
    },
    explanation="Only the predictor's unit has changed, from one franc to one standard deviation.",
)


def convert_to_original_units() -> Array:
    x, _ = load_households()
    gamma = descend_on_standardized_income()
    slope = gamma[1] / x.std()
    return np.array([gamma[0] - slope * x.mean(), slope])


register_question(
    "engel_converted_line",
    convert_to_original_units,
    hints=[
        "The slope per franc is `gamma[1]` divided by the standard deviation of income.",
        "The intercept is `gamma[0]` minus that new slope times the mean income.",
    ],
    mistakes=[
        Mistake(
            "not_converted",
            descend_on_standardized_income,
            "Those are still the coefficients on `z`. Convert both.",
        ),
        Mistake(
            "intercept_not_converted",
            lambda: [descend_on_standardized_income()[0], fit_least_squares()[1]],
            "The slope is right, but the first number is the fitted value at the mean income. "
            "Subtract the slope times that mean.",
        ),
        Mistake(
            "added_the_shift",
            lambda: fit_least_squares() @ np.array([[1, 0], [2 * load_households()[0].mean(), 1]]),
            "The slope is right. Subtract the slope times the mean income: you added it.",
        ),
    ],
    explanation="That is the least-squares line. Compare it with the one from raw income.",
)


def predict_food_shares(beta: Array) -> Array:
    incomes = np.array([500, 2000])
    return (beta[0] + beta[1] * incomes) / incomes


def compute_food_shares() -> Array:
    return predict_food_shares(convert_to_original_units())


register_question(
    "engel_fitted_shares",
    compute_food_shares,
    hints=[
        "Put the two incomes in an array. `beta[0] + beta[1] * incomes` predicts the expenditure.",
        "Divide each prediction by its own income.",
    ],
    mistakes=[
        Mistake(
            "expenditure",
            lambda: compute_food_shares() * [500, 2000],
            "Those are the predicted expenditures, in francs. Divide each by its income.",
        ),
        Mistake(
            "unconverged",
            lambda: predict_food_shares(descend_on_raw_income()),
            "That uses the descent on raw income, which had not converged. Use `beta`.",
        ),
        Mistake(
            "no_intercept",
            lambda: predict_food_shares(fit_least_squares() * [0, 1]),
            "That is the slope alone: the share of each extra franc. Include the intercept.",
        ),
        Mistake(
            "standardized_coefficients",
            lambda: predict_food_shares(descend_on_standardized_income()),
            "That applies `gamma` to incomes in francs. Use the converted coefficients, `beta`.",
        ),
    ],
    explanation="The share falls as income rises, because the intercept is positive. The "
    "unconverged line, with an intercept near zero, would have hidden that.",
)
