"""Subsample the rows of a large data set for plotting."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def select_plot_rows(row_count: int, max_rows: int, required: ArrayLike = ()) -> NDArray[np.intp]:
    """Return sorted row indices: a repeatable random sample of `max_rows`, plus `required`.

    Pass the indices of outliers as `required`, because a random sample would usually omit them.

    >>> select_plot_rows(3, max_rows=10).tolist()
    [0, 1, 2]
    >>> rows = select_plot_rows(1_000_000, max_rows=10, required=[7])
    >>> len(rows), 7 in rows
    (11, True)
    """
    if row_count <= max_rows:
        return np.arange(row_count)
    sample = np.random.default_rng(0).choice(row_count, max_rows, replace=False)
    return np.union1d(sample, np.asarray(required, dtype=np.intp))
