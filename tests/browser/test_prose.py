"""Every notebook's prose renders as written, in JupyterLab. See also test_published.py."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from regression_course.lessons import find_notebooks, get_notebook_name, read_notebook
from tests.support import browser
from tests.support.prose import assert_prose_matches_source, get_markdown_cells, parse_source

NOTEBOOKS = {get_notebook_name(path): read_notebook(path) for path in find_notebooks()}
# Open a notebook with no kernel, and without windowing, which would omit off-screen cells.
OPEN_NOTEBOOK = """async (path) => {
    jupyterapp.shell.currentWidget?.dispose();
    const factory = jupyterapp.docRegistry.getWidgetFactory("Notebook");
    factory.notebookConfig = {...factory.notebookConfig, windowingMode: "none"};
    const panel = await jupyterapp.commands.execute("docmanager:open", {
        path, kernelPreference: {shouldStart: false, canStart: false},
    });
    await panel.context.ready;
}"""
# JupyterLab typesets each cell asynchronously, and signals no completion.
IS_TYPESET = """([cellCount, formulaCount]) =>
    document.querySelectorAll(".jp-MarkdownOutput:not(:empty)").length == cellCount
    && document.querySelectorAll(".jp-MarkdownOutput mjx-container").length >= formulaCount"""


def get_outputs(notebook):
    return [each for cell in notebook.cells for each in cell.get("outputs", [])]


@pytest.fixture(scope="module")
def lab_page(lab):
    """JupyterLab, with each notebook's markdown cells and stored outputs in prose/."""
    directory, url_template, shared_page = lab
    (directory / "prose/problems").mkdir(parents=True)
    for name, notebook in NOTEBOOKS.items():
        # One cell holds all the outputs, because each code editor is slow to create.
        cells = [*get_markdown_cells(notebook), new_code_cell(outputs=get_outputs(notebook))]
        prose = new_notebook(cells=cells, metadata=notebook.metadata)
        nbformat.write(prose, directory / f"prose/{name}.ipynb")
    with shared_page.context.new_page() as page:
        page.set_default_timeout(browser.TIMEOUT_MS)
        page.goto(url_template.format("lab/workspaces/prose"))
        page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
        yield page


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_prose_in_jupyterlab(lab_page, name):
    notebook = NOTEBOOKS[name]
    lab_page.evaluate(OPEN_NOTEBOOK, f"prose/{name}.ipynb")
    counts = [len(get_markdown_cells(notebook)), parse_source(notebook)[0]]
    lab_page.wait_for_function(IS_TYPESET, arg=counts, polling=100)
    assert_prose_matches_source(lab_page.locator(".jp-MarkdownOutput"), notebook)

    outputs = lab_page.locator(".jp-OutputArea-output")
    expect(outputs.locator("img")).to_have_count(str(get_outputs(notebook)).count("<img "))
    assert outputs.locator("mjx-container").count() == 0
