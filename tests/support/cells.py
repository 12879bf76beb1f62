"""Execute source code as a notebook would, without a kernel."""

import linecache
from itertools import count

import numpy as np

import regression_utils as ru

COST_HEADER = "def cost(beta, x, y):\n    "
COST_EXPRESSION = "np.mean((beta[0] + beta[1] * x - y) ** 2) / 2"
_cell_numbers = count()


def run_cell(source):
    """Execute `source` in a namespace with two notebook variables, and return the namespace."""
    filename = f"cell-{next(_cell_numbers)}"
    linecache.cache[filename] = (0, None, source.splitlines(True), filename)
    namespace = {"__name__": "__main__", "np": np, "ru": ru, "n": 97, "population": np.ones(97)}
    exec(compile(source, filename, "exec"), namespace)
    return namespace


def define_cost(body):
    return run_cell(COST_HEADER + body)["cost"]
