"""Collect what a report says, independently of how it is displayed."""

import re
from collections.abc import Hashable
from functools import cached_property

import numpy as np
import pandas as pd
lazy import statsmodels.api as sm
lazy from statsmodels.genmod.generalized_linear_model import GLMResultsWrapper

from regression_utils.fitting.models import LinearRegression

from .diagnostics import collect_warnings
from .prediction import rank_cases
from .reproduction import write_code
from .sentences import describe_accuracy, describe_choices
from .table_fit import TableFit

MAX_TITLE_LISTING_LENGTH = 80


def get_source_name(table: pd.DataFrame) -> str | None:
    """Return the name of the file that `table` was read from, without any directory."""
    source = table.attrs.get("source")
    return re.split(r"[/\\]", str(source))[-1] if source else None


class Results:
    """The members of `Report`, which documents them."""

    def __init__(
        self, fit: TableFit, cases: pd.DataFrame | None, minus: Hashable | None, source: str | None
    ) -> None:
        self.source = source
        self.fit, self.cases, self.minus = fit, cases, minus
        self.family, self.cov_type = fit.family, fit.covariance.kind
        self.coefficients = fit.tabulate_coefficients()
        self.r_squared = fit.r_squared
        self.choices = [str(choice) for choice in describe_choices(fit)]
        self.warnings = collect_warnings(fit)
        self.case_count = 0 if cases is None else len(cases)
        self.ranking_by_position = None if cases is None else rank_cases(fit, cases, minus)
        # The `fit` command replaces these two, because its table comes from a file.
        self.source_notes = ["Rows are named by the table's index (for an upload, as in the file)."]
        self.loading_code = "# table is the DataFrame that you gave to ru.report\n"

    @cached_property
    def model(self) -> LinearRegression | GLMResultsWrapper:
        """The fitted model, whose predictors are the terms."""
        regression = self.fit.regression
        if self.family == "gaussian":
            return regression.least_squares
        X = np.column_stack([np.ones(len(regression.y)), regression.X])
        family = sm.families.Binomial() if self.family == "binomial" else sm.families.Poisson()
        model = sm.GLM(regression.y, pd.DataFrame(X, columns=self.coefficients.index), family)
        return model.fit(regression.beta, maxiter=0)

    @property
    def ranking(self) -> pd.DataFrame | None:
        """The predictions for the new cases, highest first, with their original index labels."""
        if self.cases is None or self.ranking_by_position is None:
            return None
        return self.ranking_by_position.set_axis(self.cases.index[self.ranking_by_position.index])

    @property
    def title(self) -> str:
        """The names of y and the predictors, or their count if the names are long."""
        names = self.fit.specification.x
        listing = ", ".join(map(str, names))
        if len(names) > 1 and len(listing) > MAX_TITLE_LISTING_LENGTH:
            listing = f"{len(names)} predictors"
        return f"{self.fit.response.name} against {listing}"

    @property
    def accuracy(self) -> str:
        """The root mean squared held-out error, compared with that of predicting the mean."""
        return describe_accuracy(self.fit)

    @property
    def code(self) -> str:
        """statsmodels code that reproduces the coefficients and their intervals."""
        return write_code(self.fit, self.loading_code)
