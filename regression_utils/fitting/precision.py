"""Arithmetic beyond float64: split floats, which are fast, and dyadic numbers, which are exact."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .input_validation import Array

type Split = tuple[Array, Array]  # high and low parts, whose sum is the value


def split_floats(values: Any, norm: Array | float) -> Split:
    """Round `values` to about `norm / 2**24`, so that products and their sums are exact."""
    shift = norm * 2.0**29
    high = values + shift
    high -= shift
    return high, values - high


def subtract_split(left: Array, right: Array | float, norm: Array | float) -> Split:
    """Subtract elementwise, given a bound on the norm of the difference."""
    (high, low), (right_high, right_low) = split_floats(left, norm), split_floats(right, norm)
    high -= right_high
    low -= right_low
    return high, low


def multiply_split(left: Split, right: Split, norm: float) -> Split:
    """Multiply elementwise. Only the small terms are rounded."""
    high, low = split_floats(left[0] * right[0], norm)
    return high, low + left[0] * right[1] + left[1] * (right[0] + right[1])


@dataclass
class DyadicArray:
    """The exact values `integers * 2**exponent`. Every float is such a dyadic number."""

    integers: np.ndarray  # of Python ints, which have no size limit
    exponent: int

    @staticmethod
    def from_floats(floats: Array) -> DyadicArray:
        mantissas, exponents = np.frexp(floats)
        integers, lowest = np.ldexp(mantissas, 53).astype(np.int64), int(exponents.min())
        return DyadicArray(integers.astype(object) << (exponents - lowest), lowest - 53)

    def round_to_floats(self) -> Array:
        numerators = self.integers << max(self.exponent, 0)
        return (numerators / (1 << max(-self.exponent, 0))).astype(float)

    def __getitem__(self, index: int | tuple[int | slice, slice]) -> DyadicArray:
        return DyadicArray(self.integers[index], self.exponent)

    def __sub__(self, other: DyadicArray) -> DyadicArray:
        if (shift := self.exponent - other.exponent) > 0:
            return DyadicArray((self.integers << shift) - other.integers, other.exponent)
        return DyadicArray(self.integers - (other.integers << -shift), self.exponent)

    def __matmul__(self, other: DyadicArray) -> DyadicArray:
        return DyadicArray(self.integers @ other.integers, self.exponent + other.exponent)


def compute_cross_products(columns: Array) -> DyadicArray:
    """Return `columns @ columns.T` exactly, from slices whose float64 products are exact."""
    column_count, row_count = columns.shape
    bits = (53 - row_count.bit_length()) // 2
    _, exponents = np.frexp(np.abs(columns).max(axis=1))
    remainder, slices = np.ldexp(columns, -exponents[:, None]), list[Array]()
    while not slices or remainder.any():
        remainder *= 2.0**bits
        slices.append(np.rint(remainder))
        remainder -= slices[-1]
    depth, stacked = len(slices), np.concatenate(slices)
    products = (stacked @ stacked.T).astype(np.int64).reshape(depth, column_count, depth, -1)
    # Long multiplication: slice i times slice j contributes to digit i + j.
    digits = np.zeros((2 * depth - 1, column_count, column_count), dtype=np.int64)
    for i in range(depth):
        digits[i : i + depth] += products[i].swapaxes(0, 1)
    radices = np.array([1 << bits * k for k in reversed(range(len(digits)))], dtype=object)
    exponents = np.add.outer(exponents, exponents) - 2 * depth * bits
    lowest = int(exponents.min())
    return DyadicArray((digits.T.astype(object) @ radices) << (exponents - lowest), lowest)


def compute_power_products(x: Array, y: Array, degree: int) -> DyadicArray:
    """Return the exact cross-products of the columns 1, x, ..., x**degree and y."""
    points = DyadicArray.from_floats(np.array([x, y]))
    shift = max(-points.exponent, 0)
    x, y = points.integers << (points.exponent + shift)  # integers, scaled by 2**shift
    powers = np.vander(x, 2 * degree + 1, increasing=True).T
    sums, with_y = powers.sum(axis=1), powers[: degree + 1] @ y
    rows = [[*sums[k : k + degree + 1], with_y[k]] for k in range(degree + 1)]
    orders = np.array([*range(degree + 1), 1])  # how many scaled factors each column has
    highest = 2 * int(orders.max())
    shifts = shift * (highest - np.add.outer(orders, orders))
    return DyadicArray(np.array([*rows, [*with_y, y @ y]], object) << shifts, -shift * highest)
