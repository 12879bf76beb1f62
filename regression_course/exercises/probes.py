"""Random test arguments that several exercises share."""

import numpy as np
from numpy.random import Generator

from .type_aliases import Array


def generate_points(generator: Generator, n: int) -> tuple[Array, Array]:
    """Return `x, y`, with x neither centred nor sorted, and with residuals of both signs.

    On more regular data, some known mistakes would give the correct result.
    """
    x = generator.permutation(np.linspace(1, 9, n) + generator.uniform(-0.2, 0.2, n))
    return x, 1 + x + generator.uniform(1.5, 3, n) * (-1) ** np.arange(n)


def generate_line_and_points(generator: Generator, n: int) -> tuple[Array, Array, Array]:
    """Return `beta, x, y`, where beta is neither zero nor the least-squares line."""
    beta = np.array([generator.uniform(0.3, 0.7), generator.uniform(1.15, 1.25)])
    return beta, *generate_points(generator, n)
