"""Build the design matrix from the predictors and their interactions."""

from collections.abc import Hashable, Sequence
from itertools import product

import numpy as np
import pandas as pd

from regression_utils.fitting.input_validation import Array

from .predictors import NumericPredictor, Term, create_predictor


class Design:
    """The terms for the columns of `rows`, with powers of the first column up to `degree`.

    An interaction multiplies the first powers or dummy variables of two predictors.
    """

    def __init__(
        self,
        rows: pd.DataFrame,
        degree: int,
        log: Sequence[Hashable],
        interactions: Sequence[tuple[Hashable, Hashable]],
    ) -> None:
        names = list(rows)
        self.degree = degree
        self.predictors = [
            create_predictor(rows[name], degree if name == names[0] else 1, name in log)
            for name in names
        ]
        if degree > 1 and not isinstance(self.predictors[0], NumericPredictor):
            raise ValueError(
                f"degree {degree} applies to the first predictor, and {names[0]!r} holds "
                "categories. Put a column of numbers or dates first in x."
            )
        self.terms: list[Term] = []
        indices = {}
        for predictor in self.predictors:
            terms = predictor.build_terms()
            count = 1 if isinstance(predictor, NumericPredictor) else len(terms)
            indices[predictor.name] = range(len(self.terms), len(self.terms) + count)
            self.terms += terms
        self.main_term_count = len(self.terms)
        self.factor_indices = [*product(indices[a], indices[b]) for a, b in interactions]
        self.terms += [_multiply(self.terms[i], self.terms[j]) for i, j in self.factor_indices]

        coefficient_count = len(self.terms) + 1
        if len(rows) <= coefficient_count:
            raise ValueError(
                f"{len(rows)} complete rows are too few: {coefficient_count} coefficients and "
                f"their intervals require at least {coefficient_count + 1}. "
                "Add rows, remove predictors or reduce the degree."
            )
        self.encoded_columns = self.encode_columns([rows[name] for name in names])
        self.X = self.build_matrix(self.encoded_columns)

    def encode_columns(self, columns: list[pd.Series]) -> list[Array]:
        pairs = zip(self.predictors, columns, strict=True)
        return [predictor.encode_values(column) for predictor, column in pairs]

    def build_matrix(self, encoded_columns: list[Array]) -> Array:
        pairs = zip(self.predictors, encoded_columns, strict=True)
        blocks = [predictor.build_columns(encoded) for predictor, encoded in pairs]
        return self.append_interactions(np.hstack(blocks))

    def append_interactions(self, main_columns: Array) -> Array:
        products = [main_columns[:, i] * main_columns[:, j] for i, j in self.factor_indices]
        return np.column_stack([main_columns, *products])

    def list_numeric_columns(self) -> list[tuple[NumericPredictor, Array]]:
        """Return each predictor that holds numbers or dates, with its encoded values."""
        pairs = zip(self.predictors, self.encoded_columns, strict=True)
        return [(each, x) for each, x in pairs if isinstance(each, NumericPredictor)]


def _multiply(first: Term, second: Term) -> Term:
    return Term(
        f"{first.name} × {second.name}",
        f"({first.code}) * ({second.code})",
        first.predictor_names + second.predictor_names,
    )
