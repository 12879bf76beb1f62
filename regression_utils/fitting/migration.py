"""Load models that were pickled in format version 1, whose state held internal objects."""

import sys
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from .qr import QRFactor

# pickle imports the class of each stored object. Only their attributes are needed.
for name, classes in ("bases", "Centred Chebyshev"), ("triangle", "Triangle"), ("exact", "Exact"):
    module = sys.modules[f"{__package__}.{name}"] = ModuleType(f"{__package__}.{name}")
    vars(module).update(dict.fromkeys(classes.split(), SimpleNamespace))


def migrate_state(state: dict[str, Any]) -> dict[str, Any]:
    """Return a model's pickled attributes in the current format."""
    state = dict(state)
    if state.pop("format_version", 1) == 1 and "beta_" in state:
        basis, names = state["_basis"], state["_names"]
        scale = [float(basis.scale)] if hasattr(basis, "scale") else []
        intercept = getattr(basis, "intercept", True)
        state["_basis"] = (np.atleast_1d(basis.centre), basis.size, intercept, *scale)
        state["_labels"] = state.pop("_terms")[: state["n_features_in_"]] or names or ["x"]
        if "_triangle" in state:
            state["_inverse"] = QRFactor(state.pop("_triangle").R).inverse
            state["_rss"], state["_residual_df"] = map(state.pop, ["_squared_errors", "_freedom"])
    return state
