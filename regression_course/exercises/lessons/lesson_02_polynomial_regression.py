"""Exercises of lesson 02."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..probes import generate_points
from ..registry import FIT_FUNCTIONS, Mistake, register_exercise
from ..type_aliases import Arguments, Array, Function


def vandermonde(x: Array, degree: int) -> Array:
    """A row for each x, holding its powers from 0 up to the degree."""
    x = np.asarray(x, dtype=float)  # powers of integers can overflow
    return np.column_stack([x**power for power in range(degree + 1)])


def _generate_x_and_degree(generator: Generator, n: int) -> Arguments:
    """The largest probe has integers whose fourth powers overflow int64."""
    x = generator.integers(60_000, 220_000, n) if n > 15 else generate_points(generator, n)[0]
    return x, n // 4 + 1


def _compute_powers_without_cast(x: NDArray[np.number], degree: int) -> NDArray[np.number]:
    """Return the Vandermonde matrix in the dtype of x, so that integer powers overflow."""
    return x[:, np.newaxis] ** np.arange(degree + 1)


OVERFLOW_MESSAGE = (
    "Powers of large integers overflowed NumPy's 64 bits, and came out wrong with no warning. "
    "Convert x to floats before you raise it to a power."
)


def _make_overflow_variants(
    name: str, transform: Callable[[NDArray[np.number]], NDArray[np.number]], message: str
) -> list[Mistake]:
    """Return the mistake `transform(V)`, both alone and combined with integer overflow."""
    return [
        Mistake(name, lambda *arguments: transform(vandermonde(*arguments)), message),
        Mistake(
            f"{name}_and_overflow",
            lambda *arguments: transform(_compute_powers_without_cast(*arguments)),
            f"{message} There is a second fault. {OVERFLOW_MESSAGE}",
        ),
    ]


register_exercise(
    vandermonde,
    probe=_generate_x_and_degree,
    example=(np.array([2.0, 3.0, 5.0]), 3),
    forbid=("vander", "polyvander"),
    hints=[
        "Each column is the whole of x raised to one power. The ones are `x**0`.",
        "`range(degree + 1)` counts from 0 to the degree. Collect a column for each in a list.",
        "Start with `x = np.asarray(x, dtype=float)`, and pass the list to `np.column_stack`.",
    ],
    mistakes=[
        Mistake(
            "integer_overflow",
            _compute_powers_without_cast,
            f"The layout is right. {OVERFLOW_MESSAGE}",
        ),
        *_make_overflow_variants(
            "one_power_short",
            lambda V: V[:, :-1],
            "The highest power is missing: `range(degree)` stops one short of the degree.",
        ),
        *_make_overflow_variants(
            "no_ones",
            lambda V: V[:, 1:],
            "The column of ones is missing. Start from power 0, which carries the constant.",
        ),
        *_make_overflow_variants(
            "highest_first",
            lambda V: V[:, ::-1],
            "The columns are reversed. The ones come first, and the powers rise from there.",
        ),
        *_make_overflow_variants(
            "transposed",
            lambda V: V.T,
            "The matrix is transposed: each power should be a column. `.T` swaps rows and columns.",
        ),
        Mistake(
            "times_for_power",
            lambda x, degree: np.outer(x, np.arange(degree + 1)),
            "You multiplied x by 0, 1, 2 and so on. A power takes two stars: `x**power`.",
        ),
    ],
)


def fit_polynomial(x: Array, y: Array, degree: int) -> Array:
    """The least-squares coefficients, constant first."""
    return np.linalg.lstsq(vandermonde(x, degree), y)[0]


def _generate_points_and_degree(generator: Generator, n: int) -> tuple[Array, Array, int]:
    """x is near 0, so that a solution with an explicit inverse is accurate enough to pass."""
    x, y = generate_points(generator, n)
    return x / 2 - 2, y, n // 6 + 1


def _make_fit_with_inverse(invert: Callable[[Array], Array]) -> Function:
    """Return a `fit_polynomial` that uses `invert` as the matrix inverse."""

    def implementation(x: Array, y: Array, degree: int) -> Array:
        V = vandermonde(x, degree)
        return invert(V.T @ V) @ V.T @ y

    return implementation


register_exercise(
    fit_polynomial,
    probe=_generate_points_and_degree,
    example=(np.array([0.0, 1.0, 2.0]), np.array([1.0, 6.0, 17.0]), 2),
    forbid=FIT_FUNCTIONS,
    edge_case=(
        (np.linspace(0, 1, 30), np.cos(np.arange(30.0) ** 2), 11),
        "On a harder fit, of degree 11, it lost digits to rounding. That happens to any route "
        "through `V.T @ V`, and `np.linalg.lstsq(V, y)` avoids it.",
    ),
    hints=[
        "There are two steps: build the design matrix V, then solve V @ beta ≈ y by least squares.",
        "Your `vandermonde(x, degree)` is the first step.",
        "`np.linalg.lstsq(V, y)` returns four values. The coefficients are item 0.",
    ],
    mistakes=[
        Mistake(
            "highest_first",
            lambda *arguments: fit_polynomial(*arguments)[::-1],
            "The numbers are right, in `np.polyfit`'s order. Put the constant first.",
        ),
        Mistake(
            "one_power_short",
            lambda x, y, degree: fit_polynomial(x, y, degree - 1),
            "That fit is one degree too low. Degree 3 needs four columns, for powers 0 to 3.",
        ),
        Mistake(
            "one_power_extra",
            lambda x, y, degree: fit_polynomial(x, y, degree + 1),
            "That fit is one degree too high. `vandermonde` already adds the 1 to the degree.",
        ),
        Mistake(
            "always_cubic",
            lambda x, y, degree: fit_polynomial(x, y, 3),
            "It fits a cubic whatever it is asked for. Use the `degree` argument.",
        ),
        Mistake(
            "no_constant",
            lambda x, y, degree: np.linalg.lstsq(vandermonde(x, degree)[:, 1:], y)[0],
            "Without the column of ones there is no constant, and the curve must pass through 0.",
        ),
        Mistake(
            "x_and_y_swapped",
            lambda x, y, degree: fit_polynomial(y, x, degree),
            "That curve predicts x from y. The matrix holds the powers of x.",
        ),
        Mistake(
            "one_over_each_entry",
            _make_fit_with_inverse(lambda matrix: 1 / matrix),
            "`1 / A` and `A**-1` work entry by entry, and neither is the inverse of a matrix. "
            "Let `np.linalg.lstsq` solve for beta.",
        ),
        Mistake(
            "no_inverse",
            _make_fit_with_inverse(lambda matrix: matrix),
            "You multiplied by `V.T @ V`, where the formula undoes it. "
            "Let `np.linalg.lstsq` solve for beta.",
        ),
        Mistake(
            "all_four_results",
            lambda x, y, degree: np.linalg.lstsq(vandermonde(x, degree), y),
            "`np.linalg.lstsq` returns four values. Keep the first, with `[0]`.",
        ),
        Mistake(
            "returns_predictions",
            lambda x, y, degree: vandermonde(x, degree) @ fit_polynomial(x, y, degree),
            "Those are the fitted values, one for each point. Return the coefficients.",
        ),
    ],
)
