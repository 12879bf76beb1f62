"""The slips of any exercise, the order of two faults, and helpers that fail their caller."""

import json
from dataclasses import asdict

import pytest

import regression_utils as ru
from regression_course.exercises.checker import run_attempt
from regression_course.exercises.evaluation import evaluate_attempt
from regression_course.exercises.registry import load_exercises
from tests.support.cells import COST_EXPRESSION, COST_HEADER, define_cost, run_cell

DESCEND_SOURCE = load_exercises()["descend"].source
LIST_GRADIENT = """def gradient(beta, x, y):
    residuals = y - beta[0] - beta[1] * x
    return [-residuals.mean(), -(residuals * x).mean()]
"""
RESIDUALS = "r = y - beta[0] - beta[1] * x; "
GRADIENT_LOOP = RESIDUALS + "g = np.zeros(2)\n {}\n return -g / len(x)"
ADD_ROW = "g += r[i] * np.array([1, x[i]])"


def define_function(name, body):
    parameters = ", ".join(load_exercises()[name].parameters)
    return run_cell(f"def {name}({parameters}):\n {body}")[name]


def build_descent(statement):
    return f"for _ in range(steps):\n  {statement}\n return beta"


@pytest.mark.parametrize(
    ("name", "body", "mistake"),
    [
        ("cost", RESIDUALS + "return r @ r / (2 * 97)", "typed_in_n"),
        ("cost", RESIDUALS + "return r @ r / 194.0", "typed_in_n"),
        ("cost", RESIDUALS + "return sum(r[i] ** 2 for i in range(97)) / 194", "typed_in_n"),
        ("gradient", RESIDUALS + "return -np.array([r.sum(), r @ x]) / 3", "typed_in_n"),
        ("fit_several", "return np.linalg.lstsq(np.c_[np.ones(50), X], y)[0]", "typed_in_n"),
        ("cost", f"return round({COST_EXPRESSION}, 2)", "rounded"),
        ("cost", f"return round({COST_EXPRESSION})", "rounded"),
        ("cost", f"return float(format({COST_EXPRESSION}, '.3f'))", "rounded"),
        ("predict_line", "return (beta[0] + beta[1] * x).round(4)", "rounded"),
        ("sigmoid", "return 1 / np.round(1 + np.exp(-z), 1)", "rounded"),
        ("cost", RESIDUALS + "é = 0; return np.sum(r*2) / (len(y) * 2)", "times_for_power"),
        (
            "r_squared",
            "return 1 - sum((y - predictions) * 2) / sum((y - y.mean()) * 2)",
            "times_for_power",
        ),
        ("gradient", GRADIENT_LOOP.format(f"for i in range(1, len(x)): {ADD_ROW}"), "skipped_row"),
        ("gradient", GRADIENT_LOOP.format(f"for i in range(len(x) - 1): {ADD_ROW}"), "skipped_row"),
        (
            "gradient",
            GRADIENT_LOOP.format(f"i = 1\n while i < len(x): {ADD_ROW}; i += 1"),
            "skipped_row",
        ),
        ("predict_line", "return [beta[0] + beta[1] * v for v in x[:-1]]", "skipped_row"),
        *[
            ("descend", build_descent(f"{start} - learning_rate * gradient(beta, x, y)"), mistake)
            for start in ("beta", "beta == beta", "new_beta = beta")
            for mistake in ["unassigned_update"]
        ],
        (
            "cost",
            RESIDUALS + "total = 0\n for v in r: total + v**2\n return total / 2 / len(y)",
            "unassigned_update",
        ),
        # A known mistake of the exercise comes first.
        ("cost", RESIDUALS + "return sum(v**2 for v in r[1:]) / 2 / len(y)", "first_row_skipped"),
        (
            "descend",
            DESCEND_SOURCE.split("\n ", 1)[1].replace("(steps", "(1, steps"),
            "one_step_short",
        ),
        # The pattern is there, but it is not the fault.
        ("cost", RESIDUALS + "return np.sum(r**4) / (len(y) * 2)", None),
        ("cost", RESIDUALS + "return np.sum(r**4) / round(len(y)) / 97", None),
        ("cost", RESIDUALS + "r + 1; return sum(r[i] ** 4 for i in range(1, len(y)))", None),
        ("cost", f"return {COST_EXPRESSION} // 1", None),
        ("descend", "return beta", None),
        ("sigmoid", "return 0 * z", None),
    ],
)
def test_slip_is_identified_on_any_probes(name, body, mistake):
    exercise, function = load_exercises()[name], define_function(name, body)
    code = function.__code__
    for seed in range(3):
        probes = exercise.generate_probes(seed)
        attempt = run_attempt(function, exercise, probes)
        json.dumps(asdict(attempt))
        verdict = evaluate_attempt(attempt, exercise, probes)
        assert verdict.status != "passed"
        assert verdict.mistake == mistake
    assert function.__code__ is code


