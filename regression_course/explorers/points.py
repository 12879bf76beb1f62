"""The data points of an explorer: the restaurants, or a user's own."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from regression_utils.datasets.bundled import load_restaurants
from regression_utils.fitting.input_validation import Array
from regression_utils.fitting.inputs import read_points

from ..figures.sampling import select_plot_rows
from ..figures.style import POPULATION, PROFIT
from .panels import format_ticks, limit_x_ticks, shorten_label

MAX_PLOTTED_POINTS = 300  # they may be redrawn in every frame


def load_restaurant_arrays() -> tuple[Array, Array]:
    """Return the population and the profit of each city."""
    cities = load_restaurants()
    return cities["population"].to_numpy(), cities["profit"].to_numpy()


@dataclass
class Points:
    """Validated copies of x and y, their axis labels, and the indices of the rows to plot."""

    x: Array
    y: Array
    x_label: str
    y_label: str
    plotted_rows: NDArray[np.intp]

    @classmethod
    def from_data(cls, x: ArrayLike | None, y: ArrayLike | None) -> Self:
        if x is None or y is None:
            raise ValueError(f"{'x' if x is None else 'y'} is None. Give both x and y, or neither.")
        X, y_values = read_points(x, y)
        x_values = X.columns[0]
        if np.array_equal([x_values, y_values], load_restaurant_arrays()):
            x_label, y_label = POPULATION, PROFIT  # the only data whose units are known
        else:
            names = X.labels[0], getattr(y, "name", None) or "y"
            # An unescaped dollar sign would start mathtext.
            x_label, y_label = (shorten_label(name).replace("$", r"\$") for name in names)
        extremes = [x_values.argmin(), x_values.argmax(), y_values.argmin(), y_values.argmax()]
        rows = select_plot_rows(len(y_values), MAX_PLOTTED_POINTS, required=extremes)
        return cls(x_values.copy(), y_values.copy(), x_label, y_label, rows)

    def label_axes(self, axes: Axes) -> None:
        """Set the axis labels and tick labels of `axes`, whose limits are already set."""
        axes.set(xlabel=self.x_label, ylabel=self.y_label)
        format_ticks(axes.xaxis, axes.yaxis)
        limit_x_ticks(axes)

    def describe_sampling(self) -> str:
        """Return a sentence to append to the summary, or "" if every point is plotted."""
        if len(self.plotted_rows) == len(self.x):
            return ""
        return f" All {len(self.x):,} points are fitted; {len(self.plotted_rows)} are drawn."
