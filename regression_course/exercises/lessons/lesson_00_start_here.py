"""The exercise of lesson 00."""

from ..registry import Mistake, register_exercise


def to_dollars(profit: float) -> float:
    """A profit in dollars, given that profit in units of $10,000."""
    return profit * 10_000


register_exercise(
    to_dollars,
    # Two decimals give integer dollars, so a rounded result passes. Odd n gives a negative profit.
    probe=lambda generator, n: (round(generator.uniform(n, n + 4), 2) * (-1) ** n,),
    example=(2.5,),
    hints=[
        "A profit of 1 stands for 10,000 dollars. What does a profit of 3 stand for?",
        "Multiply with `*`. Write the number as `10000` or `10_000`, with no comma.",
        "Replace the three dots with one line that starts `return profit *`. Keep the indent.",
    ],
    mistakes=[
        Mistake(
            "divided",
            lambda profit: profit / 10_000,
            "You divided, which turns dollars into units of 10,000. Go the other way: multiply.",
        ),
        Mistake(
            "zero_missing",
            lambda profit: profit * 1_000,
            "That is ten times too small. One unit is 10,000 dollars, with four zeros.",
        ),
        Mistake(
            "zero_extra",
            lambda profit: profit * 100_000,
            "That is ten times too large. One unit is 10,000 dollars, with four zeros.",
        ),
        Mistake(
            "comma",
            lambda profit: (profit * 10, 0),
            "Python reads `10,000` as two numbers, 10 and 0. Write `10000` or `10_000`.",
        ),
        Mistake(
            "unchanged",
            lambda profit: profit,
            "The profit came back as it went in. Return the result of the multiplication.",
        ),
    ],
)
