"""Exercises of lesson 06."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from ..probes import generate_points
from ..registry import Mistake, register_exercise
from ..type_aliases import Arguments, Array, BooleanArray, Function, IntegerArray

type SplitArrays = tuple[Array, Array, Array, Array]
# Maps the mask of the held-out fold to the mask of the rows to use.
type MaskFunction = Callable[[BooleanArray], BooleanArray]


def split(x: Array, y: Array, order: IntegerArray, share: float) -> SplitArrays:
    """The training x and y, then the held-out x and y."""
    held_out_count = round(share * len(x))
    held_out_rows, training_rows = order[:held_out_count], order[held_out_count:]
    return x[training_rows], y[training_rows], x[held_out_rows], y[held_out_rows]


def _generate_split_arguments(generator: Generator, n: int) -> Arguments:
    """`share * n` is slightly below an integer, so that `int` and `round` differ."""
    share = (n // 3 - generator.uniform(0.1, 0.3)) / n
    return *generate_points(generator, n), generator.permutation(n), share


def _make_split(
    select_rows: Callable[[IntegerArray, int], tuple[IntegerArray, IntegerArray]],
) -> Function:
    """Return a `split` whose training and held-out rows are `select_rows(order, count)`."""

    def implementation(x: Array, y: Array, order: IntegerArray, share: float) -> SplitArrays:
        training_rows, held_out_rows = select_rows(order, round(share * len(x)))
        return x[training_rows], y[training_rows], x[held_out_rows], y[held_out_rows]

    return implementation


register_exercise(
    split,
    probe=_generate_split_arguments,
    example=(np.array([1.0, 2.0, 3.0]), np.array([10.0, 20.0, 30.0]), np.array([2, 0, 1]), 0.3),
    forbid=("train_test_split",),
    hints=[
        "First compute how many rows to hold out: `round(share * len(x))`.",
        "Slice `order` in two at that count. Its first part lists the held-out rows.",
        "`x[rows]` selects those rows of x. Index y with the same row numbers.",
    ],
    mistakes=[
        Mistake(
            "not_shuffled",
            lambda x, y, order, share: split(x, y, np.arange(len(x)), share),
            "The rows were not shuffled. In a sorted table that holds out one end of the "
            "range. Slice `order`, and index with its two parts.",
        ),
        Mistake(
            "pairs_broken",
            lambda x, y, order, share: split(x[order], y, np.arange(len(x)), share),
            "x was shuffled and y was not, so each x has another row's y. "
            "Index both with the same row numbers.",
        ),
        Mistake(
            "trains_on_everything",
            _make_split(lambda order, count: (order, order[:count])),
            "The held-out rows are in the training set too, which is data leakage.",
        ),
        Mistake(
            "overlap",
            _make_split(lambda order, count: (order[:-count], order[:count])),
            "Both sets start at the front of `order`, so they share rows. "
            "The training rows start where the held-out rows stop.",
        ),
        Mistake(
            "row_lost",
            _make_split(lambda order, count: (order[count + 1 :], order[:count])),
            "One row is in neither set. A slice stops before its end, so no `+ 1` is needed.",
        ),
        Mistake(
            "sets_swapped",
            _make_split(lambda order, count: (order[:count], order[count:])),
            "The small part came first. `share` is the part to hold out, and it is returned last.",
        ),
        Mistake(
            "holds_out_the_end",
            _make_split(lambda order, count: (order[:-count], order[-count:])),
            "That is a valid split, but not the one asked for: hold out the first rows of `order`.",
        ),
        Mistake(
            "rounded_down",
            _make_split(lambda order, count: (order[count - 1 :], order[: count - 1])),
            "One row too few is held out. `int` always rounds down: use `round`.",
        ),
        Mistake(
            "both_x_first",
            lambda *arguments: [split(*arguments)[part] for part in (0, 2, 1, 3)],
            "The four parts are right, in scikit-learn's order. "
            "Here the training x and y come first, then the held-out x and y.",
        ),
    ],
)


def cross_validate(x: Array, y: Array, degree: int, fold: IntegerArray) -> float:
    """The mean squared error when each row is predicted by a fit to the other folds."""
    predictions = np.zeros(len(y))
    for number in np.unique(fold):
        held_out = fold == number
        coefficients = np.polyfit(x[~held_out], y[~held_out], degree)
        predictions[held_out] = np.polyval(coefficients, x[held_out])
    return float(np.mean((y - predictions) ** 2))


def _generate_points_and_folds(generator: Generator, n: int) -> Arguments:
    x, y = generate_points(generator, n)
    return x / 2 - 2, y, n // 6, generator.permutation(n) % (n // 10 + 3)


def _make_cross_validate(
    aggregate: Callable[[list[Array]], float],
    fit_on: MaskFunction = np.logical_not,
    score_on: MaskFunction = np.asarray,
) -> Function:
    """Return a `cross_validate` that passes a list of each fold's squared errors to `aggregate`."""

    def implementation(x: Array, y: Array, degree: int, fold: IntegerArray) -> float:
        squared_errors = []
        for number in np.unique(fold):
            fit_mask, score_mask = fit_on(fold == number), score_on(fold == number)
            coefficients = np.polyfit(x[fit_mask], y[fit_mask], degree)
            squared_errors.append((np.polyval(coefficients, x[score_mask]) - y[score_mask]) ** 2)
        return aggregate(squared_errors)

    return implementation


def _average_over_rows(squared_errors: list[Array]) -> float:
    return float(np.mean(np.concatenate(squared_errors)))


def _average_over_folds(squared_errors: list[Array]) -> float:
    return float(np.mean([fold_errors.mean() for fold_errors in squared_errors]))


