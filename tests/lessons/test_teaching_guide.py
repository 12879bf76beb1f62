"""docs/teaching.md names the explorers and mistakes that the course has."""

import re
from pathlib import Path

import pytest

from regression_course.exercises.questions import load_questions
from regression_course.exercises.registry import load_exercises
from regression_course.lessons import find_lessons, find_notebooks, get_notebook_name, read_notebook

GUIDE = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text("utf-8")


def find_code_names(text):
    return set(re.findall(r"`(\w+)`", text))


@pytest.mark.parametrize("path", find_lessons(), ids=get_notebook_name)
def test_the_plan_names_the_lessons_explorers_exercises_and_mistakes(path):
    plan = GUIDE.split(f"\n## {path.name[:2]} ")[1].split("\n## ")[0]
    source = "\n".join(cell.source for cell in read_notebook(path).cells)
    assert set(re.findall(r"ru\.explore\.(\w+)\(", source)) <= find_code_names(plan)

    exercises = {name: each for name, each in load_exercises().items() if each.lesson == path.stem}
    rows = re.findall(r"^\| `(\w+)` \| .+ \| (.+) \|$", plan, re.MULTILINE)
    assert {name for name, _ in rows} == set(exercises)
    for name, mistakes in rows:
        assert find_code_names(mistakes) <= {mistake.name for mistake in exercises[name].mistakes}


@pytest.mark.parametrize("path", find_notebooks(["problems"]), ids=get_notebook_name)
def test_the_problem_sets_row_names_its_mistakes(path):
    (row,) = re.findall(rf"problems/{path.name}\) \|.+", GUIDE)
    questions = [each for each in load_questions().values() if each.lesson == path.stem]
    expected = {mistake.name for each in questions for mistake in getattr(each, "mistakes", [])}
    assert find_code_names(row) and find_code_names(row) <= expected
