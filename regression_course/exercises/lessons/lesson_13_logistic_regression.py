"""Exercises of lesson 13."""

import numpy as np
from numpy.random import Generator

from ..registry import Mistake, register_exercise
from ..type_aliases import Arguments, Array


def sigmoid(z: Array) -> Array:
    """The probability for each value of the log-odds in z."""
    return 1 / (1 + np.exp(-z))


register_exercise(
    sigmoid,
    probe=lambda generator, n: (generator.uniform(0.2, 4, n) * (-1) ** np.arange(n),),
    example=(np.array([-1.0, 0.0, 2.0]),),
    edge_case=(
        (np.array([-1000.0, 1000.0]),),
        "It fails on log-odds of ±1,000, where a power of e overflows. "
        "The form 1 / (1 + np.exp(-z)) still gives 0 and 1 there.",
    ),
    hints=[
        "`np.exp(z)` raises e to the power of every entry of z at once.",
        "The power in the formula is minus z. Log-odds of 0 must give one half.",
        "Divide 1 by the whole of `1 + np.exp(-z)`, in brackets.",
    ],
    mistakes=[
        Mistake(
            "no_minus",
            lambda z: sigmoid(-z),
            "Yours falls as z rises: it is the probability that y is 0. The power is -z.",
        ),
        Mistake(
            "no_brackets",
            lambda z: 1 + np.exp(-z),
            "Python divided 1 by 1 before it added. Put brackets round the whole denominator.",
        ),
        Mistake(
            "minus_below",
            lambda z: 1 / (1 - np.exp(-z)),
            "Your values lie outside 0 to 1. The denominator adds its two terms.",
        ),
        Mistake(
            "odds",
            lambda z: np.exp(z),
            "These are the odds, which can exceed 1. The denominator needs its `1 +`.",
        ),
        Mistake(
            "decides",
            lambda z: sigmoid(z).round(),
            "You returned predicted classes, 0 or 1. Return the probabilities, unrounded.",
        ),
    ],
)


def log_loss(beta: Array, x: Array, y: Array) -> float:
    """The mean of minus the log of the probability given to each observed outcome."""
    p = sigmoid(beta[0] + beta[1] * x)
    return float(-np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)))


def _compute_likelihoods(beta: Array, x: Array, y: Array) -> Array:
    """Return the predicted probability of each row's observed label."""
    return sigmoid((2 * y - 1) * (beta[0] + beta[1] * x))


def _generate_loss_arguments(generator: Generator, n: int) -> Arguments:
    beta = np.array([generator.uniform(-2, -1), generator.uniform(0.3, 0.5)])
    x = generator.uniform(1, 9, n)
    return beta, x, generator.permutation(np.arange(n) % 3 > 0).astype(float)


register_exercise(
    log_loss,
    probe=_generate_loss_arguments,
    example=(np.array([-2.0, 1.0]), np.array([1.0, 2.0, 3.0]), np.array([0.0, 1.0, 0.0])),
    forbid=("log_loss", "loglike", "loglikeobs"),
    hints=[
        "Turn the log-odds `beta[0] + beta[1] * x` into probabilities p with your `sigmoid`.",
        "The observed outcome has probability p where y is 1, and 1 - p where y is 0.",
        "Take `np.log` of each of those, then the mean, then change the sign.",
    ],
    mistakes=[
        Mistake(
            "no_minus",
            lambda *arguments: -log_loss(*arguments),
            "The log of a probability is negative, and a loss is positive. Change the sign.",
        ),
        Mistake(
            "no_average",
            lambda beta, x, y: len(y) * log_loss(beta, x, y),
            "That is the total loss. Divide it by the number of rows.",
        ),
        Mistake(
            "halved",
            lambda *arguments: log_loss(*arguments) / 2,
            "The half belongs to the least-squares cost. The log loss is a plain mean.",
        ),
        Mistake(
            "yes_rows_only",
            lambda beta, x, y: -np.mean(y * np.log(_compute_likelihoods(beta, x, y))),
            "Rows where y is 0 add nothing to your loss, so p = 1 would minimize it. "
            "The loss for each of them is -log(1 - p).",
        ),
        Mistake(
            "swapped",
            lambda beta, x, y: log_loss(beta, x, 1 - y),
            "You used the opposite outcome. Use p where y is 1, and 1 - p where y is 0.",
        ),
        Mistake(
            "base_ten",
            lambda *arguments: log_loss(*arguments) / np.log(10),
            "You took logs to base 10. Use the natural log, `np.log`.",
        ),
        Mistake(
            "average_then_log",
            lambda *arguments: -np.log(_compute_likelihoods(*arguments).mean()),
            "You averaged first, which hides a very small probability. Take each log first.",
        ),
        Mistake(
            "each_row",
            lambda *arguments: -np.log(_compute_likelihoods(*arguments)),
            "These are the losses of single rows. Return their mean.",
        ),
    ],
)


