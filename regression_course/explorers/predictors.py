"""The confounder explorer: synthetic fields, where soil drives both fertiliser and harvest."""

import numpy as np

from regression_utils.fitting.input_validation import Array
from regression_utils.fitting.models import LinearRegression

from ..figures.style import BLACK, BLUE, GREEN, apply_course_style
from .controls import create_slider, list_positions
from .explorer import Explorer
from .layout import create_panels
from .panels import (
    REFERENCE_STYLE,
    RING_STYLE,
    add_animated_line,
    add_legend,
    join_curves,
)

FIELD_COUNT, TRUE_SLOPE = 90, 0.2


def generate_fields(correlation: float, soil_effect: float) -> tuple[Array, Array, Array]:
    """Return `fertiliser, soil, harvest`. The first two have exactly this `correlation`."""
    generator = np.random.default_rng(1)
    soil, noise = generator.uniform(2, 8, (2, FIELD_COUNT))
    noise -= np.polyval(np.polyfit(soil, noise, 1), soil)  # make it orthogonal to soil
    soil_z, noise_z = (soil - soil.mean()) / soil.std(), noise / noise.std()
    fertiliser = 8 + 2 * (correlation * soil_z + np.sqrt(1 - correlation**2) * noise_z)
    harvest = 5 + TRUE_SLOPE * fertiliser + soil_effect * (soil - 5)
    return fertiliser, soil, harvest + generator.normal(0, 0.3, FIELD_COUNT)


@apply_course_style()
def confounder() -> Explorer:
    """Vary the correlation of soil and fertiliser, and see the bias from omitting soil.

    Returns
    -------
    Explorer
        Its controls are ``correlation`` and ``soil_effect``.

    Examples
    --------
    >>> confounder().summary
    "Correlation -0.80: ... The sign has flipped."
    """
    controls = {
        "correlation": create_slider("Correlation of soil and fertiliser", -0.9, 0.9, -0.8, 0.05),
        "soil_effect": create_slider("Effect of soil (tonnes a point)", 0, 0.8, 0.8, 0.1),
    }
    correlations, effects = map(list_positions, controls.values())
    # Fit the two extreme effects. Least squares is linear in y, so the rest lie in between.
    min_effect_fits, max_effect_fits = (
        np.array([_fit_both_models(*generate_fields(each, effect)) for each in correlations])
        for effect in (effects[0], effects[-1])
    )

    figure, (field_axes, slope_axes) = create_panels(2)
    field_axes.set(title="The fields, and two fits", xlim=(2, 14), ylim=(2.5, 11))
    field_axes.set(xlabel="Fertiliser (bags a hectare)", ylabel="Harvest (tonnes a hectare)")
    good_soil_points = add_animated_line(field_axes, "^", color=BLUE, ms=4.5, label="soil above 5")
    poor_soil_points = add_animated_line(
        field_axes, "o", color=BLUE, ms=4.5, mfc="none", label="soil below 5"
    )
    simple_line = add_animated_line(field_axes, linewidth=3)
    adjusted_lines = add_animated_line(field_axes, "-.", color=GREEN)
    add_legend(field_axes)

    slope_axes.set(title="The fertiliser's slope", xlim=(-1, 1), ylim=(-0.55, 1))
    slope_axes.set(xlabel="Correlation of soil and fertiliser", ylabel="Slope (tonnes a bag)")
    slope_axes.axhline(0, color=BLACK, linewidth=0.6)
    simple_curve = add_animated_line(slope_axes, label="unadjusted")
    adjusted_curve = add_animated_line(slope_axes, "-.", color=GREEN, label="adjusted for soil")
    slope_axes.axhline(TRUE_SLOPE, label="true slope", **REFERENCE_STYLE)
    marker = add_animated_line(slope_axes, "o:", **RING_STYLE)
    add_legend(slope_axes)

    def update(correlation: float, soil_effect: float) -> str:
        row = int(np.abs(np.subtract(correlations, correlation)).argmin())
        fits = min_effect_fits + soil_effect / effects[-1] * (max_effect_fits - min_effect_fits)
        simple_intercept, simple_slope, intercept, adjusted_slope, soil_slope = fits[row]
        fertiliser, soil, harvest = generate_fields(correlations[row], soil_effect)
        good_soil_points.set_data(fertiliser[soil > 5], harvest[soil > 5])
        poor_soil_points.set_data(fertiliser[soil <= 5], harvest[soil <= 5])
        x_limits = np.array([3.0, 13.0])
        simple_line.set_data(x_limits, simple_intercept + simple_slope * x_limits)
        lines = [intercept + adjusted_slope * x_limits + soil_slope * score for score in (3.5, 6.5)]
        adjusted_lines.set_data(*join_curves(x_limits, lines))
        simple_curve.set_data(correlations, fits[:, 1])
        adjusted_curve.set_data(correlations, fits[:, 3])
        marker.set_data([correlation, correlation], [simple_slope, adjusted_slope])
        return (
            f"Correlation {correlations[row]:z.2f}: the fertiliser's slope is "
            f"{simple_slope:z.2f} tonnes a bag unadjusted, and {adjusted_slope:.2f} "
            f"adjusted for soil. The true slope is {TRUE_SLOPE:.2f}. "
            f"{_describe_bias(correlations[row], soil_effect, simple_slope)}"
        )

    alt = (
        "Two panels: harvest against fertiliser with one unadjusted line and two that are "
        "adjusted for soil; and both slopes against the correlation of soil and fertiliser."
    )
    return Explorer(figure, controls, update, alt)


def _fit_both_models(fertiliser: Array, soil: Array, harvest: Array) -> Array:
    """Return the two coefficients of the simple regression, then the three of the multiple one."""
    line = LinearRegression().fit(fertiliser, harvest)
    plane = LinearRegression().fit(np.column_stack([fertiliser, soil]), harvest)
    return np.append(line.beta_, plane.beta_)


def _describe_bias(correlation: float, soil_effect: float, simple_slope: float) -> str:
    if soil_effect == 0:
        return "Soil does not affect the harvest, so it is not a confounder."
    if correlation == 0:
        return "Fertiliser is uncorrelated with soil, so the two slopes agree."
    if correlation > 0:
        return "Good soil gets more fertiliser, so the omitted-variable bias is positive."
    explanation = "Poor soil gets more fertiliser, so the omitted-variable bias is negative."
    return f"{explanation} The sign has flipped." if simple_slope < -0.005 else explanation
