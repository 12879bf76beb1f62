"""Exercises of lesson 03."""

import numpy as np

from ..formulas import build_design_matrix
from ..probes import generate_line_and_points
from ..registry import FIT_FUNCTIONS, Mistake, register_exercise
from ..type_aliases import Array

EXAMPLE_ARGUMENTS = np.array([1.0, 2.0]), np.array([1.0, 2.0, 3.0]), np.array([2.0, 6.0, 4.0])
SQUARED_MESSAGE = "The residuals are still squared. Taking the derivative removes the square."


def gradient(beta: Array, x: Array, y: Array) -> Array:
    """The partial derivatives of the cost: the intercept's, then the slope's."""
    residuals = y - (beta[0] + beta[1] * x)
    return np.array([-np.mean(residuals), -np.mean(residuals * x)])


def _average_squared_residuals(beta: Array, x: Array, y: Array) -> Array:
    return build_design_matrix(x).T @ (y - (beta[0] + beta[1] * x)) ** 2 / len(x)


register_exercise(
    gradient,
    probe=generate_line_and_points,
    example=EXAMPLE_ARGUMENTS,
    hints=[
        "Start with the residuals: each y minus its fitted value.",
        "The intercept's derivative is minus the mean residual.",
        "For the slope, multiply each residual by its own x before you take minus the mean.",
    ],
    mistakes=[
        Mistake(
            "downhill",
            lambda *arguments: -gradient(*arguments),
            "That is the negative gradient. A residual is y minus its fitted value, and each "
            "derivative is minus a mean.",
        ),
        Mistake(
            "no_average",
            lambda beta, x, y: len(x) * gradient(beta, x, y),
            "The direction is right, but it is n times too long. Average over the rows.",
        ),
        Mistake(
            "stray_two",
            lambda *arguments: 2 * gradient(*arguments),
            "It is twice too long. The cost's half cancels the 2 from the square.",
        ),
        Mistake(
            "stray_half",
            lambda *arguments: gradient(*arguments) / 2,
            "It is half as long as it should be. The cost's half cancels the 2 from the square.",
        ),
        Mistake(
            "no_x_for_slope",
            lambda *arguments: gradient(*arguments)[[0, 0]],
            "The slope's entry lacks x. The slope changes a fitted value in proportion to x.",
        ),
        Mistake(
            "x_in_both",
            lambda *arguments: gradient(*arguments)[[1, 1]],
            "The intercept's entry needs no x. The intercept changes all fitted values alike.",
        ),
        Mistake(
            "average_then_multiply",
            lambda beta, x, y: gradient(beta, x, y)[0] * np.array([1, x.mean()]),
            "You averaged before you multiplied. Multiply each residual by its own x first.",
        ),
        Mistake(
            "sum_then_multiply",
            lambda beta, x, y: gradient(beta, x, y)[0] * np.array([1, x.sum()]),
            "You summed the residuals and the x values separately. Multiply row by row, then add.",
        ),
        Mistake("squared_errors", _average_squared_residuals, SQUARED_MESSAGE),
        Mistake(
            "negative_squared_residuals",
            lambda *arguments: -_average_squared_residuals(*arguments),
            SQUARED_MESSAGE,
        ),
        Mistake(
            "reversed",
            lambda *arguments: gradient(*arguments)[::-1],
            "Both numbers are right. Put the intercept's first.",
        ),
    ],
)


def descend(beta: Array, x: Array, y: Array, learning_rate: float, steps: int) -> Array:
    """The coefficients after `steps` iterations of gradient descent from `beta`."""
    for _ in range(steps):
        beta = beta - learning_rate * gradient(beta, x, y)
    return beta


def _descend_sequentially(beta: Array, x: Array, y: Array, rate: float, steps: int) -> Array:
    """Update the intercept, then compute the slope's derivative at the new intercept."""
    beta = beta.copy()
    for _ in range(steps):
        for index in 0, 1:
            beta[index] -= rate * gradient(beta, x, y)[index]
    return beta


register_exercise(
    descend,
    probe=lambda generator, n: (
        *generate_line_and_points(generator, n),
        generator.uniform(0.005, 0.015),
        n // 3 + 2,
    ),
    example=(*EXAMPLE_ARGUMENTS, 0.1, 2),
    forbid=(*FIT_FUNCTIONS, "descent_path", "minibatch_path", "compute_descent_path"),
    hints=[
        "Repeat one step with `for _ in range(steps):`, and return after the loop.",
        "A step calls `gradient(beta, x, y)` once, at the current beta.",
        "The new beta is the old one minus the learning rate times that gradient.",
    ],
    mistakes=[
        Mistake(
            "uphill",
            lambda beta, x, y, rate, steps: descend(beta, x, y, -rate, steps),
            "That is gradient ascent. The gradient points where the cost rises, so subtract it.",
        ),
        Mistake(
            "no_learning_rate",
            lambda beta, x, y, rate, steps: descend(beta, x, y, 1, steps),
            "The learning rate has no effect. Multiply the gradient by it.",
        ),
        Mistake(
            "typed_in_rate",
            lambda beta, x, y, rate, steps: descend(beta, x, y, 0.01, steps),
            "Your steps always use the lesson's rate, 0.01. Use the argument `learning_rate`.",
        ),
        Mistake(
            "averaged_twice",
            lambda beta, x, y, rate, steps: descend(beta, x, y, rate / len(x), steps),
            "Your steps are n times too short. `gradient` has already divided by n.",
        ),
        Mistake(
            "not_averaged",
            lambda beta, x, y, rate, steps: descend(beta, x, y, rate * len(x), steps),
            "Your steps are n times too long. The gradient is a mean over the rows, not a sum.",
        ),
        Mistake(
            "one_after_the_other",
            _descend_sequentially,
            "The slope's update used the new intercept. Compute both from the old values, "
            "then update. Yours may still converge, but it is another algorithm.",
        ),
        Mistake(
            "returns_the_move",
            lambda beta, *rest: descend(beta, *rest) - beta,
            "That is the total change in beta. Return the final beta itself.",
        ),
        Mistake(
            "gradient_once",
            lambda beta, x, y, rate, steps: descend(beta, x, y, rate * steps, 1),
            "Every iteration used the first gradient. Compute the gradient inside the loop.",
        ),
        Mistake(
            "one_step",
            lambda beta, x, y, rate, steps: descend(beta, x, y, rate, 1),
            "Many steps ended where one does. Feed each result into the next step, "
            "and check that `return` comes after the loop.",
        ),
        Mistake(
            "one_step_short",
            lambda beta, x, y, rate, steps: descend(beta, x, y, rate, steps - 1),
            "You took one step too few. Count what your `range` gives.",
        ),
        Mistake(
            "one_step_extra",
            lambda beta, x, y, rate, steps: descend(beta, x, y, rate, steps + 1),
            "You took one step too many. Count what your `range` gives.",
        ),
        Mistake(
            "starts_at_zero",
            lambda beta, *rest: descend(0 * beta, *rest),
            "You started from (0, 0). Start from the `beta` that you are given.",
        ),
    ],
)
