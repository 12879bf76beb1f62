"""The first explorers: read a prediction off a line, and fit a line by hand."""

import numpy as np
from matplotlib.collections import PolyCollection

from regression_utils.fitting.cost import QuadraticCost
from regression_utils.fitting.input_validation import Array
from regression_utils.fitting.models import LinearRegression

from ..figures.formatting import format_number
from ..figures.style import BLACK, BLUE, ORANGE, POPULATION, PROFIT, apply_course_style
from .controls import create_selection_slider, create_slider
from .explorer import Explorer, create_figure
from .layout import create_panels
from .panels import (
    REFERENCE_STYLE,
    add_animated_line,
    add_animated_marker,
    add_legend,
)
from .points import load_restaurant_arrays
from .visibility import describe_out_of_view

UNIT = 10_000  # of people, and of dollars
FIVE_CITIES = [1, 44, 68, 67, 26]  # indices of rows whose squares do not overlap much


@apply_course_style()
def city_profit() -> Explorer:
    """Vary the population of a city, and read its predicted profit off the line.

    Returns
    -------
    Explorer
        Its control is ``people``.

    Examples
    --------
    >>> city_profit().summary
    'For 100,000 people (10 on the axis) the line predicts 8.03: ...'
    """
    x, y = load_restaurant_arrays()
    intercept, slope = LinearRegression().fit(x, y).beta_
    x_limits, left, bottom = np.array([x.min(), x.max()]), 3, -6

    figure, axes = create_figure()
    axes.plot(x, y, "o", color=BLUE, markersize=3.5, label="a city")
    rings = add_animated_line(
        axes, "o", color=BLUE, fillstyle="none", ms=8, label="of similar size"
    )
    axes.plot(x_limits, intercept + slope * x_limits, color=ORANGE)
    guide = add_animated_line(axes, ":", color=BLACK, linewidth=1.5)
    marker = add_animated_marker(axes, "D", label="the prediction")
    axes.set(xlim=(left, 23), ylim=(bottom, 27), xlabel=POPULATION, ylabel=PROFIT)
    axes.set(title="From a city's size to a prediction", xticks=[5, 10, 15, 20])
    add_legend(axes)

    def update(people: int) -> str:
        population = people / UNIT
        profit, is_similar = intercept + slope * population, np.abs(x - population) <= 1
        guide.set_data([population, population, left], [bottom, profit, profit])
        marker.set_data([population], [profit])
        rings.set_data(x[is_similar], y[is_similar])
        return (
            f"For {people:,} people ({format_number(population)} on the axis) the line predicts "
            f"{profit:.2f}: a profit of about ${round(profit * UNIT, -2):,.0f} a year. "
            f"Cities within {UNIT:,} people of that size: {is_similar.sum()} of {len(x)}."
        )

    controls = {
        "people": create_selection_slider(
            "People in the city", range(50_000, 220_001, 5_000), 100_000
        )
    }
    alt = (
        "Profit against population for 97 cities, with a rising line. A dotted guide runs up "
        "from the chosen population to the line, and across to the predicted profit."
    )
    return Explorer(figure, controls, update, alt)


@apply_course_style()
def line_squares() -> Explorer:
    """Vary a line's slope and intercept, with five cities' residuals drawn as squares.

    Returns
    -------
    Explorer
        Its controls are ``slope`` and ``intercept``.

    Examples
    --------
    >>> explorer = line_squares()
    >>> explorer.controls["slope"].value, explorer.controls["intercept"].value = 1.25, -4.5
    >>> explorer.summary
    '... You are within 1% of the minimum cost for these cities, 3.40.'
    """
    x, y = (column[FIVE_CITIES] for column in load_restaurant_arrays())
    cost = QuadraticCost.from_data(x, y)
    minimum_cost = float(cost.evaluate(cost.minimizer))
    x_limits, slopes = np.array([0, 20]), np.linspace(0.45, 1.65, 61)

    figure, (data_axes, cost_axes) = create_panels(2)
    figure.set_figheight(4.9)  # taller, because squares need the same scale on both axes
    squares = PolyCollection([], facecolor=(ORANGE, 0.25), edgecolor=ORANGE, animated=True)
    data_axes.add_collection(squares)
    line = add_animated_line(data_axes)
    data_axes.plot(x, y, "o", color=BLUE, markersize=8, animated=True)  # on top of the squares
    data_axes.set(xlim=(-3, 31), ylim=(-6, 32), aspect="equal", xlabel=POPULATION, ylabel=PROFIT)
    data_axes.set_title("A square on each residual")

    curve = add_animated_line(cost_axes, label="at your intercept")
    marker = add_animated_marker(cost_axes, "D", label="your line")
    cost_axes.axhline(minimum_cost, label="minimum", **REFERENCE_STYLE)
    cost_axes.set(xlim=slopes[[0, -1]], ylim=(0, 75), xlabel=r"Slope $\beta_1$", ylabel="Cost J")
    cost_axes.set_title("Smaller RSS, lower cost")
    add_legend(cost_axes)

    lines = {"the cost curve": curve}

    def update(slope: float, intercept: float) -> str:
        predictions = intercept + slope * x
        line_cost = float(cost.evaluate(np.array([intercept, slope])))
        squares.set_verts(list(map(_compute_square, x, y, predictions, strict=True)))
        line.set_data(x_limits, intercept + slope * x_limits)
        curve.set_data(slopes, cost.evaluate_grid(np.array([intercept]), slopes)[:, 0])
        marker.set_data([slope], [line_cost])
        verdict = "You are within 1% of" if line_cost < 1.01 * minimum_cost else "That is above"
        return (
            f"Intercept {intercept:.1f}, slope {slope:.2f}: the residual sum of squares (RSS), the "
            f"total area of the {len(x)} squares, is {2 * len(x) * line_cost:.1f}. "
            f"Divided by 2n = {2 * len(x)}, that is a cost of {line_cost:.2f}. "
            f"{verdict} the minimum cost for these cities, {minimum_cost:.2f}."
            + describe_out_of_view(lines)
        )

    controls = {
        "slope": create_slider("Slope", 0.5, 1.6, 0.8, step=0.05),
        "intercept": create_slider("Intercept", -7, 2, 0, step=0.5),
    }
    alt = (
        "Two panels. First, five cities and a line, with a square drawn on each city's residual. "
        "Second, the cost against the slope: a parabola with the chosen line marked."
    )
    return Explorer(figure, controls, update, alt)


def _compute_square(x: float, y: float, prediction: float) -> Array:
    """Return the corners of a residual's square, on the side that a rising line does not cross."""
    opposite_x = x + (prediction - y)
    return np.array([(x, y), (x, prediction), (opposite_x, prediction), (opposite_x, y)])
