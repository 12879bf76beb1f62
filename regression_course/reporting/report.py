"""`report`: fit a table, and explain the fit in a notebook, a terminal or an HTML page."""

from pathlib import Path
from typing import Literal

import pandas as pd
lazy from IPython.display import display

from ..output_file import OutputFile
from ..tables.names import find_column
from .labels import is_private
from .page import render_html, render_text
from .plots import build_latex_bundle, render_figures
from .prediction import validate_minus
from .results import Results, get_source_name
from .specification import Interactions, Names, create_specification
from .table_fit import TableFit

HTML_SUFFIXES = (".html", ".htm")


def report(
    table: pd.DataFrame,
    y: str | int,
    x: Names,
    degree: int | str = 1,
    predict: pd.DataFrame | None = None,
    minus: str | None = None,
    *,
    family: str | None = None,
    cov_type: str | None = None,
    groups: str | int | Literal[False] | None = None,
    time: Names | Literal[False] | None = None,
    log: Names | None = None,
    interactions: Interactions | None = None,
) -> Report:
    """Fit one column of a table on others, with a model that suits the data, and explain it.

    The family and the standard errors are chosen from the data, and the report says why. The
    columns outside `y` and `x` are searched for groups and for a time order.
    Column names match in any letter case. Rows with a missing value in `y` or `x` are dropped.

    Parameters
    ----------
    table : pandas.DataFrame
        The data, such as the result of `read_table`.
    y : str
        The response column. It must hold numbers, or two values such as yes and no.
    x : str or sequence of str
        The predictor columns. They may hold numbers, dates or categories.
    degree : int or "auto", default 1
        The polynomial degree of the first predictor, from 1 to 10. "auto" selects a degree from
        1 to 6 by cross-validation.
    predict : pandas.DataFrame, optional
        New cases to predict and rank. It needs every column in `x`.
    minus : str, optional
        A column of `predict`, such as a cost, to subtract from each prediction before ranking.
    family : {"gaussian", "binomial", "poisson"}, optional
        Least squares, logistic regression or Poisson regression.
    cov_type : {"nonrobust", "HC0", "HC1", "HC2", "HC3", "cluster", "HAC", "AR"}, optional
        The standard errors: classical, robust, clustered, Newey–West, or for autoregressive
        errors. Setting it also keeps a time series from being differenced.
    groups : str or False, optional
        The column to cluster and validate by. False turns off the search for one.
    time : str, sequence of str or False, optional
        The columns that order the rows in time, such as `["year", "quarter"]`. False turns off
        the search for them.
    log : str or sequence of str, optional
        The columns, among `y` and `x`, to replace with their natural logarithms.
    interactions : sequence of pairs, optional
        Pairs of columns in `x` to multiply, such as `[("size", "zone")]` or `["size:zone"]`.

    Returns
    -------
    Report
        The coefficients, warnings, cross-validated RMSE and ranking. A notebook displays it.

    Examples
    --------
    >>> import pandas as pd
    >>> import regression_utils as ru
    >>> shops = pd.DataFrame({"size": [1, 2, 3, 4, 5], "sales": [3.1, 4.9, 7.0, 9.1, 10.9]})
    >>> sites = pd.DataFrame({"size": [2, 4], "rent": [1, 6]}, index=["north", "south"])
    >>> result = ru.report(shops, y="sales", x="size", predict=sites, minus="rent")
    >>> result.ranking["predicted"].round(2).to_dict()
    {'north': 4.02, 'south': 2.98}
    """
    has_private_index = isinstance(table, pd.DataFrame) and any(
        is_private(table.index.get_level_values(level)) for level in range(table.index.nlevels)
    )
    if has_private_index:  # warnings name rows by their index
        is_duplicate = any(name in table for name in table.index.names)
        table = table.reset_index(drop=is_duplicate)
    specification = create_specification(
        table, y, x, degree, family, cov_type, groups, time, log, interactions
    )
    if predict is not None and not isinstance(predict, pd.DataFrame):
        raise ValueError(
            f"predict must be a DataFrame of new cases, not {type(predict).__name__}. "
            "Read a file with ru.read_table first."
        )
    if minus is not None and predict is None:
        raise ValueError(f"minus ({minus!r}) names a column of predict, so pass predict too.")
    fit = TableFit(specification)
    if minus is not None and predict is not None:
        minus = find_column(minus, list(predict))
        y_unit = table.attrs.get("units", {}).get(specification.y)
        validate_minus(fit, minus, y_unit, predict.attrs.get("units", {}).get(minus))
    result = Report(fit, predict, minus, get_source_name(table))
    if has_private_index:
        result.source_notes = ["Rows are numbered from 0, because the index may be private."]
        result.loading_code += f"table = table.reset_index(drop={is_duplicate})\n"
    return result