def confusion_counts(y: Array, probabilities: Array, threshold: float) -> tuple[np.int64, ...]:
    """True negatives, false positives, false negatives and true positives, in that order."""
    predicted, actual = probabilities >= threshold, y == 1
    return (
        np.sum(~predicted & ~actual),
        np.sum(predicted & ~actual),
        np.sum(~predicted & actual),
        np.sum(predicted & actual),
    )


def _generate_confusion_arguments(generator: Generator, n: int) -> Arguments:
    """Unequal counts, with one positive at the threshold and another just below 0.5."""
    counts = [n // 6, n // 4, n // 3]
    cells = np.repeat(range(4), [*counts, n - sum(counts)])  # indices into (TN, FP, FN, TP)
    threshold = generator.uniform(0.2, 0.4)
    below, above = generator.uniform(0.02, 0.18, n), generator.uniform(0.55, 0.98, n)
    probabilities = np.where(cells % 2, above, below)
    probabilities[-2:] = threshold, 0.45
    order = generator.permutation(n)
    return (cells[order] >= 2).astype(float), probabilities[order], threshold


register_exercise(
    confusion_counts,
    probe=_generate_confusion_arguments,
    example=(np.array([0.0, 1.0, 1.0]), np.array([0.8, 0.3, 0.6]), 0.3),
    forbid=("confusion_matrix", "crosstab", "pred_table"),
    hints=[
        "Make two arrays of True and False: the predicted class, and the actual class, `y == 1`.",
        "`a & b` is True where both are, `~a` flips a, and `np.sum` counts the Trues.",
        "False positives are `np.sum(predicted & ~actual)`. The other three follow that pattern.",
    ],
    mistakes=[
        Mistake(
            "mistakes_swapped",
            lambda *arguments: np.array(confusion_counts(*arguments))[[0, 2, 1, 3]],
            "The middle two are swapped. A false positive is predicted 1, where y is 0.",
        ),
        Mistake(
            "true_positives_first",
            lambda *arguments: np.array(confusion_counts(*arguments))[[3, 1, 2, 0]],
            "The counts are right. Put the true negatives first, and the true positives last.",
        ),
        Mistake(
            "strictly_above",
            lambda y, p, threshold: confusion_counts(y, p, threshold + 1e-12),
            "A probability equal to the threshold counts as positive. Use `>=`.",
        ),
        Mistake(
            "always_half",
            lambda y, p, _: confusion_counts(y, p, 0.5),
            "You used a threshold of one half. Compare with the `threshold` that you are given.",
        ),
        Mistake(
            "yes_below",
            lambda *arguments: np.array(confusion_counts(*arguments))[[1, 0, 3, 2]],
            "You predicted 1 below the threshold. Predict 1 at the threshold or above it.",
        ),
        Mistake(
            "shares",
            lambda y, *rest: np.array(confusion_counts(y, *rest)) / len(y),
            "These are proportions of the rows. Count with `np.sum`, not `np.mean`.",
        ),
    ],
)