def _make_average_variants(name: str, message: str, **masks: MaskFunction) -> list[Mistake]:
    """Return the mistake under both accepted averages: over rows, and over folds."""
    return [
        Mistake(name, _make_cross_validate(_average_over_rows, **masks), message),
        Mistake(f"{name}_by_fold", _make_cross_validate(_average_over_folds, **masks), message),
    ]


register_exercise(
    cross_validate,
    probe=_generate_points_and_folds,
    example=(np.array([0.0, 1.0, 2.0]), np.array([0.0, 2.0, 2.0]), 1, np.array([0, 1, 2])),
    forbid=("degree_errors", "cross_val_score", "cross_val_predict", "cross_validate"),
    alternative_solutions=[_make_cross_validate(_average_over_folds)],
    hints=[
        "Loop over `np.unique(fold)`. The mask `held_out = fold == number` marks one fold.",
        "Fit to `x[~held_out]` and `y[~held_out]`, then predict at `x[held_out]`.",
        "Start from `np.zeros(len(y))`, and fill in `predictions[held_out]` for each fold. "
        "After the loop, take the mean of the squared residuals.",
    ],
    mistakes=[
        *_make_average_variants(
            "fits_all_rows",
            "That is the training error: each fit saw the rows that it was scored on. "
            "Leave the held-out fold out of the fit.",
            fit_on=np.ones_like,
        ),
        *_make_average_variants(
            "scores_training_rows",
            "Each fit was scored on its own training rows, which gives the training error. "
            "Score it on the fold that it left out.",
            score_on=np.logical_not,
        ),
        *_make_average_variants(
            "refits_on_held_out",
            "You fitted to the held-out fold itself. Fit to the other folds, "
            "and only predict this one.",
            fit_on=np.asarray,
        ),
        Mistake(
            "first_fold_only",
            _make_cross_validate(lambda squared_errors: squared_errors[0].mean()),
            "Only the first fold was scored. Is `return` inside the loop?",
        ),
        Mistake(
            "last_fold_only",
            _make_cross_validate(lambda squared_errors: squared_errors[-1].mean()),
            "Only the last fold counts: each iteration overwrote the one before. Keep them all.",
        ),
        Mistake(
            "folds_added_up",
            _make_cross_validate(
                lambda squared_errors: len(squared_errors) * _average_over_folds(squared_errors)
            ),
            "You added up the folds' errors. Average them.",
        ),
        Mistake(
            "halved",
            lambda *arguments: cross_validate(*arguments) / 2,
            "That is the cost J, which is half of the mean squared error. Leave out the half.",
        ),
        Mistake(
            "square_root",
            lambda *arguments: cross_validate(*arguments) ** 0.5,
            "That is the root of the mean squared error. Leave out the square root.",
        ),
    ],
)


def scale_like_training(x_train: Array, x_new: Array) -> tuple[Array, Array]:
    """Both sets, standardized with the training mean and standard deviation."""
    mean, sd = np.mean(x_train), np.std(x_train)
    return (x_train - mean) / sd, (x_new - mean) / sd


def _generate_training_and_new(generator: Generator, n: int) -> tuple[Array, Array]:
    """The new values differ from the training values in mean and standard deviation."""
    return generate_points(generator, n)[0], generator.uniform(8, 11, n // 2)


def _make_scaler(scale: Callable[..., Array]) -> Function:
    """Return a function that maps both of its arrays to `scale(values, x_train, x_new)`."""
    return lambda *datasets: [scale(values, *datasets) for values in datasets]


def _standardize(values: Array, reference: Array) -> Array:
    return (values - reference.mean()) / reference.std()


register_exercise(
    scale_like_training,
    probe=_generate_training_and_new,
    example=(np.array([2.0, 6.0]), np.array([4.0, 8.0, 10.0])),
    forbid=("fit", "fit_transform", "scale", "zscore", "zmap"),
    alternative_solutions=[
        _make_scaler(lambda values, train, new: (values - train.mean()) / train.std(ddof=1))
    ],
    hints=[
        "Only two numbers are learned here: one mean and one standard deviation.",
        "Take both from `x_train`. Nothing is measured on `x_new`.",
        "Apply `(values - mean) / sd` to each set, and return the two results.",
    ],
    mistakes=[
        Mistake(
            "own_statistics",
            _make_scaler(lambda values, train, new: _standardize(values, values)),
            "The new values were scaled by their own mean and standard deviation, so one x would "
            "become two different numbers in the two sets. Use the training set's for both.",
        ),
        Mistake(
            "pooled_statistics",
            _make_scaler(lambda values, train, new: _standardize(values, np.append(train, new))),
            "The mean and standard deviation came from both sets together, which is data "
            "leakage. Compute them from `x_train` alone.",
        ),
        Mistake(
            "statistics_after_scaling",
            lambda train, new: (_standardize(train, train), new),
            "The new values came back unchanged. If you overwrote `x_train` first, its mean was "
            "0 and its standard deviation 1 by then. Store both before you scale anything.",
        ),
        Mistake(
            "variance",
            _make_scaler(lambda values, train, new: (values - train.mean()) / train.var()),
            "You divided by the variance. The standard deviation is its square root: `np.std`.",
        ),
        Mistake(
            "no_brackets",
            _make_scaler(lambda values, train, new: values - train.mean() / train.std()),
            "Only the mean was divided. Put brackets round the subtraction.",
        ),
        Mistake(
            "unscaled",
            _make_scaler(lambda values, train, new: values),
            "Both sets came back as they went in. Return the scaled ones.",
        ),
        Mistake(
            "new_only",
            lambda train, new: _standardize(new, train),
            "The new values are right. Return the scaled training values too, in front of them.",
        ),
    ],
)
