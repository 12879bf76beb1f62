"""The checker's rules for all exercises, tested on code compiled as a notebook cell."""

import sys
from collections import Counter

import pytest

import regression_utils as ru
from regression_course.exercises import learner
from regression_course.exercises.attempt import is_blank
from regression_course.exercises.namespace import find_notebook_variables
from regression_course.exercises.registry import load_exercises, register_exercise
from regression_utils.fitting.cost import QuadraticCost
from regression_utils.fitting.paths import compute_descent_path
from tests.support.cells import COST_EXPRESSION, COST_HEADER, define_cost, run_cell

GRADIENT_SOURCE = load_exercises()["gradient"].source
DESCEND_SOURCE = load_exercises()["descend"].source


@pytest.fixture(autouse=True)
def reset_learner_state(monkeypatch):
    monkeypatch.setattr(learner, "_statuses", {})
    monkeypatch.setattr(learner, "_hint_counts", Counter())


@pytest.mark.parametrize(
    ("body", "status", "mistake"),
    [
        ("raise NotImplementedError", "not attempted", None),
        ("result = ...\n    return result", "not attempted", None),
        (f"return {COST_EXPRESSION}", "passed", None),
        (f"return np.float32({COST_EXPRESSION})", "passed", None),
        (f"return np.array([{COST_EXPRESSION}])", "passed", None),
        (f"return [[{COST_EXPRESSION}]]", "passed", None),
        (f"return [{COST_EXPRESSION}, None]", "wrong", None),
        (f"print({COST_EXPRESSION})", "wrong", "printed"),
        (f"total = {COST_EXPRESSION}", "wrong", "no_return"),
        ("return 32.07", "wrong", "same_answer"),
        ("return 0", "wrong", "same_answer"),
        ("return 'high'", "wrong", None),
        ("return x[0] * np.nan", "wrong", None),
        (
            "return np.sum((beta[0] + beta[1] * x - y) ** 2) / (2 * n)",
            "wrong",
            "notebook_variables",
        ),
        ("return np.mean((beta[1] * population - y) ** 2)", "error", "notebook_variables"),
        ("y -= beta[0] + beta[1] * x\n    return y @ y / 2 / len(y)", "wrong", "changed_argument"),
        ("return ru.cost(beta, x, y)", "wrong", "library_call"),
        ("return (lambda f: f(beta, x, y))(ru.cost)", "wrong", "library_call"),
        ("return np.mean((x - y) ^ 2)", "error", "caret_for_power"),
        ("total = np.array([0])\n    total += 0.5", "error", "integer_array"),
        ("return cost(beta, x, y)", "error", None),
        ("raise SystemExit", "error", None),
    ],
)
def test_status_and_mistake(body, status, mistake):
    verdict = ru.check(define_cost(body))
    assert (verdict.status, verdict.mistake) == (status, mistake)


@pytest.mark.parametrize("prefix", ["", '"""The cost."""\n    ', "# your code here\n    "])
@pytest.mark.parametrize(
    "body",
    ['"""Text."""', "...", "...  # a comment", "pass", "return", "return None", "return ..."],
)
def test_blank_stub_is_not_attempted(prefix, body):
    function = define_cost(prefix + body)
    assert is_blank(function)
    assert ru.check(function).status == "not attempted"


# Python 3.15 loads these with LOAD_SMALL_INT, LOAD_COMMON_CONSTANT, LOAD_CONST or BUILD_LIST.
@pytest.mark.parametrize(
    "value", ["0", "1", "-1", "True", "False", "''", "1000", "0.0", "()", "(None, None)", "[]", "x"]
)
def test_returned_value_is_an_attempt(value):
    function = define_cost(f"return {value}")
    assert not is_blank(function)
    assert ru.check(function).status == "wrong"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return n", ["n"]),
        ("return population.mean()", ["population"]),
        ("return [value / n for value in x]", ["n"]),
        ("return sum(value / n for value in x)", ["n"]),
        ("return (lambda: n)()", ["n"]),
        ("def divide(value): return value / n\n    return divide(x)", ["n"]),
        ("return f'{n}'", ["n"]),
        ("return divide(x)\ndef divide(value): return divide(value / n)", ["n"]),
        ("n = len(x)\n    return sum(value / n for value in x)", []),
        ("return [n for n in x]", []),
        ("return x.n + np.pi + undefined", []),
        ("return ru.cost(beta, x, y)", []),
        ("return missing_module\nlazy import missing_module", []),
    ],
)
def test_notebook_variable_detection(body, expected):
    assert find_notebook_variables(define_cost(body)) == expected


