"""The numbers in each notebook's prose agree with its cells."""

from dataclasses import replace
from statistics import mean

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from regression_course.lessons import find_notebooks, get_notebook_name, read_notebook
from tests.lessons.prose_numbers import (
    find_prose_numbers,
    find_unsupported_numbers,
    get_last_digit_unit,
)

NOTEBOOKS = {get_notebook_name(path): read_notebook(path).cells for path in find_notebooks()}


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_nearby_cell_shows_each_number(name):
    cells = NOTEBOOKS[name]
    assert not list(find_unsupported_numbers(name, cells, find_prose_numbers(cells)))


@pytest.mark.parametrize(
    ("output", "correct", "incorrect"),
    [
        ("slope 1.1930", "1.19", "1.20"),
        ("8.03", r"<span>\$</span>80,300", r"<span>\$</span>80,400"),
        ("1589 steps", "1,589", "1,588"),
        ("0.068", "6.8%", "6.9%"),
        ("6.68%", "7%", "6%"),
        ("492.0", "€490", "€480"),
    ],
)
def test_each_format_is_compared_at_its_own_precision(output, correct, incorrect):
    code = new_code_cell(outputs=[new_output("stream", text=output)])
    cells = [code, new_markdown_cell(correct), new_markdown_cell(incorrect)]
    unsupported = find_unsupported_numbers("example", cells, find_prose_numbers(cells))
    assert [index for index, _ in unsupported] == [2]


def test_a_problem_set_may_state_premises_and_a_folded_conclusion():
    cells = [
        new_markdown_cell("The mean is 1.25."),
        new_markdown_cell("Hold out 30% of the rows."),
        new_code_cell('ru.check_answer("test_error", None)'),
        new_markdown_cell("<details>\n\nThe slope is 2.75.\n\n</details>\n\nR² is 0.55."),
    ]
    assert [str(number.value) for _, number in find_prose_numbers(cells)] == ["1.25", "0.55"]


def test_altering_the_last_significant_digit_is_usually_detected():
    decimals, others = [], []
    for name, cells in NOTEBOOKS.items():
        numbers = list(find_prose_numbers(cells))
        for position, (index, number) in enumerate(numbers):
            unit = get_last_digit_unit(number.value)
            for step in unit, -unit:
                mutant = index, replace(number, value=number.value + step)
                unsupported = find_unsupported_numbers(name, cells, [*numbers[:position], mutant])
                (decimals if unit < 1 else others).append(mutant in unsupported)
    assert len(decimals) > 300 and len(others) > 200
    # A mutant survives when a nearby cell happens to show it too, as in a table of similar values.
    assert mean(decimals) > 0.85
    assert mean(others) > 0.85
