"""The site's text, which must hold for a visitor who has only a browser."""

import re
from copy import deepcopy

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from regression_course.lessons import (
    find_exercise_name,
    find_notebooks,
    get_notebook_name,
    read_notebook,
)
from regression_course.publishing.wording import SHARED_REPLACEMENTS, reword_notebook

NOTEBOOKS = {get_notebook_name(path): read_notebook(path) for path in find_notebooks()}
JUPYTER_TERMS = re.compile(
    r"shift\+enter|ctrl\+s\b|toolbar|\brun all\b|(?<!bartlett )(?<!@ )\bkernel\b"
    r"|jupyter|double-click"
    r"|\bre-?run|\bnew cell|\b(?:run|edit|change)\b(?: \w+){0,3} cells?\b|\brun (?:it|this) again"
    r"|\w\?\?|`\?\?|\bru\.(?:hint|solution|progress)\b|\bupload|\btally",
    re.IGNORECASE,
)
NOTEBOOK_CONTEXT = re.compile(r"\bnotebook|\bin the editor\b", re.IGNORECASE)


def find_jupyter_sentences(notebook):
    """Return the sentences of prose and comments that assume Jupyter without saying so."""
    sentences = []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            for block in re.split(r"\n\n|\n(?=[-|] )", cell.source):
                sentences += re.split(r"(?<=[\w`)*][.?!]) ", " ".join(block.split()))
        else:
            sentences += re.findall(r"# .*", cell.source)
    return [
        sentence
        for sentence in sentences
        if JUPYTER_TERMS.search(sentence) and not NOTEBOOK_CONTEXT.search(sentence)
    ]


def create_notebook(source, site_metadata):
    cell = new_markdown_cell(source, id="intro", metadata={"site": site_metadata})
    return new_notebook(cells=[cell, new_code_cell("x = 1")])


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_site_text_does_not_assume_jupyter(name):
    assert find_jupyter_sentences(reword_notebook(name, NOTEBOOKS[name])) == []


@pytest.mark.parametrize(
    "sentence",
    ["Press Shift+Enter.", "Run the next\ncell.", "Change it and rerun.", "Type `ru.cost??`."],
)
def test_a_jupyter_instruction_is_detected(sentence):
    notebook = create_notebook(f"This is a notebook. {sentence}", {})
    assert find_jupyter_sentences(notebook) == [sentence.replace("\n", " ")]


@pytest.mark.parametrize("pattern", SHARED_REPLACEMENTS)
def test_each_shared_pattern_matches_several_notebooks(pattern):
    matches = [
        name
        for name, notebook in NOTEBOOKS.items()
        if any(re.search(pattern, cell.source) for cell in notebook.cells)
    ]
    assert len(matches) > 1


@pytest.mark.parametrize("name", [name for name in NOTEBOOKS if "/" in name])
def test_a_problem_set_says_where_to_answer_it(name):
    cells = reword_notebook(name, NOTEBOOKS[name]).cells
    assert sum("download this page's notebook" in cell.source for cell in cells) == 1


def test_exercise_and_progress_cells_have_no_site_metadata():
    for notebook in NOTEBOOKS.values():
        for cell in notebook.cells:
            if find_exercise_name(cell) or cell.source == "ru.progress()":
                assert "site" not in cell.metadata


def test_phrases_are_replaced_literally_in_a_copy():
    notebook = create_notebook("Run it (now). Then read.", {"Run it (now).": r"See $\beta$."})
    original = deepcopy(notebook)
    assert reword_notebook("lesson", notebook).cells[0].source == r"See $\beta$. Then read."
    assert notebook == original


def test_a_cell_is_omitted():
    cells = reword_notebook("lesson", create_notebook("Text", "omit")).cells
    assert [cell.source for cell in cells] == ["x = 1"]


@pytest.mark.parametrize(
    ("site_metadata", "message"),
    [
        ({"Walk": "See"}, "'Walk'.* occurs 0 times"),
        ({"Run": "See"}, "'Run'.* occurs 2 times"),
        ("hide", "not 'hide'"),
        ({"it": None}, "not {'it': None}"),
    ],
)
def test_invalid_metadata_is_reported_with_its_notebook_and_cell(site_metadata, message):
    with pytest.raises(ValueError, match=f"^07_lesson.ipynb, cell intro: .*{message}"):
        reword_notebook("07_lesson", create_notebook("Run it. Run that.", site_metadata))
