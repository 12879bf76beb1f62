"""The influence of one point on the least-squares line."""

import numpy as np

from regression_utils.datasets.generators import make_linear
from regression_utils.fitting.models import LinearRegression

from ..figures.style import BLUE, GREY, PURPLE, apply_course_style
from .controls import create_slider
from .explorer import DragTarget, Explorer
from .layout import create_panels
from .panels import (
    REFERENCE_STYLE,
    add_animated_line,
    add_animated_marker,
    add_legend,
)

MAX_POSITION = 30


@apply_course_style()
def influence() -> Explorer:
    """Move one point along, above and below the line of 20 others.

    Returns
    -------
    Explorer
        Its controls are ``position``, the point's x, and ``height``, its vertical distance from the
        line of the others. Dragging in the middle panel sets both.

    Examples
    --------
    >>> explorer = influence()
    >>> explorer.controls["height"].value = 0
    >>> explorer.summary
    "... It agrees with the other points, so the line does not move."
    """
    x, y = make_linear(n=20, noise=1.5, intercept=5, slope=1)
    reference_model, x_limits = LinearRegression().fit(x, y), np.array([-1.0, MAX_POSITION + 1])

    figure, (data_axes, height_axes, residual_axes) = create_panels(3)
    data_axes.plot(x, y, "o", color=BLUE, markersize=4.5)
    data_axes.plot(
        x_limits, reference_model.predict(x_limits), label="fit without ◆", **REFERENCE_STYLE
    )
    line = add_animated_line(data_axes, label="fit with ◆")
    point = add_animated_marker(data_axes, "D", color=PURPLE)
    data_axes.set(title="The line", xlabel="x", ylabel="y", xlim=x_limits, ylim=(-14, 54))
    add_legend(data_axes)

    # The same picture minus the dashed line, so that its coordinates are the two controls.
    height_axes.plot(x, y - reference_model.predict(x), "o", color=BLUE, markersize=4.5)
    height_axes.axhline(0, **REFERENCE_STYLE)
    line_heights = add_animated_line(height_axes)
    draggable_point = add_animated_marker(height_axes, "D", color=PURPLE)
    height_axes.set(title="Drag ◆ here", xlabel="x", ylabel="Height above dashed line")
    height_axes.set(xlim=x_limits, ylim=(-16, 16))

    residual_axes.axhline(0, color=GREY, linewidth=1)
    other_residuals = add_animated_line(residual_axes, "o", color=BLUE, markersize=4.5)
    point_residual = add_animated_marker(residual_axes, "D", color=PURPLE)
    residual_axes.set(title="The residuals of the fit with ◆", xlabel="x", ylabel="Residual")
    residual_axes.set(xlim=x_limits, ylim=(-16, 16))

    def update(position: int, height: int) -> str:
        all_x, all_y = (
            np.append(x, position),
            np.append(y, reference_model.predict([position]) + height),
        )
        model = LinearRegression().fit(all_x, all_y)
        fitted = model.predict(all_x)
        residuals, dx, n = all_y - fitted, all_x - all_x.mean(), len(all_x)
        leverage = 1 / n + dx[-1] ** 2 / (dx @ dx)
        shifts = fitted - reference_model.predict(all_x)
        cooks_distance = shifts @ shifts / (2 * residuals @ residuals / (n - 2))

        line.set_data(x_limits, model.predict(x_limits))
        point.set_data(all_x[-1:], all_y[-1:])
        line_heights.set_data(x_limits, model.predict(x_limits) - reference_model.predict(x_limits))
        draggable_point.set_data([position], [height])
        other_residuals.set_data(x, residuals[:-1])
        point_residual.set_data(all_x[-1:], residuals[-1:])
        return (
            f"At x = {position}, height {height}: the slope is {model.coef_[0]:.2f} with the point "
            f"and {reference_model.coef_[0]:.2f} without. Its residual is {residuals[-1]:z.1f}, "
            f"its leverage {leverage:.2f} and its Cook's distance {cooks_distance:.2f}. "
            + _describe_effect(height, is_at_mean=bool(np.isclose(dx[-1], 0)))
        )

    controls = {
        "position": create_slider("The point's x", 0, MAX_POSITION, 5),
        "height": create_slider("Its height above the dashed line", -15, 15, -12),
    }
    alt = (
        "Twenty points and a movable diamond, with the lines fitted with and without it. "
        "Two more panels show every point's height above the fit without it, "
        "and every point's residual from the fit with it."
    )
    drag = DragTarget(height_axes, x="position", y="height")
    return Explorer(figure, controls, update, alt, drag=drag)


def _describe_effect(height: int, is_at_mean: bool) -> str:
    if height == 0:
        return "It agrees with the other points, so the line does not move."
    if is_at_mean:
        return f"It {'lifts' if height > 0 else 'lowers'} the line without changing the slope."
    return "It tilts the line towards itself."
