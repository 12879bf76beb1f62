"""The decision-threshold explorer."""

import numpy as np
from scipy.special import logit
lazy from statsmodels.discrete.discrete_model import Logit

from regression_utils.datasets.generators import make_yes_no

from ..figures.formatting import format_number
from ..figures.style import BLACK, BLUE, ORANGE, POPULATION, PURPLE, apply_course_style
from .controls import create_selection_slider
from .explorer import Explorer
from .layout import create_panels
from .panels import (
    add_animated_line,
    add_legend,
)

THRESHOLDS = [percent / 100 for percent in range(5, 100, 5)]
OUTCOMES = [
    "True negatives\n(closed)",
    "False positives\n(closed)",
    "False negatives\n(survived)",
    "True positives\n(survived)",
]


@apply_course_style()
def threshold() -> Explorer:
    """Vary a logistic fit's classification threshold, and test it on 200 new cities.

    Returns
    -------
    Explorer
        Its control is ``threshold``.

    Examples
    --------
    >>> threshold().summary
    'Threshold 0.5: predict survival from a population of ...'
    """
    x, y = make_yes_no()
    fit = Logit(y, np.vander(x, 2, increasing=True)).fit(disp=False)
    intercept, slope = fit.params
    test_x, test_y = make_yes_no(seed=1)
    probabilities = fit.predict(np.vander(test_x, 2, increasing=True))
    jittered_y = test_y + np.random.default_rng(0).uniform(-0.04, 0.04, len(test_y))  # jitter

    figure, (data_axes, count_axes) = create_panels(2)
    grid = np.linspace(1, 21, 100)
    data_axes.plot(grid, fit.predict(np.vander(grid, 2, increasing=True)), color=ORANGE)
    data_axes.set(xlim=(1, 21), ylim=(-0.1, 1.1), xticks=range(5, 21, 5), xlabel=POPULATION)
    data_axes.set_ylabel("Probability of surviving")
    data_axes.set_title("Predict 1 past the vertical line")
    correct_points = add_animated_line(
        data_axes, "o", color=BLUE, markersize=3, mew=0, label="correct"
    )
    wrong_points = add_animated_line(
        data_axes, "x", color=PURPLE, markersize=6, mew=1.6, label="misclassified"
    )
    boundary_line = add_animated_line(data_axes, ":", color=BLACK, linewidth=1.6)
    add_legend(data_axes)

    # Numeric positions, because a categorical axis holds an itertools.count and cannot be pickled.
    bars = count_axes.barh(range(4), 0, color=[BLUE, PURPLE, PURPLE, BLUE], animated=True)
    count_axes.set_yticks(range(4), OUTCOMES)
    count_axes.set(title="The four outcomes", xlabel="New cities", xlim=(0, 125), ylim=(3.6, -0.6))

    def update(threshold: float) -> str:
        predicted = probabilities >= threshold
        is_correct = predicted == test_y
        correct_points.set_data(test_x[is_correct], jittered_y[is_correct])
        wrong_points.set_data(test_x[~is_correct], jittered_y[~is_correct])
        boundary = (logit(threshold) - intercept) / slope
        boundary_line.set_data(
            [1, boundary, np.nan, boundary, boundary], [*[threshold] * 3, -0.1, 1.1]
        )
        counts = np.bincount(2 * test_y.astype(int) + predicted, minlength=4)  # ordered as OUTCOMES
        for bar, count in zip(bars, counts, strict=True):
            bar.set_width(count)
        true_negatives, false_positives, false_negatives, true_positives = counts
        return (
            f"Threshold {format_number(threshold)}: predict survival from a population of "
            f"{boundary:.1f} (in 10,000s). False positives: {false_positives}. "
            f"False negatives: {false_negatives}. "
            f"Sensitivity {true_positives / (true_positives + false_negatives):.0%}, "
            f"specificity {true_negatives / (true_negatives + false_positives):.0%}. "
            f"Correct for {is_correct.sum()} of {len(is_correct)} new cities."
        )

    alt = (
        "Two panels: new cities around the fitted probability curve, with the misclassified ones "
        "crossed, and bars that count the true and false positives and negatives."
    )
    return Explorer(
        figure, {"threshold": create_selection_slider("Threshold", THRESHOLDS, 0.5)}, update, alt
    )
