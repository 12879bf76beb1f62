"""Printed statsmodels summaries become HTML tables on the site."""

from xml.etree import ElementTree

import numpy as np
import pytest
import statsmodels.api as sm
from nbformat.v4 import new_code_cell, new_notebook, new_output

from regression_course.publishing.summary_tables import convert_summary_tables

RULE = "=" * 30


def convert_text(text):
    cell = new_code_cell(outputs=[new_output("stream", text=text)])
    notebook = new_notebook(cells=[cell])
    convert_summary_tables(notebook)
    return notebook.cells[0].outputs


def read_rows(output):
    rows = ElementTree.fromstring(output.data["text/html"]).iter("tr")
    return [[cell.text or "" for cell in row] for row in rows]


def test_tables_keep_their_cells_and_the_text_around_them():
    x = np.arange(30.0)
    fit = sm.OLS(x + np.sin(x), sm.add_constant(x)).fit()
    tables = fit.summary(xname=["const", "x <b> 2"], slim=True).tables
    before, *outputs, after = convert_text(f"before\n{tables[0]}\n{tables[1]}\nafter\n")
    assert (before.text, after.text) == ("before\n", "after\n")
    assert "<caption>OLS Regression Results</caption>" in outputs[0].data["text/html"]
    for output, table in zip(outputs, tables, strict=True):
        assert read_rows(output) == [[cell.strip() for cell in row] for row in table.data]


@pytest.mark.parametrize("text", ["a  1\nb  2\n", f"{RULE}\na  1  2\nb  3\n{RULE}\n"])
def test_other_text_is_unchanged(text):
    assert [output.text for output in convert_text(text)] == [text]