def test_slip_is_located_in_the_learner_s_own_helper():
    source = (
        f"def square(r):\n    return r * 2\n{COST_HEADER}{RESIDUALS}return square(r).mean() / 2"
    )
    assert "In square, line 2:\n    return r * 2" in ru.check(run_cell(source)["cost"]).message


@pytest.mark.parametrize(("decimal_count", "status"), [(4, "wrong"), (5, "passed"), (6, "passed")])
def test_verdict_on_a_rounded_result_does_not_depend_on_the_probes(decimal_count, status):
    exercise = load_exercises()["cost"]
    function = define_cost(f"return round({COST_EXPRESSION}, {decimal_count})")
    for seed in range(20):
        probes = exercise.generate_probes(seed)
        attempt = run_attempt(function, exercise, probes)
        assert evaluate_attempt(attempt, exercise, probes).status == status


@pytest.mark.parametrize(
    ("body", "mistake", "phrases"),
    [
        ("return np.sum((x - y) ^ 2) / n", "caret_for_power", ["`**`", "`n`"]),
        ("return np.sum((population - y) ^ 2)", "notebook_variables", ["`population`"]),
        ("return sum(y[i] for i in range(n))", "notebook_variables", ["`n`"]),
        ("return np.sum(beta * x) / n", None, ["shapes are incompatible", "`n`"]),
        ("return np.summ(x) / n  # xor", None, ["summ", "One more thing", "`n`"]),
    ],
)
def test_cause_of_an_exception_is_named_first(body, mistake, phrases):
    verdict = ru.check(define_cost(body))
    assert (verdict.status, verdict.mistake) == ("error", mistake)
    indices = [verdict.message.index(phrase) for phrase in phrases]
    assert indices == sorted(indices)


@pytest.mark.parametrize(
    ("descend_source", "status", "mistake"),
    [
        (DESCEND_SOURCE, "passed", None),
        (DESCEND_SOURCE.replace("beta - ", "beta + "), "wrong", "uphill"),
        (DESCEND_SOURCE.replace("return beta", "return beta ^ 1"), "error", "caret_for_power"),
    ],
)
def test_passing_helper_that_fails_its_caller_is_named(descend_source, status, mistake):
    namespace = run_cell(LIST_GRADIENT + descend_source)
    gradient = namespace["gradient"]
    assert ru.check(gradient).status == "passed"
    verdict = ru.check(namespace["descend"])
    assert (verdict.status, verdict.mistake) == (status, mistake)
    assert "Your `gradient` passes its own check, but it returns a list" in verdict.message
    assert namespace["gradient"] is gradient


def test_helper_that_fails_on_its_caller_s_arguments_is_named():
    source = LIST_GRADIENT.replace("    return", "    beta.shape\n    return") + (
        "def descend(beta, x, y, rate, steps):\n"
        "    for _ in range(steps): beta = beta - rate * np.array(gradient(list(beta), x, y))\n"
        "    return beta"
    )
    message = ru.check(run_cell(source.replace("return [", "return np.r_["))["descend"]).message
    assert "Your `gradient` passes its own check, but it does not work" in message


@pytest.mark.parametrize("call", ["np.array(gradient(beta, x, y)) * 3", "gradiant(beta, x, y)"])
def test_passing_helper_is_not_blamed_for_its_caller_s_fault(call):
    source = LIST_GRADIENT + DESCEND_SOURCE.replace("gradient(beta, x, y)", call)
    verdict = ru.check(run_cell(source)["descend"])
    assert verdict.status != "passed"
    assert "Your `gradient`" not in verdict.message


@pytest.mark.parametrize("name", ["check", "hint", "solution"])
def test_reassigned_function_name_is_explained(name):
    result = run_cell(f"cost = 3.2\nresult = ru.{name}(cost)")["result"]
    assert "`cost` is no longer your function" in repr(result)
    assert "no longer" not in repr(run_cell(f"cost = 3.2\nresult = ru.{name}(4.2)")["result"])