class Report(Results):
    """A fitted model and its explanation, as returned by `report`.

    A notebook displays it with its figures, and `print` gives a text summary.

    Attributes
    ----------
    coefficients : pandas.DataFrame
        A row for each term, with its `estimate`, the `low` and `high` ends of its 95% confidence
        interval, its `std_error` and its `p_value`. Logistic regression adds `odds_ratio`, and
        Poisson regression `rate_ratio`, each with the ends of its interval.
    choices : list of str
        What was chosen, and why.
    family, cov_type : str
        The family and the standard errors that were used.
    r_squared : float
        R², or the share of the deviance that a logistic or Poisson regression explains.
    warnings : list of str
        A message for each diagnostic check that failed.
    accuracy : str
        The cross-validated RMSE, compared with that of predicting the mean.
    ranking : pandas.DataFrame or None
        A row for each case in `predict`, highest first, with the columns `predicted`, `low` and
        `high` (a 95% prediction interval, or a confidence interval for a probability) and
        `remark`. None without `predict`.
    model : LinearRegression or statsmodels GLMResults
        The fitted model. Its predictors are the terms in `coefficients`, and its own standard
        errors are classical.
    source : str or None
        The name of the file that the table was read from, from `table.attrs["source"]`.
    code : str
        statsmodels code that reproduces the coefficients and their intervals.

    Examples
    --------
    >>> import pandas as pd
    >>> import regression_utils as ru
    >>> shops = pd.DataFrame({"size": [1, 2, 3, 4, 5], "sales": [3.1, 4.9, 7.0, 9.1, 10.9]})
    >>> result = ru.report(shops, y="sales", x="size")
    >>> result.coefficients[["estimate", "low", "high"]].round(2)
               estimate   low  high
    intercept      1.06  0.69  1.43
    size           1.98  1.87  2.09
    >>> result.warnings[0].split(".")[0]
    'Too few rows: 5 rows for 2 coefficients'
    """

    def html(self, whole_page: bool = True) -> str:
        """Render the report as HTML that needs no other file.

        Parameters
        ----------
        whole_page : bool, default True
            If False, return a fragment to embed in another page.

        Returns
        -------
        str
            The HTML, with its figures embedded.

        Examples
        --------
        >>> import regression_utils as ru
        >>> ru.report(ru.load_restaurants(), y="profit", x="population").html()[:15]
        '<!doctype html>'
        """
        return render_html(self, whole_page)

    def save(self, path: str | Path) -> None:
        """Write the report as one HTML page, and print its path.

        Parameters
        ----------
        path : str or Path
            A file name that ends in .html. It may be new, or hold an unmodified saved report,
            which is replaced. A hidden checksum file beside it identifies such a report.

        Raises
        ------
        ValueError
            If `path` is any other file, or cannot be written. The file is left as it was.

        Examples
        --------
        >>> import contextlib, tempfile
        >>> import regression_utils as ru
        >>> result = ru.report(ru.load_restaurants(), y="profit", x="population")
        >>> with tempfile.TemporaryDirectory() as directory, contextlib.chdir(directory):
        ...     result.save("report.html")
        Wrote report.html
        """
        OutputFile(Path(path).expanduser(), [], HTML_SUFFIXES, option="path").write(self.html())
        print(f"Wrote {path}")

    def _repr_html_(self) -> str:
        return render_html(self, whole_page=False, is_in_notebook=True)

    def _ipython_display_(self) -> None:
        # LaTeX export takes one representation per output, so each figure needs its own output.
        display({"text/html": self._repr_html_(), "text/plain": repr(self)}, raw=True)
        for bundles in render_figures(self.fit, build_latex_bundle):
            display(*bundles, raw=True)

    def __repr__(self) -> str:
        return render_text(self)
