"""Invariants of every registered exercise."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from regression_course.exercises.checker import check_function, run_attempt
from regression_course.exercises.evaluation import evaluate_attempt
from regression_course.exercises.registry import load_exercises

pytestmark = pytest.mark.parametrize(
    "exercise",
    load_exercises().values(),
    ids=lambda exercise: f"{exercise.lesson}-{exercise.name}",
)
ANSWERS_DIRECTORY = Path(__file__).with_name("answers")
SEEDS = range(8)  # the grader uses a random seed, so no verdict may depend on it


def collect_verdicts(function, exercise):
    """Return the distinct (status, mistake) pairs over `SEEDS`."""
    verdicts = set()
    for seed in SEEDS:
        probes = exercise.generate_probes(seed)
        verdict = evaluate_attempt(run_attempt(function, exercise, probes), exercise, probes)
        verdicts.add((verdict.status, verdict.mistake))
    return verdicts


def test_solution_source_passes_in_a_notebook(exercise):
    namespace = {"__name__": "__main__", "np": np}
    for lesson_exercise in load_exercises().values():
        if lesson_exercise.lesson == exercise.lesson:
            exec(lesson_exercise.source, namespace)
    verdict = check_function(namespace[exercise.name], exercise)
    assert (verdict.status, verdict.message) == ("passed", "Right on 3 sets of test data.")


def test_each_known_mistake_is_identified(exercise):
    assert len(exercise.hints) >= 2
    assert len({mistake.name for mistake in exercise.mistakes}) == len(exercise.mistakes) >= 2
    for mistake in exercise.mistakes:
        assert collect_verdicts(mistake.function, exercise) == {("wrong", mistake.name)}


def test_independent_answers_get_the_expected_verdict(exercise):
    answers = runpy.run_path(ANSWERS_DIRECTORY / f"lesson_{exercise.lesson[:2]}.py")
    correct_count = 0
    for name, function in answers.items():
        if name.startswith(f"{exercise.name}__"):
            mistake = name.partition("__wrong_")[2]
            expected = ("wrong", mistake) if mistake else ("passed", None)
            assert collect_verdicts(function, exercise) == {expected}, name
            if not mistake:
                correct_count += 1
    assert correct_count >= 2


def test_unknown_mistake_shows_the_example(exercise):
    def return_arbitrary_matrix(*arguments):
        return [[0.123 * len(str(arguments))]] * 23

    verdict = check_function(return_arbitrary_matrix, exercise)
    assert (verdict.status, verdict.mistake) == ("wrong", None)
    assert "expected: " in verdict.message
    assert "nan" not in verdict.message
