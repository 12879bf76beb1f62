"""The accuracy of four least-squares solvers as x is shifted away from zero."""

from collections.abc import Callable
from itertools import product

import numpy as np
from scipy.linalg import cho_factor, cho_solve, solve_triangular

from regression_utils.datasets.generators import make_polynomial
from regression_utils.fitting.input_validation import Array
from regression_utils.fitting.models import PolynomialRegression

from ..figures.style import BLUE, GREEN, GREY, ORANGE, PURPLE, SKY, apply_course_style
from .controls import create_checkbox, create_selection_slider, create_slider
from .explorer import Explorer
from .layout import create_panels
from .panels import (
    REFERENCE_STYLE,
    add_animated_line,
    add_legend,
    format_ticks,
)
from .visibility import describe_out_of_view

SHIFTS = [digit * 10**power for power in range(8) for digit in (1, 2, 5)] + [10**8]
PERMUTATION_COUNT = 5


def _solve_by_inverse(X: Array, y: Array) -> Array:
    return np.linalg.inv(X.T @ X) @ (X.T @ y)


def _solve_by_cholesky(X: Array, y: Array) -> Array:
    return cho_solve(cho_factor(X.T @ X), X.T @ y)


def _solve_by_qr(X: Array, y: Array) -> Array:
    Q, R = np.linalg.qr(X)
    return solve_triangular(R, Q.T @ y)


def _solve_by_svd(X: Array, y: Array) -> Array:
    return np.linalg.lstsq(X, y)[0]


METHODS = {
    "inverse": _solve_by_inverse,
    "Cholesky": _solve_by_cholesky,
    "QR": _solve_by_qr,
    "SVD": _solve_by_svd,
}
LINE_STYLES = [(ORANGE, "o-"), (PURPLE, "s:"), (GREEN, "^-."), (SKY, "D--")]


def _try_solve(method: Callable[[Array, Array], Array], X: Array, y: Array) -> Array:
    """Return the coefficients from `method`, or NaN if it raises LinAlgError."""
    try:
        return method(X, y)
    except np.linalg.LinAlgError:
        return np.full(X.shape[1], np.nan)


def _count_correct_digits(x: Array, y: Array, degree: int) -> Array:
    """Return each method's correct digits: the fewest over coefficients and row permutations."""
    X = np.vander(x, degree + 1, increasing=True)
    exact = PolynomialRegression(degree).fit(x, y).beta_  # accurate to at least 13 digits
    generator = np.random.default_rng(0)
    permutations = [generator.permutation(len(y)) for _ in range(PERMUTATION_COUNT)]
    fits = [
        [_try_solve(method, X[rows], y[rows]) for rows in permutations]
        for method in METHODS.values()
    ]
    max_errors = np.abs(np.array(fits) / exact - 1).max(axis=(1, 2))
    return -np.log10(np.nan_to_num(max_errors, nan=1).clip(1e-16, 1))


def _format_digit_range(digits: float) -> str:
    """Return a wide range, because the exact count differs a little between machines."""
    return "under 3" if digits < 3 else "3 to 10" if digits < 10 else "over 10"


@apply_course_style()
def lost_digits() -> Explorer:
    """Add a constant to x, and count the correct digits of four least-squares solvers.

    The exact curve keeps its shape, but the design matrix becomes ill-conditioned.

    Returns
    -------
    Explorer
        Its controls are ``shift``, ``degree`` and ``centred``.

    Examples
    --------
    >>> explorer = lost_digits()
    >>> explorer.controls["shift"].value = 2000
    >>> explorer.summary
    'Degree 3, x shifted by 2,000. Correct digits, out of 16: inverse under 3, ...'
    """
    unshifted_x, y = make_polynomial((20, 7, -0.8, 0.026), n=40, x_range=(0, 20))

    def shift_x(shift: int, centred: bool) -> Array:
        x = unshifted_x + shift
        return x - x.mean() if centred else x

    digit_tables = {  # a row for each shift, and a column for each method
        (degree, centred): np.array(
            [_count_correct_digits(shift_x(shift, centred), y, degree) for shift in SHIFTS]
        )
        for degree, centred in product((1, 2, 3), (False, True))
    }

    figure, (data_axes, digit_axes) = create_panels(2)
    data_axes.plot(unshifted_x, y, "o", color=BLUE, markersize=4)
    data_axes.set(title="The fitted curve", xlabel="x before the shift (years)", ylim=(10, 55))
    data_axes.set(ylabel="Water level (cm)", xlim=(-1, 21), xticks=range(0, 21, 5))
    inverse_curve = add_animated_line(data_axes, label="by the inverse")
    exact_curve = add_animated_line(data_axes, label="exact", **REFERENCE_STYLE)
    add_legend(data_axes)

    digit_axes.set(title="The correct digits", xlabel="Shift added to x (years)")
    digit_axes.set(xscale="log", xlim=(0.5, 2 * SHIFTS[-1]), ylabel="Correct digits")
    digit_axes.set(ylim=(-0.9, 16.9), yticks=range(0, 17, 4), xticks=[1, 1000, 10**6])
    format_ticks(digit_axes.xaxis)
    cursor = digit_axes.axvline(1, color=GREY, linewidth=1.2, animated=True)
    curves = [
        add_animated_line(digit_axes, format_string, color=color, markersize=8, label=name)
        for name, (color, format_string) in zip(METHODS, LINE_STYLES, strict=True)
    ]
    add_legend(digit_axes)

    def update(shift: int, degree: int, centred: bool) -> str:
        x, table, row = shift_x(shift, centred), digit_tables[degree, centred], SHIFTS.index(shift)
        X = np.vander(x, degree + 1, increasing=True)
        predictions = X @ _try_solve(_solve_by_inverse, X, y)
        inverse_curve.set_data(unshifted_x, predictions)
        exact_curve.set_data(unshifted_x, PolynomialRegression(degree).fit(x, y).predict(x))
        cursor.set_xdata([shift, shift])
        for curve, digits in zip(curves, table.T, strict=True):
            curve.set(data=(SHIFTS, digits), markevery=[row])

        counts = ", ".join(
            f"{name} {_format_digit_range(digits)}"
            for name, digits in zip(METHODS, table[row], strict=True)
        )
        centring = " and then centred" if centred else ""
        summary = (
            f"Degree {degree}, x shifted by {shift:,}{centring}. "
            f"Correct digits, out of 16: {counts}."
        )
        if np.isnan(predictions).any():
            return f"{summary} XᵀX is singular in floating point, so the inverse has no curve."
        return summary + describe_out_of_view({"the inverse's curve": inverse_curve})

    controls = {
        "shift": create_selection_slider("Shift", SHIFTS, 1),
        "degree": create_slider("Degree", 1, 3, 3),
        "centred": create_checkbox("Centre x before fitting"),
    }
    alt = (
        "Two panels: the curve found by the inverse beside the exact curve, and the correct "
        "digits of four methods against the shift that was added to x."
    )
    return Explorer(figure, controls, update, alt)
