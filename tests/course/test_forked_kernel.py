"""A forked kernel behaves like an ordinary one, and inherits nothing from another notebook."""

from nbformat.v4 import new_code_cell, new_notebook

from regression_course.lessons import execute_notebook

SOURCES = [
    "import os, matplotlib.pyplot as plt, pandas as pd\nos.environ['EXAMPLE'], os.listdir()",
    "pd.DataFrame([range(30)])",
    "plt.plot([0, 1])\nplt.rcParams['font.size']",
    "plt.rcParams['font.size'] = 30",
]


def collect_outputs(fork):
    notebook = new_notebook(cells=[new_code_cell(source) for source in SOURCES])
    execute_notebook(notebook, fork=fork)
    return [cell.outputs for cell in notebook.cells]


def test_outputs_equal_those_of_an_ordinary_kernel(monkeypatch):
    monkeypatch.setenv("EXAMPLE", "first")
    collect_outputs(fork=True)
    monkeypatch.setenv("EXAMPLE", "second")
    outputs = collect_outputs(fork=True)
    assert "image/png" in outputs[2][-1].data
    assert outputs == collect_outputs(fork=False)
