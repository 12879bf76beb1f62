"""Type aliases of the checker and the exercise definitions."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

# Not imported from regression_utils, which does not load on Pyodide.
type Array = NDArray[np.float64]
type IntegerArray = NDArray[np.int64]
type BooleanArray = NDArray[np.bool]

type Function = Callable[..., object]
type Arguments = tuple[object, ...]
# A return value in a form that JSON can carry out of the grader's sandbox.
type Numbers = float | list[Numbers]
# The labels along one axis of an array, or None if it has none.
type Labels = list[str] | None
