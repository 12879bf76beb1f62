"""Synthetic data. The same seed gives the same data."""

import numpy as np
from numpy.polynomial.polynomial import polyval
from numpy.typing import ArrayLike

from ..fitting.input_validation import (
    MAX_SIZE,
    Array,
    convert_to_floats,
    validate_integer,
    validate_number,
)

type Data = tuple[Array, Array]
type Range = tuple[float, float]

CUBIC = (1, 1, -3, 1)  # 1 + x - 3x² + x³


def make_polynomial(
    beta: ArrayLike = CUBIC,
    n: int = 50,
    noise: float = 1.0,
    seed: int | None = 0,
    x_range: Range = (-3, 3),
) -> Data:
    """Generate evenly spaced x, and y from a polynomial plus normal noise.

    Parameters
    ----------
    beta, x_range : array_like
        The coefficients, constant first, and the first and last x.
    n, noise, seed
        The number of rows, the standard deviation of the noise, and the random seed.

    Returns
    -------
    x, y : ndarray

    Examples
    --------
    >>> make_polynomial([0, 0, 1], n=3, noise=0)
    (array([-3.,  0.,  3.]), array([9., 0., 9.]))
    """
    ends, _ = convert_to_floats(x_range, "x_range")
    if ends.shape != (2,):
        raise ValueError(
            f"x_range must be (first, last), not {x_range!r}. Set the row count with n."
        )
    x, generator = np.linspace(ends[0], ends[1], _validate_size(n)), np.random.default_rng(seed)
    return x, _add_noise(polyval(x, convert_to_floats(beta, "beta")[0]), noise, generator)


def make_linear(
    n: int = 50,
    noise: float = 1.0,
    seed: int | None = 0,
    intercept: float = 1.0,
    slope: float = 2.0,
    x_range: Range = (0, 10),
) -> Data:
    """Generate y = intercept + slope * x + noise.

    Parameters
    ----------
    n, noise, seed, intercept, slope, x_range
        As in `make_polynomial`, with `beta = (intercept, slope)`.

    Returns
    -------
    x, y : ndarray

    Examples
    --------
    >>> x, y = make_linear(n=100, slope=-1)
    """
    return make_polynomial((intercept, slope), n, noise, seed, x_range)


def make_cubic(
    n: int = 21, noise: float = 4.0, seed: int | None = 1, x_range: Range = (-3, 3)
) -> Data:
    """Generate y = x³ - 3x² + x + 1 + noise.

    Parameters
    ----------
    n, noise, seed, x_range
        As in `make_polynomial`.

    Returns
    -------
    x, y : ndarray

    Examples
    --------
    >>> x, y = make_cubic(seed=2)
    """
    return make_polynomial(CUBIC, n, noise, seed, x_range)


def make_sine(n: int = 30, noise: float = 0.3, seed: int | None = 0) -> Data:
    """Generate y = sin(2πx) + noise for x from 0 to 1, a curve that no polynomial matches exactly.

    Parameters
    ----------
    n, noise, seed
        As in `make_polynomial`.

    Returns
    -------
    x, y : ndarray

    Examples
    --------
    >>> x, y = make_sine(n=20, noise=0.1)
    """
    x = np.linspace(0, 1, _validate_size(n))
    return x, _add_noise(np.sin(2 * np.pi * x), noise, np.random.default_rng(seed))


def make_multiple(
    n: int = 100,
    noise: float = 1.0,
    seed: int | None = 0,
    beta: ArrayLike = (1, 2, -3),
    correlation: float = 0.0,
) -> Data:
    """Generate several standard normal predictors, and y from a plane plus noise.

    Parameters
    ----------
    n, noise, seed, beta, correlation
        As in `make_polynomial`, and the correlation of each pair of predictors, from 0 to below 1.

    Returns
    -------
    X, y : ndarray

    Examples
    --------
    >>> X, y = make_multiple(beta=[1, 2, 3, 4], correlation=0.9)
    """
    correlation = validate_number(correlation, "correlation", high=1)
    beta, generator = convert_to_floats(beta, "beta")[0], np.random.default_rng(seed)
    X = np.sqrt(1 - correlation) * generator.normal(size=(_validate_size(n), len(beta) - 1))
    X += np.sqrt(correlation) * generator.normal(size=(len(X), 1))
    return X, _add_noise(beta[0] + X @ beta[1:], noise, generator)


def make_yes_no(n: int = 200, noise: float = 2.0, seed: int | None = 0) -> Data:
    """Generate populations x from 2 to 20 (in 10,000s), and y = 1 where a restaurant survived.

    Parameters
    ----------
    n, noise, seed
        As in `make_polynomial`, with logistic noise: P(y = 1) = sigmoid((x - 10) / noise).

    Returns
    -------
    x, y : ndarray

    Examples
    --------
    >>> population, survived = make_yes_no()
    """
    generator = np.random.default_rng(seed)
    x = generator.uniform(2, 20, _validate_size(n))
    return x, (x + validate_number(noise, "noise") * generator.logistic(size=len(x)) > 10) * 1.0


def _validate_size(n: int) -> int:
    return validate_integer(n, "n", 1, MAX_SIZE)


def _add_noise(y: Array, noise: float, generator: np.random.Generator) -> Array:
    return y + validate_number(noise, "noise") * generator.normal(size=len(y))
