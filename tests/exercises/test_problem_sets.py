"""Invariants of every registered question, and of every problem set's notebook."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

import regression_utils as ru
from regression_course.exercises import learner
from regression_course.exercises.questions import Choice, Computation, load_questions
from regression_course.lessons import find_notebooks, read_notebook
from tests.lessons.cells import execute_cell

ANSWERS_DIRECTORY = Path(__file__).with_name("answers")
QUESTIONS = load_questions().values()
NOTEBOOK_PATHS = {path.stem: path for path in find_notebooks(["problems"])}
parametrize_set = pytest.mark.parametrize(
    "set_name", sorted(NOTEBOOK_PATHS.keys() | {question.lesson for question in QUESTIONS})
)


def parametrize_question(question_type=object):
    questions = [question for question in QUESTIONS if isinstance(question, question_type)]
    return pytest.mark.parametrize("question", questions, ids=lambda q: f"{q.lesson}-{q.name}")


@pytest.fixture(autouse=True)
def reset_progress(monkeypatch):
    monkeypatch.setattr(learner, "_statuses", {})


def get_question_names(set_name):
    return [question.name for question in QUESTIONS if question.lesson == set_name]


def read_cells(set_name):
    return read_notebook(NOTEBOOK_PATHS[set_name]).cells


def find_check(cell):
    """Match the call that ends an answer cell. Group 1 is the question's name."""
    is_code = cell.cell_type == "code"
    return is_code and re.search(r'^ru\.check_answer\("(\w+)", .+\)\Z', cell.source, re.MULTILINE)


def read_answer_sections(set_name):
    """Return (cell, mistake, source) for each `# %% cell` or `# %% cell: mistake` section."""
    text = (ANSWERS_DIRECTORY / f"problem_set_{set_name[:2]}.py").read_text(encoding="utf-8")
    parts = re.split(r"^# %% ([\w-]+)(?:: (\w+))?\n", text, flags=re.MULTILINE)[1:]
    return list(zip(parts[::3], parts[1::3], parts[2::3], strict=True))


def round_answer(answer, digits):
    """Return what a student would type for `answer`, with `digits` significant digits."""
    if answer.strings or answer.is_integer:
        return answer.strings or answer.numbers
    return np.vectorize(lambda value: float(f"{value:.{digits}g}"))(answer.numbers)


def get_outcome(verdict):
    return verdict.status, verdict.mistake


@parametrize_question()
def test_shown_solution_runs_alone_and_passes(question):
    assert len(question.hints) >= 2
    source = ru.solution(question.name).split("```")[1]
    assert execute_cell(source, {"__name__": "__main__", "ru": ru}).status == "passed"


@parametrize_question(Computation)
def test_solutions_pass_when_rounded(question):
    for expected in question.expected_values:
        for digits in max(question.min_digits, 3), max(question.min_digits, 4), 17:
            verdict = ru.check_answer(question.name, round_answer(expected, digits))
            assert verdict.status == "passed", f"with {digits} digits"


@parametrize_question(Computation)
def test_each_known_mistake_is_identified_when_rounded(question):
    assert len({mistake.name for mistake in question.mistakes}) == len(question.mistakes) >= 2
    for mistake, value in question.mistake_values:
        for digits in max(question.min_digits, 3), 17:
            submitted = round_answer(value, digits)
            if len(value.labels) == 1 and value.labels[0] and len(set(value.labels[0])) > 1:
                submitted = dict(zip(value.labels[0], submitted, strict=True))
            verdict = ru.check_answer(question.name, submitted)
            assert get_outcome(verdict) == ("wrong", mistake.name), f"with {digits} digits"


@parametrize_question(Choice)
def test_each_listed_option_has_a_reply_or_is_correct(question):
    assert len(question.replies) >= 2 and question.explanation
    for letter, reply in question.replies.items():
        verdict = ru.check_answer(question.name, letter)
        assert get_outcome(verdict) == ("wrong", f"option_{letter}") and reply in verdict.message
    cells = read_cells(question.lesson)
    (index,) = [i for i, c in enumerate(cells) if (m := find_check(c)) and m[1] == question.name]
    listed = re.findall(r"^- \*\*\((\w)\)\*\* ", cells[index - 1].source, re.MULTILINE)
    assert listed == sorted([*question.correct_options, *question.replies])


@parametrize_set
def test_notebook_has_one_unattempted_cell_for_each_question(set_name):
    names, cells = get_question_names(set_name), read_cells(set_name)
    answer_cells = [c for c in cells if c.cell_type == "code" and "check_answer" in c.source]
    assert len(names) >= 5
    assert [(match := find_check(cell)) and match[1] for cell in answer_cells] == names
    for cell in answer_cells:
        assert cell.source.count("check_answer") == 1
        assert cell.outputs[-1].data["text/plain"].startswith("○ Not attempted")


@pytest.mark.filterwarnings("error")
@parametrize_set
def test_notebook_passes_with_independent_answers(set_name, capsys):
    cells, sections = read_cells(set_name), read_answer_sections(set_name)
    namespace, result, has_plot = {"__name__": "__main__"}, None, False
    unused = {name for name, _, _ in sections}
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        check = find_check(cell)
        key = check[1] if check else cell.id
        if key not in unused:
            assert not check, f"no section answers {key}"
            result = execute_cell(cell.source, namespace)
        unused.discard(key)
        for mistake, source in [section[1:] for section in sections if section[0] == key]:
            scope = dict(namespace) if mistake else namespace
            execute_cell(source, scope)
            has_plot = has_plot or bool(plt.get_fignums())
            if check:
                expected = ("wrong", mistake) if mistake else ("passed", None)
                verdict = execute_cell(check[0], scope)
                assert get_outcome(verdict) == expected, repr(verdict)
        plt.close("all")
    count = len(get_question_names(set_name))
    assert f"{count} of {count} passed in {set_name}" in repr(result), "end with ru.progress()"
    assert has_plot, "a section must draw the student's plot"
    assert unused == {"conclusion"}
    assert not capsys.readouterr().err

    execute_cell(next(source for name, _, source in sections if name == "conclusion"), namespace)
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    model_answer = re.findall(r"</summary>(.*?)</details>", prose, re.DOTALL)[-1]
    for phrase in namespace["quoted"]:
        assert phrase in model_answer
    for phrase in sorted(namespace["quoted"], key=len, reverse=True):
        model_answer = model_answer.replace(phrase, "")
    assert not re.findall(r"\S*[0-9]\S*", model_answer), "add these numbers to `quoted`"
