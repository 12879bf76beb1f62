"""Well-conditioned columns that describe the same lines or curves as the raw ones.

Raw columns, such as the powers of calendar years, can be so collinear that rounding hides their
differences. The coefficients in a basis are called weights, and `beta = to_beta @ weights`.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from . import precision
from .input_validation import MAX_MAGNITUDE, Array
from .inputs import Predictors
from .precision import DyadicArray, Split, multiply_split, split_floats, subtract_split

BLOCK_SIZE = 60_000  # elements processed at a time: few enough to stay in the CPU cache


def get_sample_rows(row_count: int) -> slice:
    """Select enough rows to estimate a mean. The odd stride avoids most periodic patterns."""
    return slice(None, None, row_count // 1000 | 1)


@dataclass
class Basis:
    """A column of ones, then each predictor minus a value near its mean."""

    center: Array
    size: int  # the number of columns
    intercept: bool = True

    @staticmethod
    def from_predictors(X: Predictors, intercept: bool = True) -> Basis:
        sample = X.get_block(get_sample_rows(len(X)))
        center = np.add.reduce(sample, axis=1) * (intercept / sample.shape[1])
        return Basis(center, len(center) + intercept, intercept)

    @cached_property
    def to_beta(self) -> Array:
        matrix = np.eye(self.size)
        matrix[0, self.intercept :] -= self.center
        return matrix

    @property
    def exact_to_beta(self) -> DyadicArray:
        return DyadicArray.from_floats(self.to_beta)

    def fill_columns(self, X: Predictors, rows: slice, columns: Array) -> None:
        """Write the basis columns of `X[rows]`, apart from the ones, to the rows of `columns`."""
        if isinstance(X.columns, list):
            for j, column in enumerate(X.columns):
                np.subtract(column[rows], self.center[j], out=columns[self.intercept + j])
        else:
            np.subtract(X.columns[:, rows], self.center[:, None], out=columns[self.intercept :])

    def iterate_blocks(self, X: Predictors, extra: int = 0) -> Iterator[tuple[slice, Array]]:
        """Yield row ranges and their transposed columns, plus `extra` columns for the caller."""
        row_count, width = len(X), self.size + extra
        buffer = np.empty((width, min(row_count, max(BLOCK_SIZE // width, 2000))))
        buffer[0] = 1
        for start in range(0, row_count, buffer.shape[1]):
            rows, block = slice(start, start + buffer.shape[1]), buffer[:, : row_count - start]
            self.fill_columns(X, rows, block[: self.size])
            yield rows, block

    def predict(self, X: Predictors, weights: Array) -> Array:
        if type(self) is Basis and len(X) > BLOCK_SIZE and not isinstance(X.columns, list):
            slopes = weights[self.intercept :]
            if abs(self.center) @ abs(slopes) <= 1000 * abs(weights[0]):  # centering gains little
                return slopes @ X.columns + (weights[0] * self.intercept - self.center @ slopes)
        predictions = np.empty(len(X))
        for rows, columns in self.iterate_blocks(X):
            np.dot(weights, columns, out=predictions[rows])
        return predictions

    def split_columns(self, x: Array, norms: Array) -> Split:
        """Return the basis columns as split floats, given a bound on the norm of each."""
        columns, center = np.ones((self.size, x.shape[1])), np.zeros((self.size, 1))
        columns[self.intercept :], center[self.intercept :, 0] = x, self.center
        return subtract_split(columns, center, norms[:, None])

    def convert_accurately(self, weights: Array, step: Array) -> Array:
        """Return `to_beta @ (weights - step)`, rounded only once."""
        constant = math.sumprod(self.to_beta[0].tolist() * 2, weights.tolist() + (-step).tolist())
        return np.concatenate([[constant], (weights - step)[1:]])

    def compute_exact_products(self, x: Array, y: Array) -> DyadicArray:
        """Return the cross-products of the raw columns and y."""
        ones = np.ones((int(self.intercept), len(y)))
        return precision.compute_cross_products(np.concatenate([ones, x, y[None]]))


@dataclass
class ChebyshevBasis(Basis):
    """With x mapped to t in [-1, 1]: T0 = 1, T1 = t, and T(k) = 2t T(k-1) - T(k-2)."""

    scale: float = 0.0

    @staticmethod
    def from_degree(X: Predictors, degree: int) -> ChebyshevBasis:
        low, high = float(X.columns[0].min()), float(X.columns[0].max())
        varies = high - low > max(X.epsilon[0] * abs(low + high), 1 / MAX_MAGNITUDE)
        # Rounding both constants to a few bits keeps the integers in `exact_to_beta` short.
        center = split_floats((low + high) / 2, (high - low) * 2**10)[0]
        scale = split_floats(2 / (high - low), 2**12 / (high - low))[0] if varies else 0.0
        return ChebyshevBasis(np.array([center]), degree + 1, scale=float(scale))

    @cached_property
    def to_beta(self) -> Array:
        growth = abs(math.log10(self.scale or 1)) + math.log10(2 + abs(self.center[0] * self.scale))
        if growth * (self.size - 1) > 290:
            raise ValueError(
                f"At degree {self.size - 1}, the powers of x overflow or underflow float64. "
                "Lower the degree, or rescale x: (x - x.mean()) / x.std()."
            )
        return self.exact_to_beta.round_to_floats()

    @cached_property
    def exact_to_beta(self) -> DyadicArray:
        """Column k holds the coefficients of T(k) in powers of x."""
        center, center_unit = float(self.center[0]).as_integer_ratio()
        scale, scale_unit = self.scale.as_integer_ratio()
        slope, offset = 2 * scale * center_unit, 2 * scale * center
        bits = (center_unit * scale_unit).bit_length()  # t = (slope x - offset) / 2**bits
        table = [[0] * self.size, [1 << bits * (self.size - 1)] + [0] * (self.size - 1)]
        for k in range(1, self.size):
            shift = bits if k == 1 else bits - 1  # T1 has no factor of 2
            terms = zip([0, *table[-1]], table[-1], table[-2], strict=False)
            table.append([((slope * a - offset * b) >> shift) - c for a, b, c in terms])
        return DyadicArray(np.array(table[1:], object).T, -bits * (self.size - 1))

    def fill_columns(self, X: Predictors, rows: slice, columns: Array) -> None:
        if self.size > 1:
            t = np.subtract(X.columns[0][rows], self.center[0], out=columns[1])
            t *= self.scale
            twice_t = 2 * t
        for k in range(2, self.size):
            np.multiply(twice_t, columns[k - 1], out=columns[k])
            columns[k] -= columns[k - 2]

    def split_columns(self, x: Array, norms: Array) -> Split:
        norm, scale = float(norms[0]), self.scale or 1
        offset = subtract_split(x[0], float(self.center[0]), norm / scale)
        high, low = np.zeros((2, self.size + 1, x.shape[1]))
        high[0], (high[1], low[1]) = 1, multiply_split(offset, split_floats(scale, scale), norm)
        twice_t = 2 * high[1], 2 * low[1]
        for k in range(2, self.size):
            product = multiply_split((high[k - 1], low[k - 1]), twice_t, norm)
            high[k], low[k] = product[0] - high[k - 2], product[1] - low[k - 2]
        return high[:-1], low[:-1]

    def convert_accurately(self, weights: Array, step: Array) -> Array:
        exact = DyadicArray.from_floats(np.array([weights, step]))
        return (self.exact_to_beta @ (exact[0] - exact[1])).round_to_floats()

    def compute_exact_products(self, x: Array, y: Array) -> DyadicArray:
        return precision.compute_power_products(x[0], y, self.size - 1)