def test_solution_with_a_lazy_import_passes():
    source = "lazy from statistics import fmean\n" + COST_HEADER
    source += "return fmean((beta[0] + beta[1] * x - y) ** 2) / 2"
    assert ru.check(run_cell(source)["cost"]).status == "passed"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("fit_line", "def fit_line(x, y): return np.polyfit(x, y, 1)[::-1]"),
        ("fit_line", "def fit_line(x, y): return ru.LinearRegression().fit(x, y).beta_"),
        ("vandermonde", "def vandermonde(x, d): return np.vander(x * 1.0, d + 1, increasing=True)"),
        (
            "standardize",
            "from sklearn.preprocessing import scale\ndef standardize(X): return scale(X)",
        ),
        (
            "descend",
            "def descend(b, x, y, r, k): return ru.GradientDescent(r, k, b).fit(x, y).beta_",
        ),
        (
            "running_variance",
            "def running_variance(x): return [x[: i + 1].var() for i in range(len(x))]",
        ),
        (
            "sigmoid",
            "from regression_course.exercises.lessons import lesson_13_logistic_regression as m\n"
            "def sigmoid(z): return m.sigmoid(z)",
        ),
    ],
)
def test_forbidden_library_call_is_reported(name, source):
    assert ru.check(run_cell(source)[name]).mistake == "library_call"


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("cost", QuadraticCost.evaluate),
        ("cost_grid", QuadraticCost.evaluate_grid),
        ("stable_rate", QuadraticCost.max_stable_rate.fget),
        ("descend", compute_descent_path),
        ("descend_with_momentum", compute_descent_path),
    ],
)
def test_forbid_lists_the_current_names_of_internal_functions(name, function):
    assert function.__name__ in load_exercises()[name].forbid


def test_learner_function_with_a_forbidden_name_is_allowed():
    source = f"def mse(beta, x, y): return {COST_EXPRESSION}\n{COST_HEADER}return mse(beta, x, y)"
    assert ru.check(run_cell(source)["cost"]).status == "passed"


def test_error_message_shows_only_the_learner_frame():
    verdict = ru.check(define_cost("return np.mean(x, axis=3)  # <b>"))
    assert "line 2:\n    return np.mean(x, axis=3)" in verdict.message
    assert "AxisError" in verdict.message
    assert ".py" not in verdict.message
    assert "# &lt;b&gt;" in verdict._repr_html_()


def test_signature_error_shows_the_expected_parameters():
    assert "cost(beta, x, y)" in ru.check(run_cell("def cost(x): return x")["cost"]).message


def test_long_result_is_truncated_in_the_message():
    message = ru.check(define_cost("return np.arange(10 * len(x))")).message
    assert "It returned shape (70,), where one number is needed." in message
    assert "yours:    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, ...]" in message


@pytest.mark.parametrize("helper_source", ["def gradient(beta, x, y): return -beta\n", ""])
def test_failing_helper_is_replaced_then_restored(helper_source):
    indirect_source = "def call_gradient(*arguments): return gradient(*arguments)\n"
    indirect_source += DESCEND_SOURCE.replace("gradient(", "call_gradient(")
    for source in DESCEND_SOURCE, indirect_source:
        namespace = run_cell(helper_source + source)
        original_helper = namespace.get("gradient")
        verdict = ru.check(namespace["descend"])
        assert verdict.status == "passed"
        assert "`gradient`, which does not pass" in verdict.message
        assert namespace.get("gradient") is original_helper


def test_sign_errors_in_helper_and_caller_do_not_cancel():
    source = GRADIENT_SOURCE.replace("return ", "return -")
    source += DESCEND_SOURCE.replace("beta - ", "beta + ")
    assert ru.check(run_cell(source)["descend"]).mistake == "uphill"


def test_keyboard_interrupt_propagates():
    with pytest.raises(KeyboardInterrupt):
        ru.check(define_cost("raise KeyboardInterrupt"))
    assert sys.getprofile() is None


def test_unknown_name_gets_suggestions():
    misspelt = run_cell("def gradiant(): pass")["gradiant"]
    for message in ru.check(misspelt).message, ru.hint(misspelt), ru.solution(misspelt):
        assert "nearest names are `gradient`" in message


def test_non_callable_argument_is_an_error():
    assert ru.check(4.2).status == "error"


def test_each_hint_call_adds_one_hint():
    gradient, hints = run_cell(GRADIENT_SOURCE)["gradient"], load_exercises()["gradient"].hints
    for hint_count in 1, 2, 3, 3:
        note = ru.hint(gradient)
        assert [hint in note for hint in hints] == [index < hint_count for index in range(3)]


def test_solution_shows_the_source():
    assert GRADIENT_SOURCE in ru.solution(run_cell(GRADIENT_SOURCE)["gradient"])


def test_progress_lists_the_last_checked_lesson():
    assert "No exercise" in ru.progress()
    gradient = run_cell(GRADIENT_SOURCE)["gradient"]
    for function in gradient, define_cost("..."), gradient:
        ru.check(function)
    assert "Passed: `gradient`\n○ Not attempted: `descend`" in ru.progress()


def test_duplicate_exercise_name_is_rejected():
    with pytest.raises(ValueError, match="'cost' is already registered"):
        register_exercise(define_cost("..."), probe=None, example=(), hints=[], mistakes=[])


def test_minimum_counts_of_exercises_mistakes_and_explorers():
    mistake_lessons = [
        exercise.lesson for exercise in load_exercises().values() for _ in exercise.mistakes
    ]
    assert len(load_exercises()) >= 35
    assert len(mistake_lessons) >= 80
    assert sum(lesson < "06" for lesson in mistake_lessons) >= 45
    assert len(ru.explore.__all__) >= 14
