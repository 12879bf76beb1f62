"""Test answers: EXERCISE__variant must pass, and EXERCISE__wrong_MISTAKE must report MISTAKE."""


def to_dollars__in_two_steps(profit):
    dollars = 1e4 * profit
    return dollars


def to_dollars__rounded(profit):
    return round(profit * 10**4)


def to_dollars__wrong_comma(profit):
    return profit * 10,000  # fmt: skip


def to_dollars__wrong_divided(profit):
    return profit / 10000


def to_dollars__wrong_zero_missing(profit):
    return profit * 1000


def to_dollars__wrong_unchanged(profit):
    profit * 10000  # the result is discarded
    return profit
