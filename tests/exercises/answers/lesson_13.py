"""Test answers: EXERCISE__variant must pass, and EXERCISE__wrong_MISTAKE must report MISTAKE."""

import math

import numpy as np


def sigmoid__from_the_odds(z):
    odds = np.e**z
    return odds / (1 + odds)


def sigmoid__with_a_loop(z):
    return [(1 + math.tanh(score / 2)) / 2 for score in z]


def sigmoid__wrong_no_brackets(z):
    return 1 / 1 + np.exp(-z)


def sigmoid__wrong_no_minus(z):
    return 1 / (1 + np.exp(z))


def log_loss__with_a_loop(beta, x, y):
    total = 0
    for value, label in zip(x, y, strict=True):
        p = 1 / (1 + math.exp(-beta[0] - beta[1] * value))
        total -= math.log(p if label == 1 else 1 - p)
    return total / len(y)


def log_loss__from_the_scores(beta, x, y):
    z = beta[0] + beta[1] * x
    return np.mean(np.logaddexp(0, z) - y * z)


def log_loss__wrong_yes_rows_only(beta, x, y):
    return -np.mean(y * np.log(sigmoid__from_the_odds(beta[0] + beta[1] * x)))


def log_loss__wrong_halved(beta, x, y):
    p = sigmoid__from_the_odds(beta[0] + beta[1] * x)
    return -np.log(np.where(y == 1, p, 1 - p)).sum() / (2 * len(y))


def confusion_counts__with_a_loop(y, probabilities, threshold):
    counts = [0, 0, 0, 0]
    for label, p in zip(y, probabilities, strict=True):
        counts[2 * int(label) + int(p >= threshold)] += 1
    return counts


def confusion_counts__by_subtraction(y, probabilities, threshold):
    predicted_positive, predicted_negative = (
        y[probabilities >= threshold],
        y[probabilities < threshold],
    )
    return (
        len(predicted_negative) - predicted_negative.sum(),
        len(predicted_positive) - predicted_positive.sum(),
        predicted_negative.sum(),
        predicted_positive.sum(),
    )


def confusion_counts__wrong_strictly_above(y, probabilities, threshold):
    predictions = probabilities > threshold
    return [
        np.sum((y == label) & (predictions == prediction))
        for label in (0, 1)
        for prediction in (0, 1)
    ]


def confusion_counts__wrong_mistakes_swapped(y, probabilities, threshold):
    predictions = probabilities >= threshold
    return [
        np.sum((y == label) & (predictions == prediction))
        for prediction in (0, 1)
        for label in (0, 1)
    ]
