"""The limits on a check's time, memory and output."""

import cProfile
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

import regression_utils as ru
from regression_course.exercises import limits
from regression_course.exercises.registry import load_exercises
from tests.support.cells import COST_EXPRESSION, COST_HEADER, define_cost, run_cell

ENDLESS_LOOP = "while True: pass"


@pytest.fixture(autouse=True)
def shorten_timeout(monkeypatch):
    monkeypatch.setattr(limits, "TIMEOUT_SECONDS", 0.2)


def check_body(*lines):
    return ru.check(define_cost("\n    ".join(lines)))


@pytest.mark.parametrize(
    ("lines", "line_number"),
    [
        ([ENDLESS_LOOP], 2),
        (["i = 0", "while i < len(x):", "    total = x[i]", "i += 1"], 3),
        (["while True:", "    for value in x:", "        np.sqrt(value)"], 2),
        (["for value in x:", "    while value > 0:", "        value + 1"], 3),
        (["while True:", "    try: [v for v in x]", "    except Exception: pass"], 2),
        (["while True:", "    try: [v for v in x]", "    except: pass"], 2),
        (["while True:", "    try: 1 / 0", "    except: continue"], 2),
        (["while True:", "    try: 1 / 0", "    except: pass"], 2),
        (["try:", f"    {ENDLESS_LOOP}", f"except: return {COST_EXPRESSION}"], 3),
        (["import time", "while True: time.sleep(0.015)"], 3),
        (["for i in range(10**15): pass"], 2),
    ],
)
def test_endless_loop_is_stopped_and_located(lines, line_number):
    verdict = check_body(*lines)
    assert (verdict.status, verdict.mistake) == ("error", "endless_loop")
    assert f"In cost, line {line_number}:\n    {lines[line_number - 2].strip()}" in verdict.message
    assert ("`i += 1`" in verdict.message) == ("while" in lines[line_number - 2])


def test_exponential_recursion_is_stopped():
    verdict = check_body("def f(k): return k and f(k - 1) + f(k - 1)", "return f(99)")
    assert "call itself" in verdict.message


def test_no_call_follows_the_one_that_was_stopped():
    namespace = run_cell(f"calls = []\n{COST_HEADER}calls.append(1)\n    {ENDLESS_LOOP}")
    ru.check(namespace["cost"])
    assert namespace["calls"] == [1]


def test_endless_helper_runs_once_and_fails_only_its_own_exercise():
    source = f"calls = []\ndef gradient(beta, x, y):\n    calls.append(1)\n    {ENDLESS_LOOP}\n"
    namespace = run_cell(source + load_exercises()["descend"].source)
    assert ru.check(namespace["gradient"]).mistake == "endless_loop"
    assert ru.check(namespace["descend"]).status == "passed"
    assert namespace["calls"] == [1]


def test_output_is_truncated(capsys):
    verdict = check_body("import sys", "while True: print('row'); print('!', file=sys.stderr)")
    assert "row\n!\nrow" in verdict.message
    assert verdict.message.count("row\n") == 6
    assert len(check_body("print('row' * 10_000)").message) < 600
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("is_pyodide", [False, True])
@pytest.mark.parametrize("statement", ["items.append(np.ones(10_000))", "items += items"])
def test_memory_growth_is_stopped(monkeypatch, statement, is_pyodide):
    monkeypatch.setattr(limits, "TIMEOUT_SECONDS", 30)
    monkeypatch.setattr(limits, "MAX_MEMORY_GROWTH_BYTES", 16 * 2**20)
    monkeypatch.setattr(limits, "IS_PYODIDE", is_pyodide)
    verdict = check_body("items = [1]", f"while True: {statement}")
    assert "more than 16 MB" in verdict.message
    assert "line 3" in verdict.message
    assert not tracemalloc.is_tracing()


def test_limit_applies_outside_the_main_thread():
    with ThreadPoolExecutor() as executor:
        assert executor.submit(check_body, ENDLESS_LOOP).result().mistake == "endless_loop"


def test_waiting_for_a_busy_machine_does_not_count():
    namespace = run_cell(f"{COST_HEADER}for _ in 1, 2: wait(0.04)\n    return {COST_EXPRESSION}")
    namespace["wait"] = time.sleep  # 0.4 s in all, with no CPU time
    assert ru.check(namespace["cost"]).status == "passed"


def test_import_time_does_not_count(tmp_path, monkeypatch):
    directory = tmp_path / "site-packages"
    directory.mkdir()
    (directory / "slow_module.py").write_text(
        "import time\nend = time.thread_time() + 0.3\nwhile time.thread_time() < end: pass"
    )
    monkeypatch.syspath_prepend(directory)
    assert check_body("import slow_module", f"return {COST_EXPRESSION}").status == "passed"
    del sys.modules["slow_module"]


def test_other_hooks_are_left_as_they_were():
    def trace(frame, event, argument):
        traced_names.add(frame.f_code.co_name)

    def get_hooks():
        return sys.gettrace(), sys.getprofile(), [sys.monitoring.get_tool(i) for i in range(6)]

    traced_names, previous_trace = set(), sys.gettrace()
    sys.settrace(trace)
    try:
        with cProfile.Profile():
            hooks = get_hooks()
            assert check_body(ENDLESS_LOOP).mistake == "endless_loop"
            assert get_hooks() == hooks
    finally:
        sys.settrace(previous_trace)
    assert "cost" in traced_names


def test_check_inside_the_function_is_reported():
    verdict = check_body("ru.check(cost)", f"return {COST_EXPRESSION}")
    assert (verdict.status, verdict.mistake) == ("error", "check_inside_function")
    assert "line 2:\n    ru.check(cost)" in verdict.message


def test_slow_correct_answer_passes_under_the_default_timeout(monkeypatch):
    monkeypatch.undo()
    lines = "total = 0", "for i in range(300_000): total += i", f"return {COST_EXPRESSION}"
    assert check_body(*lines).status == "passed"
