"""Invariants of every notebook. nbval executes them as stored, with no exercise solved."""

import ast
import re
from copy import deepcopy

import matplotlib.pyplot as plt
import pytest

from regression_course.exercises.registry import load_exercises
from regression_course.lessons import (
    find_exercise_name,
    find_lessons,
    find_notebooks,
    get_notebook_name,
    normalize_notebook,
    read_notebook,
)
from tests.lessons.cells import execute_cell
from tests.lessons.links import find_broken_links, get_prose

MAX_NOTEBOOK_BYTES = 600_000
parametrize_notebook = pytest.mark.parametrize("path", find_notebooks(), ids=get_notebook_name)
parametrize_lesson = pytest.mark.parametrize("path", find_lessons(), ids=get_notebook_name)


@parametrize_notebook
def test_the_notebook_is_stored_as_built(path):
    notebook = read_notebook(path)
    normalized = deepcopy(notebook)
    normalize_notebook(normalized)
    assert normalized == notebook
    assert path.stat().st_size < MAX_NOTEBOOK_BYTES
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            continue
        assert cell.execution_count
        if re.search(r"^ru\.(explore\.\w+|show)\(", cell.source, re.MULTILINE):
            assert re.search(r'<img [^>]*alt="[^"]{30,}"', str(cell.outputs))
        for output in cell.outputs:
            assert output.get("name") != "stderr"
            if "image/png" in output.get("data", {}):
                assert "<img " in output.data.get("text/html", ""), "show figures with ru.show"


@parametrize_notebook
def test_relative_links_resolve_in_a_learners_copy(path):
    assert not list(find_broken_links(path))


@parametrize_lesson
def test_each_question_has_one_correct_option_and_feedback_for_every_option(path):
    section = re.split(r"^## Questions", get_prose(read_notebook(path)), flags=re.MULTILINE)[1]
    questions = re.split(r"^\*\*\d\.", section, flags=re.MULTILINE)[1:]
    assert len(questions) >= (1 if path.name.startswith("00") else 2)
    for question in questions:
        verdicts = re.findall(r"</summary>\s+\*\*(Right|No)\.\*\* \S.{15}", question, re.DOTALL)
        assert len(verdicts) == question.count("<details>") >= 3
        assert verdicts.count("Right") == 1


@pytest.mark.filterwarnings("error")
@parametrize_lesson
def test_the_lesson_passes_with_the_solutions_filled_in(path, capsys):
    """This needs no kernel and renders no image: test_export.py solves one lesson in a kernel."""
    cells = [cell for cell in read_notebook(path).cells if cell.cell_type == "code"]
    exercises = {name: each for name, each in load_exercises().items() if each.lesson == path.stem}
    assert list(filter(None, map(find_exercise_name, cells))) == list(exercises)

    namespace, result = {"__name__": "__main__"}, None
    for cell in cells:
        if name := find_exercise_name(cell):
            definition, _ = ast.parse(cell.source).body
            assert ast.unparse(definition.args) == ", ".join(exercises[name].parameters)
            assert cell.outputs[0].data["text/plain"].startswith("○ Not attempted")
            verdict = execute_cell(f"{exercises[name].source}\nru.check({name})", namespace)
            assert repr(verdict).startswith("✓ Passed")
        else:
            result = execute_cell(cell.source, namespace)
            plt.close("all")
    assert not capsys.readouterr().err
    if exercises:  # the last cell is ru.progress()
        assert f"{len(exercises)} of {len(exercises)} passed" in repr(result)
