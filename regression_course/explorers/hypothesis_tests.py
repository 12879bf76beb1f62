"""The power of the F test that three islands have the same mean body mass."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from regression_utils.fitting.input_validation import Array

from ..figures.formatting import format_number
from ..figures.style import BLACK, ORANGE, apply_course_style
from .controls import create_selection_slider, create_slider
from .explorer import Explorer, create_figure
from .panels import REFERENCE_STYLE, add_animated_line, add_animated_marker, add_legend

GROUP_COUNT, SIGMA_GRAMS = 3, 300
SIGNIFICANCE_LEVEL, TARGET_POWER = 0.05, 0.8
GROUP_SIZES = [5, 10, 15, 25, 35, 50, 75, 100, 150, 200]
F_TICKS, MAX_ROOT_F = [0, 3, 10, 25, 50, 100], 11


def compute_test_parameters(group_size: ArrayLike, effect: float) -> tuple[Array, Array, Array]:
    """Return the residual degrees of freedom, the critical value and the noncentrality.

    Each group has `group_size` rows, and one group's mean differs from the rest by `effect` grams.
    """
    size = np.asarray(group_size, dtype=float)
    residual_df = GROUP_COUNT * (size - 1)
    critical_value = stats.f.isf(SIGNIFICANCE_LEVEL, GROUP_COUNT - 1, residual_df)
    # The true means' sum of squares about their overall mean, in units of the error variance.
    noncentrality = size * (1 - 1 / GROUP_COUNT) * (effect / SIGMA_GRAMS) ** 2
    return residual_df, critical_value, noncentrality


def compute_power(group_size: ArrayLike, effect: float) -> Array:
    """Return the probability that the F statistic exceeds its critical value."""
    residual_df, critical_value, noncentrality = compute_test_parameters(group_size, effect)
    return 1 - stats.ncf.cdf(critical_value, GROUP_COUNT - 1, residual_df, noncentrality)


@apply_course_style()
def power() -> Explorer:
    """Explore how the power of an F test depends on the sample size and the effect size.

    The test is a one-way analysis of variance of three equal groups, at the 5% level. One group's
    mean differs from the other two, and the errors are normal with a standard deviation of 300 g.

    Returns
    -------
    Explorer
        Its controls are ``group_size`` (rows in each group) and ``effect`` (grams).

    Examples
    --------
    >>> explorer = power()
    >>> explorer.controls["effect"].value = 0
    >>> "5% of samples" in explorer.summary
    True
    """
    # The density of √F keeps a similar width and height for every effect, so it fits fixed axes.
    root_f_values = np.linspace(0.001, MAX_ROOT_F, 111)
    curve_sizes = np.arange(GROUP_SIZES[0], GROUP_SIZES[-1] + 1)

    figure, (density_axes, power_axes) = create_figure(2)
    density_axes.set(title="Power is the shaded area", ylabel="Density", ylim=(0, 0.95))
    density_axes.set(xlabel="F statistic (square-root scale)", xlim=(0, MAX_ROOT_F))
    density_axes.set_xticks(np.sqrt(F_TICKS), [format_number(tick) for tick in F_TICKS])
    (rejection_area,) = density_axes.fill([0], [0], color=ORANGE, alpha=0.4, lw=0, animated=True)
    effect_curve = add_animated_line(density_axes, label="this effect")
    null_curve = add_animated_line(density_axes, label="no effect", **REFERENCE_STYLE)
    critical_line = add_animated_line(density_axes, ":", color=BLACK, label="critical value")
    add_legend(density_axes)

    power_axes.set(title="Power at this effect size", xlabel="Penguins on each island")
    power_axes.set(ylabel="Power (%)", xlim=(0, GROUP_SIZES[-1] + 8), ylim=(0, 105))
    power_curve, marker = add_animated_line(power_axes), add_animated_marker(power_axes)
    marker.set_label("this sample size")
    power_axes.axhline(100 * TARGET_POWER, label=f"{TARGET_POWER:.0%} power", **REFERENCE_STYLE)
    add_legend(power_axes)

    def update(group_size: int, effect: int) -> str:
        residual_df, critical_value, noncentrality = compute_test_parameters(group_size, effect)
        threshold = np.sqrt(critical_value)
        x = np.sort(np.append(root_f_values, threshold))
        density = 2 * x * stats.ncf.pdf(x**2, GROUP_COUNT - 1, residual_df, noncentrality)
        null_curve.set_data(x, 2 * x * stats.f.pdf(x**2, GROUP_COUNT - 1, residual_df))
        effect_curve.set_data(x, density)
        critical_line.set_data([threshold, threshold], [0, 1])
        outline = np.column_stack([x, density])[x >= threshold]
        rejection_area.set_xy(np.vstack([outline, [(MAX_ROOT_F, 0), (threshold, 0)]]))

        powers = compute_power(curve_sizes, effect)
        current_power = powers[group_size - curve_sizes[0]]
        power_curve.set_data(curve_sizes[::3], 100 * powers[::3])
        marker.set_data([group_size], [100 * current_power])
        summary = _summarize_power(group_size, effect, current_power)
        if effect > 0:
            summary += _describe_required_size(curve_sizes[powers >= TARGET_POWER].tolist())
        return summary

    controls = {
        "group_size": create_selection_slider("Penguins on each island", GROUP_SIZES, 50),
        "effect": create_slider("Effect size (g)", 0, 300, 100, 25),
    }
    alt = (
        "Two panels: the density of the F statistic with and without the effect, shaded beyond "
        "the critical value; and power against the sample size, with a dashed line at 80%."
    )
    return Explorer(figure, controls, update, alt)


def _summarize_power(group_size: int, effect: int, probability: float) -> str:
    rounded = round(100 * probability)
    percentage = "over 99%" if rounded == 100 else f"{format_number(rounded)}%"
    opening = f"With {format_number(group_size)} penguins on each island and"
    if effect == 0:
        return (
            f"{opening} no effect, the test rejects in {percentage} of samples. "
            "Each such rejection is a type I error."
        )
    return (
        f"{opening} an effect of {format_number(effect)} g "
        f"({format_number(effect / SIGMA_GRAMS, digits=2)} σ), the power is {percentage}."
    )


def _describe_required_size(sufficient_sizes: list[int]) -> str:
    size = sufficient_sizes[0] if sufficient_sizes else f"more than {GROUP_SIZES[-1]}"
    return f" A power of {TARGET_POWER:.0%} takes {size} on each island."
