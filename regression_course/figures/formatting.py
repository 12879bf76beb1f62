"""Format numbers for summaries, slider labels and tick labels, without e-notation."""

import math
from collections.abc import Sequence
from decimal import Decimal
from numbers import Integral

from matplotlib.ticker import Formatter

# Outside this range of decimal exponents, the zeros of positional notation are too many to count.
POSITIONAL_EXPONENTS = range(-6, 12)
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def format_number(value: float, digits: int = 4, grouping: bool = True) -> str:
    """Round `value` to `digits` significant digits. An integer is never rounded.

    `grouping` separates thousands with commas.

    >>> [format_number(value) for value in (3e-05, 16283.7, 16283, -0.0)]
    ['0.00003', '16,280', '16,283', '0']
    >>> [format_number(value) for value in (1e-10, -2.5e40)]
    ['10⁻¹⁰', '-2.5 × 10⁴⁰']
    """
    separator = "," if grouping else ""
    if isinstance(value, Integral):
        return f"{value:{separator}d}"
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else "-∞"
    rounded = Decimal(f"{value:z.{digits}g}")
    exponent = rounded.adjusted()
    if exponent in POSITIONAL_EXPONENTS:
        return f"{rounded:{separator}f}"
    mantissa = rounded.scaleb(-exponent).normalize()
    power = "10" + str(exponent).translate(SUPERSCRIPTS)
    return power if mantissa == 1 else f"{mantissa} × {power}"


def format_values(values: Sequence[float], digits: int = 4) -> list[str]:
    """Format values on one scale, with more than `digits` digits if needed to tell them apart.

    Values that could all be calendar years get no thousands separator.

    >>> format_values([1951.0, 2010.0]), format_values([0.0, 2010.0])
    (['1951', '2010'], ['0', '2,010'])
    >>> format_values([1000000.5, 1000001.0])
    ['1,000,000.5', '1,000,001']
    """
    if len(values) == 0:
        return []
    low, high = min(values), max(values)
    if high > low:  # leading digits that all the values share do not count
        digits += max(0, int(math.log10(max(-low, high) / (high - low))))
    could_be_years = low >= 1000 and high < 3000
    return [format_number(value, min(digits, 15), not could_be_years) for value in values]


class TickFormatter(Formatter):
    """Label ticks with `format_values`, in place of matplotlib's offsets and e-notation."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.fix_minus(format_number(x))

    def format_ticks(self, values: list[float]) -> list[str]:
        return [self.fix_minus(label) for label in format_values(values)]
