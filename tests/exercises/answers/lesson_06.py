"""Test answers: EXERCISE__variant must pass, and EXERCISE__wrong_MISTAKE must report MISTAKE."""

import numpy as np

import regression_utils as ru


def split__shuffle_then_slice(x, y, order, share):
    x, y = x[order], y[order]
    k = round(len(y) * share)
    return x[k:], y[k:], x[:k], y[:k]


def split__with_a_loop(x, y, order, share):
    x_train, y_train, x_held_out, y_held_out = [], [], [], []
    for row in order:
        if len(x_held_out) < round(share * len(x)):
            x_held_out.append(x[row])
            y_held_out.append(y[row])
        else:
            x_train.append(x[row])
            y_train.append(y[row])
    return x_train, y_train, x_held_out, y_held_out


def split__wrong_pairs_broken(x, y, order, share):
    x = x[order]
    k = round(len(y) * share)
    return x[k:], y[k:], x[:k], y[:k]


def split__wrong_rounded_down(x, y, order, share):
    k = int(share * len(x))
    return x[order[k:]], y[order[k:]], x[order[:k]], y[order[:k]]


def cross_validate__averaging_the_folds(x, y, degree, fold):
    scores = []
    for k in range(max(fold) + 1):
        model = ru.PolynomialRegression(degree).fit(x[fold != k], y[fold != k])
        scores.append(np.mean((model.predict(x[fold == k]) - y[fold == k]) ** 2))
    return sum(scores) / len(scores)


def cross_validate__row_by_row(x, y, degree, fold):
    total = 0
    for i in range(len(x)):
        training_mask = fold != fold[i]
        beta = np.linalg.lstsq(np.vander(x[training_mask], degree + 1), y[training_mask])[0]
        total += (np.polyval(beta, x[i]) - y[i]) ** 2
    return total / len(x)


def cross_validate__wrong_fits_all_rows_by_fold(x, y, degree, fold):
    squared_errors = (np.polyval(np.polyfit(x, y, degree), x) - y) ** 2
    return np.mean([squared_errors[fold == k].mean() for k in set(fold)])


def cross_validate__wrong_first_fold_only(x, y, degree, fold):
    for k in np.unique(fold):
        coefficients = np.polyfit(x[fold != k], y[fold != k], degree)
        return np.mean((np.polyval(coefficients, x[fold == k]) - y[fold == k]) ** 2)


def scale_like_training__with_builtins(x_train, x_new):
    mean = sum(x_train) / len(x_train)
    sd = (sum((x_train - mean) ** 2) / len(x_train)) ** 0.5
    return [(x - mean) / sd for x in x_train], [(x - mean) / sd for x in x_new]


def scale_like_training__dividing_by_n_minus_one(x_train, x_new):
    return [(x - x_train.mean()) / x_train.std(ddof=1) for x in (x_train, x_new)]


def scale_like_training__wrong_own_statistics(x_train, x_new):
    return (x_train - x_train.mean()) / x_train.std(), (x_new - x_new.mean()) / x_new.std()


def scale_like_training__wrong_pooled_statistics(x_train, x_new):
    pooled = np.concatenate([x_train, x_new])
    z = (pooled - pooled.mean()) / pooled.std()
    return z[: len(x_train)], z[len(x_train) :]


def scale_like_training__wrong_statistics_after_scaling(x_train, x_new):
    x_train = (x_train - x_train.mean()) / x_train.std()
    x_new = (x_new - x_train.mean()) / x_train.std()
    return x_train, x_new
