"""Encode the response, and choose its family."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd
lazy from scipy.stats import nbinom

from regression_utils.fitting.input_validation import Array, convert_to_floats

from .columns import has_dates, has_numbers, is_measurement_name, split_words
from .formatting import format_value
from .predictors import list_levels
from .regression import Family, Regression

MIN_BINARY_ROWS = 20  # With fewer, two distinct numbers other than 0 and 1 may be chance.
MAX_DISPERSION = 10
MAX_COUNT = 1e7


@dataclass
class Response:
    """The response as floats. `event` is the level that is coded 1, if there are two levels."""

    name: Hashable
    values: Array
    code: str  # an expression that computes `values` from `rows`
    is_logged: bool = False
    event: str | None = None

    @property
    def label(self) -> str:
        if self.event is not None:
            return f"{self.name} = {self.event}"
        return f"log({self.name})" if self.is_logged else str(self.name)


def encode_response(column: pd.Series, family: Family | None, is_logged: bool) -> Response:
    name, level_count = column.name, column.nunique()
    code = f"rows[{name!r}].astype(float)"
    if level_count < 2:
        raise ValueError(f"Column {name!r} is constant in the rows used. Choose a y that varies.")
    if family == "binomial" and level_count > 2:
        raise ValueError(
            f'family="binomial" requires a y with 2 values, and {name!r} has {level_count:,}.'
        )
    if is_logged and family not in (None, "gaussian"):
        raise ValueError(
            f'family="{family}" cannot fit the logarithm of y. Remove {name!r} from log.'
        )
    is_boolean = pd.api.types.infer_dtype(column) == "boolean"
    if not has_numbers(column) and not (is_boolean and family in ("gaussian", "poisson")):
        if level_count > 2 or has_dates(column) or family not in (None, "binomial"):
            raise ValueError(
                f"Column {name!r} must hold numbers to be y, or two values for a logistic fit, "
                f"but it holds {level_count:,} values such as {str(column.iloc[0])[:40]!r}."
            )
        event = _choose_event(column)
        values = (column.astype(str) == event).to_numpy(float)
        code = f"(rows[{name!r}].astype(str) == {event!r}).astype(float)"
        return Response(name, values, code, event=event)

    values, _ = convert_to_floats(column, f"Column {name!r}")
    if is_logged:
        return Response(name, np.log(values), f"np.log({code})", is_logged=True)
    if family == "poisson" and not _has_whole_numbers(values):
        raise ValueError(
            f'family="poisson" requires whole numbers from 0 up, and {name!r} has others.'
        )
    largest = float(values.max())
    is_binary = level_count == 2 and (len(values) >= MIN_BINARY_ROWS or set(values) == {0, 1})
    if family == "binomial" or (family is None and is_binary):
        code = f"({code} == {largest!r}).astype(float)"
        return Response(name, (values == largest).astype(float), code, event=format_value(largest))
    return Response(name, values, code)


def _choose_event(column: pd.Series) -> str:
    """Return the second level, unless it negates the first, as "not sold" and "unpaid" do."""
    first, second = list_levels(column)
    is_ordered = isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered
    negations = {"no", "not", "non", "nein", "false", "n"}
    is_negation = split_words(second) & negations or second.lower() == f"un{first.lower()}"
    return first if is_negation and not is_ordered else second


def _has_whole_numbers(values: Array) -> bool:
    return bool(values.min() >= 0 and (values == values.round()).all())


def could_be_count(response: Response) -> bool:
    """Return whether the values and the name allow a count, before any fit."""
    y = response.values
    if response.is_logged or not _has_whole_numbers(y):
        return False
    # A count thins out towards its maximum, but a bounded score accumulates there.
    is_bounded = int(np.sum(y == y.max())) > max(4, int(np.sum(y == y.max() - 1)))
    return (
        len(y) >= 10
        and float(y.max()) < MAX_COUNT
        and not is_bounded
        and not is_measurement_name(response.name)
    )


def is_count_model_better(count: Regression, linear: Regression) -> bool:
    """Compare the negative binomial and normal likelihoods of the two fits.

    Any skewed amount favours the first. So y must also come near 0, or vary much as a count does.
    """
    y, mean = count.y, count.fitted_values
    if not linear.is_testable or (y.min() > 3 and not 0.5 < count.dispersion < MAX_DISPERSION):
        return False
    size = 1 / max(count.estimate_overdispersion(), 1e-9)
    count_likelihood = nbinom.logpmf(y, size, size / (size + mean)).sum()
    normal_likelihood = -len(y) / 2 * (np.log(2 * np.pi * linear.dispersion) + 1)
    return bool(count_likelihood - normal_likelihood > (0 if y.min() == 0 else 4))
