"""Render a report as text or as HTML. The numbers and sentences come from other modules."""

from collections.abc import Hashable
from contextlib import suppress

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader

from ..tables.names import find_column
from . import sentences
from .columns import convert_column
from .findings import list_findings
from .fit_plots import MAX_PLOTTED_PREDICTORS
from .formatting import count_digits, format_distinct, format_p_value, format_value
from .labels import choose_label
from .lesson_links import create_lesson_link
from .plots import MAX_PLOTTED_ROWS, render_figures, render_svg_tag
from .results import Results

MAX_HTML_CASES = 1000
MAX_TEXT_CASES = 20
TABLE_WIDTHS = (24, 30, 36, 42, 48, 54)  # in em; page.css stacks a table that lacks its width


def render_text(results: Results) -> str:
    fit, cases = results.fit, format_cases(results, MAX_TEXT_CASES)
    source = f" Source: {results.source}." if results.source else ""
    paragraphs = [
        f"{results.title}.{source} {sentences.describe_data(fit)}",
        "\n".join(list_findings(results, cases)),
        "\n".join(results.choices),
        format_coefficients(results.coefficients, 6).to_string(),
        f"{sentences.describe_r_squared(fit)} {results.accuracy}",
        *(f"Warning. {warning}" for warning in results.warnings),
    ]
    if cases is not None:
        paragraphs.append(
            f"New cases ({len(cases)} of {results.case_count:,}), "
            f"with {sentences.name_interval(fit)}s:\n{cases.to_string()}"
        )
    return "\n\n".join(paragraphs)


def render_html(results: Results, whole_page: bool, is_in_notebook: bool = False) -> str:
    """Fill page.html, as a whole page or as a fragment."""
    fit, cases = results.fit, format_cases(results, MAX_HTML_CASES)
    choices = sentences.describe_choices(fit)
    environment = Environment(loader=PackageLoader(__package__, "."), autoescape=True)
    return environment.get_template("page.html").render(
        report=results,
        fit=fit,
        sentences=sentences,
        whole_page=whole_page,
        findings=list_findings(results, cases),
        choices=choices,
        lesson_links={
            number: create_lesson_link(number, is_in_notebook)
            for number in {choice.lesson for choice in choices}
        },
        figures=render_figures(fit, render_svg_tag),
        max_plotted_rows=MAX_PLOTTED_ROWS,
        max_plotted_predictors=MAX_PLOTTED_PREDICTORS,
        coefficients=format_coefficients(results.coefficients, 4).rename_axis("Term"),
        interpretations=sentences.describe_coefficients(fit, results.coefficients),
        cases=None if cases is None else cases.iloc[:, :-1],
        remarks=[] if cases is None else list(cases.iloc[:, -1]),
        table_widths=TABLE_WIDTHS,
        estimate_table_width=estimate_table_width,
    )


def estimate_table_width(table: pd.DataFrame) -> int:
    """Return the first of TABLE_WIDTHS that `table` fits in, with its text wrapped, or else 0."""
    columns = [(table.index.name, table.index), *table.items()]
    width = 0.0
    for heading, cells in columns:
        words = [*str(heading).split(), *(word for cell in cells for word in str(cell).split())]
        # A long heading or cell needs a wide column, or it would wrap to too many lines.
        longest = max(len(str(text)) for text in [heading, *cells])
        width += 1 + 0.6 * max(min(max(map(len, words), default=0), 24), min(longest / 3, 24))
    return next((each for each in TABLE_WIDTHS if width <= each), 0)


def format_coefficients(coefficients: pd.DataFrame, min_digits: int) -> pd.DataFrame:
    """Return the coefficients as strings, under the headings to display."""
    rows = []
    for _, row in coefficients.iterrows():
        estimate, low, high = format_distinct(row[["estimate", "low", "high"]], min_digits)
        cells = {
            "Estimate": estimate,
            "95% confidence interval": f"{low} to {high}" if low else "",
            "Standard error": format_value(row["std_error"], 3),
            "p-value": format_p_value(row["p_value"]),
        }
        for name in {"odds_ratio", "rate_ratio"} & set(row.index):
            ratio, low, high = format_distinct(row[[name, f"{name}_low", f"{name}_high"]], 3)
            heading = name.replace("_", " ").capitalize()
            cells[heading] = f"{ratio} ({low} to {high})" if low else ratio
        rows.append(cells)
    return pd.DataFrame(rows, coefficients.index)


def format_cases(results: Results, max_cases: int) -> pd.DataFrame | None:
    """Return the top cases as strings indexed by rank: a label, the inputs, and the outputs."""
    if results.cases is None or results.ranking_by_position is None:
        return None
    top, response = results.ranking_by_position.iloc[:max_cases], results.fit.response
    heading = f"probability of {response.label}" if response.event else f"predicted {response.name}"
    if results.minus is not None:
        heading += f" minus {results.minus}"
    names = _list_used_columns(results, results.cases)
    inputs = [choose_label(results.cases, names), *(results.cases[name] for name in names)]
    columns = [
        _format_input(convert_column(column.iloc[top.index].reset_index(drop=True)))
        for column in inputs
    ]
    # Predictions must differ from each other, and from the ends of their own interval.
    digits = max(count_digits(top["predicted"]), count_digits(top.iloc[:1, :3]))
    outputs = pd.DataFrame(
        {
            heading: format_distinct(top["predicted"], digits),
            **{
                name: [format_value(each, digits) for each in top[name]]
                for name in ("low", "high", "remark")
            },
        }
    )
    ranks = [
        "" if np.isnan(prediction) else str(rank)
        for rank, prediction in enumerate(top["predicted"], start=1)
    ]
    return pd.concat([*columns, outputs], axis=1).set_axis(pd.Index(ranks, name="rank"))


def _list_used_columns(results: Results, cases: pd.DataFrame) -> list[Hashable]:
    fit = results.fit
    queries = [*fit.specification.x, *([] if results.minus is None else [results.minus])]
    names: list[Hashable] = [find_column(query, list(cases)) for query in queries]
    for query in fit.differenced_time.names if fit.differenced_time else ():
        with suppress(ValueError):  # the time of a case is optional
            names.append(find_column(query, list(cases)))
    return list(dict.fromkeys(names))


def _format_input(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "f":
        return pd.Series(format_distinct(column, 6), name=column.name)
    return column.astype(object).map(format_value)
